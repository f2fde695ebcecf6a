import uPlot from 'uplot';
import { clock } from '../../text/numbers.js';
import { make } from '../dom.js';
import { painted, type Span } from './strips.js';

/** The style sheet leaves the same room beside the strips. */
const AXIS_PX = 44;
const RIGHT_PX = 24;
const TIME_STEPS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];

export interface Line {
  label: string;
  /** The name of a CSS variable. */
  colour: string;
  width?: number;
  dash?: number[];
  /** For values that come now and then. */
  isDotted?: boolean;
}

export function key(label: string, colour: string, ...rest: Node[]): HTMLElement {
  return make('span', {}, painted(make('i'), colour), label, ...rest);
}

/** One plot over time, under a legend that reads out the values at the playhead. */
export class Lane {
  readonly element = make('div', { className: 'lane' });
  private readonly plot: uPlot;
  private readonly values: HTMLElement[];
  private span: Span = { fromS: 0, toS: 1 };

  constructor(title: string, lines: Line[], showsTime = false) {
    this.values = lines.map(() => make('b'));
    const area = make('div', { className: 'area' });
    const keys = lines.map(({ label, colour }, at) => key(label, `var(${colour})`, this.values[at]!));
    this.element.append(make('p', { className: 'bar keys' }, make('strong', {}, title), ...keys), area);

    const colour = (name: string) => (): string => getComputedStyle(document.body).getPropertyValue(name);
    const axis = {
      stroke: colour('--quiet'),
      grid: { stroke: colour('--line'), width: 1 },
      ticks: { show: false },
    };
    this.plot = new uPlot(
      {
        width: 400,
        height: 80,
        padding: [6, RIGHT_PX, showsTime ? 0 : 6, 0],
        cursor: { show: false },
        legend: { show: false },
        scales: { x: { time: false, range: () => [this.span.fromS, this.span.toS] } },
        axes: [
          {
            ...axis,
            size: showsTime ? 24 : 0,
            incrs: TIME_STEPS_S,
            values: (_plot, ticks) => ticks.map((tick) => (showsTime ? clock(tick) : '')),
          },
          { ...axis, size: AXIS_PX, space: 22 },
        ],
        series: [
          {},
          ...lines.map((line) => ({
            width: 1.5,
            ...line,
            stroke: colour(line.colour),
            points: { show: line.isDotted ?? false, size: 5, fill: colour(line.colour) },
          })),
        ],
      },
      [[], ...lines.map(() => [])],
      area,
    );
    new ResizeObserver(() =>
      this.plot.setSize({ width: area.clientWidth, height: area.clientHeight }),
    ).observe(area);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.plot.redraw(false));
  }

  draw(timeS: number[], columns: (number | null)[][], span: Span): void {
    this.span = span;
    this.plot.setData([timeS, ...columns]);
  }

  readOut(values: (number | null | undefined)[]): void {
    values.forEach((value, at) => (this.values[at]!.textContent = value?.toFixed(2) ?? '–'));
  }
}
