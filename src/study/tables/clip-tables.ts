import type { Cut } from '../../engine/messages.js';
import type { StreamInfo } from '../../gaze/sample.js';
import { STEPS_PER_S } from '../../gaze/step.js';
import type { Played } from '../../session/outline.js';
import { sessionCuts } from '../../recordings/session-steps.js';
import { AttentionScale } from '../attention.js';
import type { Chosen } from '../selection.js';
import type { Looks, Showing } from '../showing.js';
import { type Measures, measuresOf, Sums } from '../sums.js';
import { PUPIL_UNIT, STREAM_COLUMNS } from './eye-tables.js';
import { PLACE_COLUMNS } from './session-tables.js';
import type { Column, Table, TableSource } from './table.js';

const CLIP_COLUMNS: Column<{ cut: Cut }>[] = [
  ['segment', 'integer', '', 'Counts the cuts of a session from 0.', ({ cut }) => cut.segment.index],
  ['clip_id', 'text', '', 'The clip.', ({ cut }) => cut.segment.clipId],
  ['topic', 'text', '', 'Its topic at the time.', ({ cut }) => cut.choice.clip.topic],
  ['title', 'text', '', "Its source's name.", ({ cut }) => cut.choice.clip.title],
];

interface MeasuredRow {
  cut: Cut;
  info: StreamInfo | null;
  measures: Measures | null;
  attention: number | null;
}

const MEASURES: [name: string, unit: string, key: keyof Measures, meaning: string][] = [
  ['shown_s', 's', 'shownS', 'Time on screen with this source, without pauses.'],
  ['tracked_share', '0..1', 'trackedShare', 'The share of it in which the eyes were measured, or blinking.'],
  ['luminance', '0..1', 'luminance', 'Mean linear luminance.'],
  ['pupil', PUPIL_UNIT, 'pupil', 'Mean cleaned pupil, taken one second later.'],
  ['light_pupil', PUPIL_UNIT, 'lightPupil', 'What light and drift alone predict for it.'],
  ['corrected_pupil', PUPIL_UNIT, 'correctedPupil', 'pupil less light_pupil.'],
  ['away_share', '0..1', 'awayShare', 'The share of measured gaze that was off the picture.'],
  [
    'on_object_share',
    '0..1',
    'onObjectShare',
    'The share of gaze on a tracked object, while one was in view.',
  ],
  ['object_pull', '', 'objectPull', 'The same beyond chance: 0 is chance, and 1 is always.'],
  ['blinks_per_min', '1/min', 'blinksPerMin', 'Blink rate.'],
];

const MEASURE_COLUMNS: Column<MeasuredRow>[] = [
  ...STREAM_COLUMNS,
  ...MEASURES.map(([name, unit, key, meaning]): Column<MeasuredRow> => [
    name,
    'number',
    unit,
    meaning,
    ({ measures }) => measures?.[key],
  ]),
  [
    'attention',
    'number',
    '',
    "The report's score: 0 is this session's average, about 1 a favourite.",
    (row) => row.attention,
  ],
];

function* scored({ digest }: TableSource): Generator<{ showing: Showing; rowOf(sums: Sums): MeasuredRow }> {
  for (const { info, showings } of digest().viewings) {
    const scale = new AttentionScale(
      measuresOf(Sums.of(showings.map((showing) => showing.total()))),
      info.pupilUnit,
    );
    for (const showing of showings) {
      const rowOf = (sums: Sums): MeasuredRow => {
        const measures = measuresOf(sums);
        return { cut: showing.cut, info, measures, attention: scale.score(measures) };
      };
      yield { showing, rowOf };
    }
  }
}

export const CLIPS: Table<MeasuredRow & Played & { session: Chosen }> = {
  name: 'clips',
  row: 'showing of a clip (two, if the source of gaze changed during it)',
  rows(source) {
    const measured = new Map<number, MeasuredRow[]>();
    for (const { showing, rowOf } of scored(source)) {
      const { index } = showing.cut.segment;
      measured.set(index, [...(measured.get(index) ?? []), rowOf(showing.total())]);
    }
    return source.digest().outline.played.flatMap((played) => {
      const rows = measured.get(played.cut.segment.index) ?? [
        { info: null, measures: null, attention: null },
      ];
      return rows.map((row) => ({ ...row, ...played, session: source.session }));
    });
  },
  columns: [
    ...PLACE_COLUMNS,
    ...CLIP_COLUMNS,
    ['t_s', 'number', 's', 'The session time of its first frame.', ({ startS }) => startS],
    [
      'from_s',
      'number',
      's',
      'Where in the source it began.',
      ({ cut }) => cut.segment.fromFrame / cut.segment.fps,
    ],
    ['to_s', 'number', 's', 'Where in the source it ended.', ({ cut, toFrame }) => toFrame / cut.segment.fps],
    ...MEASURE_COLUMNS,
  ],
};

export const SECONDS: Table<MeasuredRow & { second: number; atS: number }> = {
  name: 'seconds',
  row: 'second of a showing',
  *rows(source) {
    for (const { showing, rowOf } of scored(source)) {
      for (const [second, { atS, sums }] of showing.seconds) yield { ...rowOf(sums), second, atS };
    }
  },
  columns: [
    ...CLIP_COLUMNS,
    ['t_s', 'number', 's', 'The session time of its first step.', ({ atS }) => atS],
    ['second', 'integer', 's', 'The second of the source, from 0.', ({ second }) => second],
    ...MEASURE_COLUMNS,
  ],
};

export const OBJECTS: Table<Looks & { cut: Cut; info: StreamInfo }> = {
  name: 'objects',
  row: 'kind of object in a showing',
  rows: ({ digest }) =>
    digest().viewings.flatMap(({ info, showings }) =>
      showings.flatMap(({ cut, looks }) => [...looks.values()].map((row) => ({ ...row, cut, info }))),
    ),
  columns: [
    ...CLIP_COLUMNS,
    ...STREAM_COLUMNS,
    ['object', 'text', '', 'Its label.', ({ label }) => label],
    ['drawn', 'boolean', '', 'TRUE for a box drawn by hand.', ({ isDrawn }) => isDrawn],
    ['in_view_s', 'number', 's', 'Its time on screen.', ({ shownSteps }) => shownSteps / STEPS_PER_S],
    [
      'gaze_s',
      'number',
      's',
      'Of that, the time with measured gaze.',
      ({ gazeSteps }) => gazeSteps / STEPS_PER_S,
    ],
    [
      'dwell_s',
      'number',
      's',
      'Of that, the time with gaze on it.',
      ({ dwellSteps }) => dwellSteps / STEPS_PER_S,
    ],
    ['chance_s', 'number', 's', 'The dwell of aimless, centred gaze.', ({ chance }) => chance / STEPS_PER_S],
    ['visits', 'integer', '', 'Separate looks.', ({ visits }) => visits],
    [
      'first_look_s',
      'number',
      's',
      'Its time in view before the first look. Empty if never.',
      (row) => row.firstLookS,
    ],
  ],
};

export const DECISIONS: Table<{ cut: Cut; wasShown: boolean }> = {
  name: 'decisions',
  row: 'cut that the engine committed',
  rows({ session, home, digest }) {
    const shown = new Set(digest().outline.played.map(({ cut }) => cut.segment.index));
    const cuts = sessionCuts(session.path, home);
    return cuts.map((cut) => ({ cut, wasShown: shown.has(cut.segment.index) }));
  },
  columns: [
    ...CLIP_COLUMNS,
    ['t_s', 'number', 's', 'The session time of the decision.', ({ cut }) => cut.timeS],
    ['stream_s', 'number', 's', 'Where on the stream it starts.', ({ cut }) => cut.segment.streamStartS],
    ['from_frame', 'integer', '', 'The entry point.', ({ cut }) => cut.segment.fromFrame],
    [
      'shown',
      'boolean',
      '',
      'FALSE if it was replaced, or the session ended first.',
      ({ wasShown }) => wasShown,
    ],
    ['phase', 'text', '', 'opening or ranked.', ({ cut }) => cut.phase],
    ['cause', 'text', '', 'Why the clip before it ended.', ({ cut }) => cut.cause],
    ['probability', 'number', '0..1', "The policy's chance of this choice.", ({ cut }) => cut.probability],
    ['score', 'number', '', "The policy's score for it.", ({ cut }) => cut.choice.score],
    ['reason', 'text', '', 'Why this clip.', ({ cut }) => cut.choice.reason],
    ['footage_hash', 'text', '', 'Names its .fvid.', ({ cut }) => cut.segment.hash],
  ],
};
