import type { TimedNote } from '../../session/format.js';
import { readSession } from '../../session/reader.js';
import { ratingsOf } from '../digest.js';
import type { Chosen } from '../selection.js';
import type { Question } from '../study.js';
import type { Column, Table } from './table.js';

export const PLACE_COLUMNS: Column<{ session: Chosen }>[] = [
  ['condition', 'text', '', 'The condition, in a stream study.', ({ session }) => session.study?.condition],
  ['groups', 'text', '', 'Group labels, joined by "|".', ({ session }) => session.groups?.join('|')],
  [
    'counted',
    'boolean',
    '',
    'FALSE for a study session that was not completed, or is a repeat.',
    ({ session }) => !session.leftOut,
  ],
];

export const SESSIONS: Table<{ session: Chosen }> = {
  name: 'sessions',
  row: 'session',
  rows: ({ session }) => [{ session }],
  columns: [
    ['started_at', 'text', 'UTC', 'The start, in ISO 8601.', ({ session }) => session.startedAt],
    ['duration_s', 'number', 's', 'With set-up and pauses.', ({ session }) => session.durationS],
    ['study', 'text', '', 'The study id.', ({ session }) => session.study?.id],
    ...PLACE_COLUMNS,
    ['left_out', 'text', '', 'Why it is not counted.', ({ session }) => session.leftOut],
    ['order', 'integer', '', 'The row of the balanced square.', ({ session }) => session.study?.order],
    ['follows', 'text', '', 'The session that a yoked one repeats.', ({ session }) => session.study?.follows],
    ['station', 'text', '', 'Where it ran.', ({ session }) => session.station],
    [
      'sources',
      'text',
      '',
      'Each source of gaze, joined by "|".',
      ({ session }) => session.sources.join('|'),
    ],
    ['policy', 'text', '', 'What chose the clips.', ({ session }) => session.policy],
    ['seed', 'integer', '', "The engine's seed.", ({ session }) => session.seed],
    ['engine_version', 'integer', '', 'The engine that recorded it.', ({ session }) => session.engineVersion],
    ['model_hash', 'text', '', 'The forecast model.', ({ session }) => session.modelHash],
    ['flags', 'text', '', 'Doubts about the data, joined by "|".', ({ session }) => session.flags.join('|')],
  ],
};

interface RatingRow {
  session: Chosen;
  rating: TimedNote & { kind: 'rating' };
  question?: Question;
  title?: string;
}

export const RATINGS: Table<RatingRow> = {
  name: 'ratings',
  row: 'answer',
  rows: ({ session, home, study }) =>
    [...ratingsOf({ notes: readSession(session.path, home, (reader) => reader.notes()) }).values()].map(
      (rating) => ({
        session,
        rating,
        question: study?.questions[rating.question],
        title: study?.clips.find(({ id }) => id === rating.clipId)?.title,
      }),
    ),
  columns: [
    ...PLACE_COLUMNS,
    ['t_s', 'number', 's', 'Session time.', ({ rating }) => rating.timeS],
    ['clip_id', 'text', '', 'The video rated. Empty for a whole stream.', ({ rating }) => rating.clipId],
    ['title', 'text', '', "The video's name.", ({ title }) => title],
    [
      'question',
      'integer',
      '',
      "Its place in the study's list, from 1.",
      ({ rating }) => rating.question + 1,
    ],
    ['question_text', 'text', '', 'As it was asked.', ({ question }) => question?.text],
    ['rating', 'integer', '', 'From 1 to `points`. Higher is better.', ({ rating }) => rating.value],
    ['points', 'integer', '', 'The top of the scale.', ({ question }) => question?.points],
  ],
};

export const NOTES: Table<TimedNote> = {
  name: 'notes',
  row: 'note, control, check or alarm',
  rows: ({ session, home }) =>
    readSession(session.path, home, (reader) => reader.notes()).filter(({ kind }) => kind !== 'rating'),
  columns: [
    ['t_s', 'number', 's', 'Session time.', ({ timeS }) => timeS],
    [
      'kind',
      'text',
      '',
      'note, control, alarm, check, source, calibrated, completed or end.',
      ({ kind }) => kind,
    ],
    ['text', 'text', '', 'What was written, asked for or found.', noteText],
    [
      'clip_id',
      'text',
      '',
      'The clip that a control named.',
      (note) => ('clipId' in note ? note.clipId : null),
    ],
  ],
};

export function noteText(note: TimedNote): string | null {
  if (note.kind === 'source') return note.source;
  if (note.kind === 'control') return note.name;
  if (note.kind === 'check') return `${note.step} ${note.outcome}${note.detail && `: ${note.detail}`}`;
  return 'text' in note ? note.text : null;
}
