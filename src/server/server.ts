import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';
import { type Namespace, Server, type Socket } from 'socket.io';
import type { Station } from '../station/station.js';
import type { Access, Role } from './access.js';
import { addApi } from './api/index.js';
import { addGate } from './gate.js';
import type { Hub } from './hub.js';
import { serveMirrors, serveOperators, serveOverview } from './operator-socket.js';
import { addMedia, addPages } from './routes.js';
import { serveViewers } from './viewer-socket.js';

const MAX_MESSAGE_BYTES = 16_384;
const MAX_MESSAGES_PER_S = 2000;
const LISTEN_FIXES: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Choose another with --port, or use --port 0 for any free one.',
  EACCES: 'the port needs special rights. Choose one above 1023 with --port.',
  EADDRNOTAVAIL: "that is not this machine's address. Use --host 0.0.0.0 for all of its addresses.",
  ENOTFOUND: "that is not this machine's address. Use --host 0.0.0.0 for all of its addresses.",
};

export interface RunningServer {
  port: number;
  close(): Promise<void>;
}

/** Serves a hub's pages. Port 0 takes any free one. */
export async function serve(
  hub: Hub,
  access: Access,
  address: { host: string; port: number },
): Promise<RunningServer> {
  const app = Fastify({ forceCloseConnections: true, routerOptions: { ignoreTrailingSlash: true } });
  addGate(app, access, () => hub.stationNames());
  addPages(app);
  app.get('/health', () => health(hub));
  app.register(async (scope) => addMedia(scope, hub.feed.library));
  app.register(async (scope) => addApi(scope, hub));

  const viewerRoles = (): Role[] => hub.stationNames().map((name): Role => `viewer-${name}`);
  const sockets = new Server(app.server, {
    transports: ['websocket'],
    serveClient: false,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
    allowRequest: ({ headers }, answer) =>
      answer('Refused', access.isOwnRequest(headers) && access.allows(headers, viewerRoles())),
  });
  const namespace = (name: string, role: Role): Namespace =>
    sockets
      .of(name)
      .use(({ request }, next) =>
        next(access.allows(request.headers, [role]) ? undefined : new Error('Refused')),
      )
      .on('connection', limitRate);
  const attach = (station: Station): void => {
    const { name } = station;
    serveViewers(namespace(`/viewer/${name}`, `viewer-${name}`), station, access.isLoopback);
    serveOperators(namespace(`/operator/${name}`, 'operator'), station);
    serveMirrors(namespace(`/mirror/${name}`, 'operator'), station);
  };
  hub.stations.forEach(attach);
  hub.on('station', attach);
  serveOverview(namespace('/stations', 'operator'), hub);

  try {
    await app.listen(address);
  } catch (error) {
    await app.close();
    const fix = LISTEN_FIXES[(error as NodeJS.ErrnoException).code ?? ''];
    throw fix
      ? new Error(`Cannot serve on ${address.host}:${address.port}: ${fix}`, { cause: error })
      : error;
  }
  return {
    port: (app.server.address() as AddressInfo).port,
    close: async () => {
      // Closing the transport, unlike disconnecting, leaves pages trying to reconnect.
      sockets.engine.close();
      await app.close();
    },
  };
}

function health(hub: Hub): object {
  const stations = [...hub.stations].map(([name, station]) => {
    const { stream, session, alarms } = station.state();
    return { name, source: stream.source, playing: session?.held === null, alarms };
  });
  return {
    ok: true,
    clips: hub.feed.clips.length,
    ingesting: !hub.feed.isSettled || hub.feed.progress !== null,
    stations,
  };
}

function limitRate(socket: Socket): void {
  let window = { second: 0, count: 0 };
  socket.use((_message, next) => {
    const second = Math.floor(performance.now() / 1000);
    if (second !== window.second) window = { second, count: 0 };
    if (++window.count <= MAX_MESSAGES_PER_S) next();
    else socket.conn.close();
  });
}
