import type { Namespace } from 'socket.io';
import type { Cut, Moment } from '../engine/messages.js';
import { STEPS_PER_S } from '../gaze/step.js';
import type { Station } from '../station/station.js';
import type { FromOperator, ToMirror, ToOperator } from './messages.js';
import { operatorActionSchema } from './schemas.js';

const KEPT_MOMENTS = 30 * STEPS_PER_S;

export function serveOperators(operators: Namespace<FromOperator, ToOperator>, station: Station): void {
  // So that a dashboard opened in mid-session is full at once.
  let recent: { moments: Moment[]; cut: Cut | null } = { moments: [], cut: null };

  station.on('session', () => (recent = { moments: [], cut: null }));
  station.on('state', (state) => operators.emit('state', state));
  station.on('position', (position) => operators.emit('position', position));
  station.on('gaze', (at) => operators.emit('gaze', at));
  station.on('output', (output) => {
    if (output.type === 'forecast') operators.emit('forecast', output.forecast);
    else if (output.type === 'outlook') operators.emit('outlook', output);
    else if (output.type === 'evidence') operators.emit('evidence', output);
    else if (output.type === 'cut') operators.emit('cut', (recent.cut = output));
    else if (output.type === 'moment') {
      if (recent.moments.push(output) > KEPT_MOMENTS) recent.moments.shift();
      operators.emit('moments', [output]);
    }
  });

  operators.on('connection', (socket) => {
    socket.emit('state', station.state());
    if (recent.moments.length > 0) socket.emit('moments', recent.moments);
    if (recent.cut) socket.emit('cut', recent.cut);
    socket.on('action', (message) => {
      const action = operatorActionSchema.safeParse(message).data;
      if (action) station.act(action);
    });
  });
}

export function serveMirrors(mirrors: Namespace<object, ToMirror>, station: Station): void {
  station.on('session', () => mirrors.emit('timeline', station.timeline()));
  station.on('position', ({ streamS }) => mirrors.emit('playhead', streamS));
  station.on('state', ({ session }) => session?.held && mirrors.emit('playhead', null));
  station.on('output', (output) => output.type === 'cut' && mirrors.emit('segment', output.segment));
  mirrors.on('connection', (socket) => socket.emit('timeline', station.timeline()));
}
