import { STEPS_PER_S } from '../../gaze/step.js';
import { MOVEMENT_COLOURS } from '../../plots/movement-colours.js';
import type { SessionWindow, Traces } from '../../server/messages.js';
import { find, make, place } from '../dom.js';
import { key, Lane, type Line } from './lane.js';
import { COLOURED_TOPICS, indexAt, type Story } from './story.js';
import { clipBars, movementBars, noteMarks, shareOf, type Span } from './strips.js';

type Column = Exclude<keyof Traces, 'timeS' | 'outlooks'>;

const PUPIL_LINES: [Column, Line][] = [
  ['rawPupil', { label: 'raw', colour: '--light', width: 1 }],
  ['pupil', { label: 'cleaned', colour: '--pupil', width: 2 }],
  ['lightPupil', { label: 'from light', colour: '--ink', dash: [5, 4] }],
  ['forecast', { label: 'forecast 2 s before', colour: '--forecast', isDotted: true }],
];
const CORRECTED_LINES: [Column, Line][] = [
  ['correctedPupil', { label: 'cleaned, less light and drift', colour: '--pupil' }],
];
const LIGHT_LINES: [Column, Line][] = [['luminance', { label: 'mean linear luminance', colour: '--quiet' }]];

/** The strips and plots, on one time axis. A click on them moves the playhead. */
export class Lanes {
  private readonly lanes: { lane: Lane; columns: Column[] }[];
  private readonly interest: Lane;
  private readonly topics: string[];
  private drawn: Traces | null = null;
  private span: Span = { fromS: 0, toS: 1 };

  constructor(
    private readonly story: Story,
    seek: (timeS: number) => void,
  ) {
    const units = [...new Set(story.outline.streams.map(({ info }) => info.pupilUnit))]
      .filter((unit) => unit !== 'none')
      .join(' then ');
    const lane = (title: string, lines: [Column, Line][]): (typeof this.lanes)[number] => ({
      lane: new Lane(
        title,
        lines.map(([, line]) => line),
      ),
      columns: lines.map(([column]) => column),
    });
    this.lanes = [
      ...(units ? [lane(`Pupil, ${units}`, PUPIL_LINES), lane('Beyond light', CORRECTED_LINES)] : []),
      lane('Picture', LIGHT_LINES),
    ];
    this.topics = story.topics.slice(0, COLOURED_TOPICS);
    this.interest = new Lane(
      'Interest',
      this.topics.map((label) => ({ label, colour: story.colourOf(label), width: 2 })),
      true,
    );
    if (units) this.lanes[0]!.lane.element.classList.add('tall');
    else find('plots').append(make('p', { className: 'quiet keys' }, 'This session measured no pupil.'));
    this.interest.element.classList.add('tall');
    find('plots').append(...this.lanes.map(({ lane: { element } }) => element), this.interest.element);
    find('movement-keys').append(
      ...Object.entries(MOVEMENT_COLOURS).map(([name, colour]) => key(name, colour)),
    );

    const over = find('over');
    over.onpointerdown = over.onpointermove = ({ buttons, offsetX }) => {
      if (buttons === 1)
        seek(this.span.fromS + (offsetX / over.clientWidth) * (this.span.toS - this.span.fromS));
    };
  }

  draw(traces: Traces | SessionWindow, span: Span): void {
    if (traces === this.drawn) return;
    [this.drawn, this.span] = [traces, span];
    const isClose = 'movement' in traces;
    find('clip-strip').replaceChildren(
      ...clipBars(this.story, span, isClose),
      ...noteMarks(this.story, span),
    );
    find('movement-strip').replaceChildren(...(isClose ? movementBars(traces, span) : []));
    find('movement-strip').hidden = find('movement-keys').hidden = !isClose;
    for (const { lane, columns } of this.lanes)
      lane.draw(
        traces.timeS,
        columns.map((column) => traces[column]),
        span,
      );
    const { outlooks } = traces;
    this.interest.draw(
      outlooks.map(({ timeS }) => timeS),
      this.topics.map((topic) => outlooks.map((outlook) => interestIn(outlook, topic))),
      span,
    );
  }

  markAt(timeS: number, window: SessionWindow, step: number): void {
    place(find('playhead'), { left: shareOf(timeS, this.span) });
    for (const { lane, columns } of this.lanes)
      lane.readOut(columns.map((column) => valueAt(window, column, step)));
    const outlook = window.outlooks[indexAt(window.outlooks, timeS)];
    this.interest.readOut(this.topics.map((topic) => outlook && interestIn(outlook, topic)));
  }
}

function interestIn({ topics }: Traces['outlooks'][number], name: string): number | null {
  return topics.find(({ topic }) => topic === name)?.interest.mean ?? null;
}

/** Forecasts come once a second, so the last one stands until the next. */
function valueAt(window: SessionWindow, column: Column, step: number): number | null | undefined {
  if (column !== 'forecast') return window[column][step];
  return window.forecast.slice(Math.max(0, step - STEPS_PER_S), step + 1).findLast((value) => value !== null);
}
