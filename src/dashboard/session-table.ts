import type { SessionRow } from '../server/messages.js';
import { clock } from '../text/numbers.js';
import { attempt } from './api.js';
import { make } from './dom.js';
import { askToErase } from './erase-dialog.js';
import { dateAndTime, dotted } from './words.js';

const SESSION_COLUMNS = [
  'Started',
  'Participant',
  'Study and condition',
  'Gaze from',
  'Length',
  'Cuts',
  'State',
  'Actions',
];

export function sessionHeadings(): HTMLElement[] {
  return SESSION_COLUMNS.map((name) =>
    make('th', { className: ['Length', 'Cuts', 'Actions'].includes(name) ? 'number' : '' }, name),
  );
}

export function sessionCells(session: SessionRow, onErased: () => Promise<void>): HTMLElement[] {
  const { id, startedAt, participant, groups, study, station, policy, sources, durationS, cutCount } =
    session;
  const cell = (main: Node | string, rest: string): HTMLElement =>
    make('td', {}, main, make('div', { className: 'quiet' }, rest));
  return [
    cell(make('a', { href: `/dashboard/replay?session=${id}`, title: 'Replay' }, dateAndTime(startedAt)), id),
    cell(participant ?? 'No code', groups.join(', ')),
    cell(study?.id ?? 'Free viewing', study?.condition ?? (study ? 'comparison' : policy)),
    cell(sources.join(' then '), station ?? ''),
    make('td', { className: 'number' }, clock(durationS)),
    make('td', { className: 'number' }, String(cutCount)),
    make('td', {}, stateOf(session)),
    make(
      'td',
      { className: 'number' },
      make('a', { href: `/dashboard/replay?session=${id}`, ariaLabel: `Replay ${id}` }, 'Replay'),
      eraseButton(participant ?? id, onErased),
    ),
  ];
}

export function eraseButton(who: string, onErased: () => Promise<void>): HTMLElement {
  return make(
    'button',
    { ariaLabel: `Erase ${who}`, onclick: () => attempt(askToErase(who).then(onErased)) },
    'Erase…',
  );
}

export function stateOf({ study, completed, flags }: SessionRow): string {
  return dotted(study && (completed ? 'completed' : 'not completed'), ...flags) || 'ended';
}
