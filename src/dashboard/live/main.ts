import { io, type Socket } from 'socket.io-client';
import type { FromOperator, SessionState, StationState, ToOperator } from '../../server/messages.js';
import { type Act, fill, find, make } from '../dom.js';
import { addNav } from '../nav.js';
import { showInterest } from './interest-panel.js';
import { PicturePanel } from './picture-panel.js';
import { PupilChart } from './pupil-chart.js';
import { QueuePanel } from './queue-panel.js';
import { TrackerPanel } from './tracker-panel.js';

const socket: Socket<ToOperator, FromOperator> = io('/operator', {
  transports: ['websocket'],
  reconnectionDelayMax: 1000,
});
const act: Act = (action) => socket.connected && socket.emit('action', action);
const picture = new PicturePanel();
const pupil = new PupilChart();
const queue = new QueuePanel(act);
const tracker = new TrackerPanel(act);
let shownEyes = '';

function render(state: StationState): void {
  const { session, stream, library } = state;
  // Nothing of one viewer stays on show for the next.
  const eyes = `${session?.key} ${stream.source} ${stream.pupilUnit}`;
  if (eyes !== shownEyes) clearPanels(stream.pupilUnit);
  shownEyes = eyes;

  find('source').textContent = state.sourceLabel;
  find('session').textContent = describe(session);
  find('library').textContent = [
    `${library.clipCount} ${library.isDemo ? 'demo clips' : 'clips'}`,
    library.busyWith,
  ]
    .filter(Boolean)
    .join(' · ');
  for (const id of ['skip', 'set-up', 'end']) find<HTMLButtonElement>(id).disabled = !session;
  find('set-up').hidden = !state.tracker;
  showAlarms(state.alarms);
  picture.showSession(session);
  queue.showBanned(session?.bannedClips ?? []);
  tracker.render(state);
}

function describe(session: SessionState | null): string {
  if (!session) return 'No session';
  const who = session.participant ? `${session.participant} · ` : '';
  return who + (session.recordingId ? `Recording ${session.recordingId}` : 'Not recorded');
}

function clearPanels(pupilUnit: string): void {
  picture.clear();
  pupil.clear(pupilUnit);
  showInterest(null);
  queue.showQueue([]);
  queue.showCut(null);
  tracker.showQuality(null);
}

function showAlarms(alarms: readonly string[]): void {
  fill('alarms', alarms, (alarm) => make('li', {}, alarm));
}

addNav('Live');
find('skip').onclick = () => act({ name: 'skip' });
find('set-up').onclick = () => act({ name: 'setup-begin' });
find('end').onclick = () => act({ name: 'end' });

socket.on('state', render);
socket.on('disconnect', () => showAlarms(['Fovea is not running. Start it with "fovea play".']));
socket.on('position', (position) => picture.showPosition(position));
socket.on('gaze', (at) => picture.showGaze(at));
socket.on('forecast', (forecast) => pupil.setForecast(forecast));
socket.on('cut', (cut) => queue.showCut(cut));
socket.on('moments', (moments) => {
  pupil.addMoments(moments);
  picture.showMoment(moments.at(-1)!);
});
socket.on('outlook', (outlook) => {
  showInterest(outlook);
  queue.showQueue(outlook.queue);
  tracker.showQuality(outlook.quality);
});
