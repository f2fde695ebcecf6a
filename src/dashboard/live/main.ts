import { io, type Socket } from 'socket.io-client';
import type { FromOperator, StationState, ToOperator } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { ActivityPanel } from '../activity-panel.js';
import { type Act, fill, find, make } from '../dom.js';
import { addNav } from '../nav.js';
import { dotted } from '../words.js';
import { showInterest } from './interest-panel.js';
import { PicturePanel } from './picture-panel.js';
import { PupilChart } from './pupil-chart.js';
import { QueuePanel } from './queue-panel.js';
import { StationBar, stationName } from './station-bar.js';
import { TrackerPanel } from './tracker-panel.js';

const ACTIVITY_EVERY_MS = 1000;

const socket: Socket<ToOperator, FromOperator> = io(`/operator/${stationName}`, {
  transports: ['websocket'],
  reconnectionDelayMax: 1000,
});
const act: Act = (action) => socket.connected && socket.emit('action', action);
const bar = new StationBar(act);
const picture = new PicturePanel(stationName);
const pupil = new PupilChart();
const queue = new QueuePanel(act);
const tracker = new TrackerPanel(act);
const activity = new ActivityPanel(find('activity'));
let shownEyes = '';

function render(state: StationState): void {
  const { session, stream, library, study, last, alarms } = state;
  // Nothing of one viewer stays on show for the next.
  const eyes = `${session?.key} ${stream.source} ${stream.pupilUnit}`;
  if (eyes !== shownEyes) clearPanels(stream.pupilUnit);
  shownEyes = eyes;

  find('source').textContent = state.sourceLabel;
  find('study').textContent = study && `Study: ${study.name}`;
  find('session').textContent = describeSession(state);
  find('library').textContent = dotted(
    counted(library.clipCount, library.isDemo ? 'demo clip' : 'clip'),
    library.busyWith,
  );
  showAlarms([
    ...alarms,
    ...(last?.alarms ?? [])
      .filter((line) => !alarms.includes(line))
      .map((line) => `In the last session: ${line}`),
  ]);
  bar.render(state);
  picture.showSession(session);
  queue.showSession(session);
  tracker.render(state);
}

function describeSession({ session, last }: StationState): string {
  if (!session)
    return last?.inStudy
      ? `${last.participant ?? 'The viewer'} ${last.completed ? 'has finished' : 'stopped early'}`
      : 'No session';
  const { participant, groups, condition, recordingId } = session;
  return dotted(participant, ...groups, condition, recordingId ? `Recording ${recordingId}` : 'Not recorded');
}

function clearPanels(pupilUnit: string): void {
  picture.clear();
  pupil.clear(pupilUnit);
  activity.restart();
  showInterest(null);
  queue.showQueue([]);
  queue.showCut(null);
  tracker.showQuality(null);
}

function showAlarms(alarms: readonly string[]): void {
  fill('alarms', alarms, (alarm) => make('li', {}, alarm));
}

addNav('Live');
setInterval(
  () => document.hidden || activity.follow(`stations/${encodeURIComponent(stationName)}/activity`, true),
  ACTIVITY_EVERY_MS,
);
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
  picture.showLikeliestNext(outlook.likeliestNext);
  tracker.showQuality(outlook.quality);
});
