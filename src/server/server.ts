import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';
import { Server, type Socket } from 'socket.io';
import type { Station } from '../station/station.js';
import { isOwnRequest, SECURITY_HEADERS } from './access.js';
import { serveMirrors, serveOperators } from './operator-socket.js';
import { addMedia, addPages } from './routes.js';
import { serveViewers } from './viewer-socket.js';

const MAX_MESSAGE_BYTES = 16_384;
const MAX_MESSAGES_PER_S = 2000;

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

/** Serves a station's pages on loopback. Port 0 takes any free one. */
export async function serve(station: Station, port: number): Promise<RunningServer> {
  const app = Fastify({ forceCloseConnections: true, routerOptions: { ignoreTrailingSlash: true } });
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    if (!isOwnRequest(request.headers))
      return reply.code(403).send('Fovea answers only its own pages, on this machine.');
  });
  addPages(app);
  app.register(async (scope) => addMedia(scope, station.library));

  const sockets = new Server(app.server, {
    transports: ['websocket'],
    serveClient: false,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
    allowRequest: (request, answer) => answer('Foreign page', isOwnRequest(request.headers)),
  });
  serveViewers(sockets.of('/').on('connection', limitRate), station);
  serveOperators(sockets.of('/operator').on('connection', limitRate), station);
  serveMirrors(sockets.of('/mirror').on('connection', limitRate), station);

  try {
    await app.listen({ host: '127.0.0.1', port });
  } catch (error) {
    const reason = { EADDRINUSE: 'is in use', EACCES: 'needs special rights' }[
      (error as NodeJS.ErrnoException).code!
    ];
    if (!reason) throw error;
    throw new Error(`Port ${port} ${reason}. Choose another with --port, or use --port 0 for any free one.`, {
      cause: error,
    });
  }
  return {
    url: `http://127.0.0.1:${(app.server.address() as AddressInfo).port}`,
    close: async () => {
      // Closing the transport, unlike disconnecting, leaves pages trying to reconnect.
      sockets.engine.close();
      await app.close();
    },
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
