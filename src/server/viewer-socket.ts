import type { Namespace, Socket } from 'socket.io';
import type { Station } from '../station/station.js';
import type { FromViewer, ToViewer } from './messages.js';
import { consentSchema, reportSchema, stationActionSchema } from './schemas.js';

type ViewerSocket = Socket<FromViewer, ToViewer>;

/** One page at a time holds the stream. The others see only the start screen. */
export function serveViewers(viewers: Namespace<FromViewer, ToViewer>, station: Station): void {
  let holder: ViewerSocket | null = null;
  const giveStreamTo = (socket: ViewerSocket): void => {
    if (holder !== socket) holder?.emit('replaced');
    holder = socket;
  };

  station.on('state', (state) => viewers.emit('state', state));
  station.on('output', (output) => {
    if (output.type === 'cut') holder?.emit('segment', output.segment);
    if (output.type === 'prefetch') holder?.emit('prefetch', { hash: output.hash, frame: output.frame });
  });

  viewers.on('connection', (socket) => {
    socket.emit('state', station.state());
    socket.on('clock', (answer) => typeof answer === 'function' && answer(station.clockS()));
    socket.on('begin', (message, answer) => {
      const consent = consentSchema.safeParse(message).data;
      if (!consent || typeof answer !== 'function') return;
      giveStreamTo(socket);
      answer(station.begin(consent));
    });
    socket.on('resume', (key, answer) => {
      if (typeof key !== 'string' || typeof answer !== 'function') return;
      const timeline = station.timeline();
      if (timeline?.key !== key) return answer(station.hasRun(key) || timeline ? 'ended' : 'unknown');
      giveStreamTo(socket);
      answer(timeline);
    });
    socket.on('report', (message) => {
      const report = reportSchema.safeParse(message).data;
      if (report && holder === socket) station.report(report);
    });
    socket.on('action', (message) => {
      const action = stationActionSchema.safeParse(message).data;
      if (action && holder === socket) station.act(action);
    });
    socket.on('disconnect', () => {
      if (holder !== socket) return;
      holder = null;
      station.report({ type: 'hold', clockS: station.clockS(), reason: 'gone' });
    });
  });
}
