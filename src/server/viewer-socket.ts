import type { Namespace, Socket } from 'socket.io';
import type { Station } from '../station/station.js';
import type { FromViewer, StationState, ToViewer } from './messages.js';
import { consentSchema, reportSchema, stationActionSchema } from './schemas.js';

type ViewerSocket = Socket<FromViewer, ToViewer>;

/**
 * One page at a time holds the stream, and the others see only the start screen. `isOperatorHere` is for
 * loopback, where the operator may share the viewer's screen and keyboard.
 */
export function serveViewers(
  viewers: Namespace<FromViewer, ToViewer>,
  station: Station,
  isOperatorHere: boolean,
): void {
  let holder: ViewerSocket | null = null;
  const giveStreamTo = (socket: ViewerSocket): void => {
    if (holder !== socket) holder?.emit('replaced');
    holder = socket;
  };
  const tell = (socket: ViewerSocket, state: StationState): boolean =>
    socket.emit('state', {
      ...(isOperatorHere ? state : forViewerAlone(state, socket === holder)),
      isOperatorHere,
    });

  station.on('state', (state) => viewers.sockets.forEach((socket) => tell(socket, state)));
  station.on('output', (output) => {
    if (output.type === 'cut') holder?.emit('segment', output.segment);
    if (output.type === 'prefetch') holder?.emit('prefetch', { hash: output.hash, frame: output.frame });
  });

  viewers.on('connection', (socket) => {
    tell(socket, station.state());
    socket.on('clock', (answer) => typeof answer === 'function' && answer(station.clockS()));
    socket.on('begin', (message, answer) => {
      const consent = consentSchema.safeParse(message).data;
      if (!consent || typeof answer !== 'function') return;
      giveStreamTo(socket);
      // A code opens a person's profile, so only the operator gives one.
      answer(station.begin(isOperatorHere ? consent : { ...consent, ...station.state().next }));
    });
    socket.on('resume', (key, answer) => {
      if (typeof key !== 'string' || typeof answer !== 'function') return;
      const timeline = station.timeline();
      if (timeline?.key !== key) return answer(station.hasRun(key) || timeline ? 'ended' : 'unknown');
      giveStreamTo(socket);
      tell(socket, station.state());
      answer(timeline);
    });
    socket.on('report', (message) => {
      const report = reportSchema.safeParse(message).data;
      if (report && holder === socket) station.report(report);
    });
    socket.on('action', (message) => {
      const action = stationActionSchema.safeParse(message).data;
      if (!action || holder !== socket) return;
      if (isOperatorHere || isViewersOwn(action.name, station.state())) station.act(action);
    });
    socket.on('ready', () => {
      if (!station.timeline() && (isOperatorHere || holder === socket))
        station.act({ name: 'next-viewer', viewer: null });
    });
    socket.on('disconnect', () => {
      if (holder !== socket) return;
      holder = null;
      station.report({ type: 'hold', clockS: station.clockS(), reason: 'gone' });
    });
  });
}

/** Anyone may pause or withdraw, and step through a set-up that is on their screen. Its settings are the operator's. */
function isViewersOwn(action: string, { setup }: StationState): boolean {
  return (
    ['pause', 'resume', 'end'].includes(action) ||
    (setup !== null && ['setup-next', 'setup-skip', 'setup-calibrate'].includes(action))
  );
}

/** Leaves out all that is the operator's, or another person's. */
function forViewerAlone(state: StationState, isHolder: boolean): StationState {
  const { session, last, setup } = state;
  return {
    ...state,
    tracker: null,
    alarms: [],
    next: { participant: null, group: null },
    setup: isHolder ? setup : null,
    session: isHolder && session ? { ...session, condition: null, bannedClips: [] } : null,
    last: isHolder && last ? { ...last, alarms: [], checks: [] } : null,
  };
}
