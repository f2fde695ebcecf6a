import { once } from 'node:events';
import { io } from 'socket.io-client';
import { frameAt } from '../../src/queue/segment.js';
import { SegmentList } from '../../src/queue/segment-list.js';

/** Opens one of the server's namespaces, or throws if it is refused. `state` follows the station's. */
export async function connect(url, namespace, headers = {}) {
  const socket = io(url + namespace, {
    transports: ['websocket'],
    forceNew: true,
    reconnection: false,
    extraHeaders: headers,
  });
  socket.on('state', (state) => Object.assign(socket, { state }));
  const refused = once(socket, 'connect_error').then(([error]) => (socket.close(), Promise.reject(error)));
  await Promise.race([once(socket, 'connect'), refused]);
  return socket;
}

/** Agrees to a session and reports frames as the viewer's page does, without a browser. */
export async function watchBySocket(url, { station = 'main', consent = {}, headers = {} } = {}) {
  const socket = await connect(url, `/viewer/${station}`, headers);
  const segments = new SegmentList();
  socket.on('segment', (segment) => segments.add(segment));
  const offsetS = (await socket.emitWithAck('clock')) - performance.now() / 1000;
  await socket.emitWithAck('begin', {
    record: true,
    participant: null,
    group: null,
    setUp: false,
    ...consent,
  });
  let streamS = 0;
  let lastMs = performance.now();
  const timer = setInterval(() => {
    const nowMs = performance.now();
    const segment = segments.at(streamS);
    if (segment) {
      const frame = frameAt(segment, streamS);
      socket.emit('report', {
        type: 'shown',
        clockS: nowMs / 1000 + offsetS,
        segmentIndex: segment.index,
        frame,
      });
      streamS = Math.min(streamS + (nowMs - lastMs) / 1000, segments.endS(segments.all().at(-1)));
    }
    lastMs = nowMs;
  }, 100);
  socket.on('disconnect', () => clearInterval(timer));
  return Object.assign(socket, { streamS: () => streamS, clockS: () => performance.now() / 1000 + offsetS });
}
