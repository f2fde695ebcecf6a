// Charts are SVG in percentages, so that they fit any width, take the page's colours and keep their text sharp.
import { extent, ticks } from 'd3-array';
import type { Interval } from '../../math/interval.js';
import { clamp } from '../../math/scalar.js';
import { type Format } from '../../text/numbers.js';
import { type Content, type Html, html } from './html.js';

export type Domain = [low: number, high: number];

export interface Series {
  name: string;
  /** A class of the style sheet. */
  colour: string;
  /** A null value breaks the line. */
  points: { x: number; value: Interval | null }[];
  isFilled?: boolean;
}

export interface Lane {
  title: string;
  heightPx: number;
  domain: Domain;
  format: Format;
  series: Series[];
}

export interface Axis {
  domain: Domain;
  ticks: { at: number; label: string }[];
}

const MOST_TOOLTIPS = 120;
const TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];

/** Holds every value with some room, and at least `least`. */
export function domainOf(values: Iterable<number | null | undefined>, least: number[] = []): Domain {
  const [low = 0, high = 0] = extent([...values, ...least].filter((value) => typeof value === 'number'));
  const room = (high - low) * 0.08 || 0.5;
  return [low - room, high + room];
}

export function timeAxis(domain: Domain, label: Format): Axis {
  const stepS = TIME_STEPS_S.find((step) => (domain[1] - domain[0]) / step <= 12) ?? 14_400;
  const first = Math.ceil(domain[0] / stepS);
  const times = Array.from(
    { length: Math.floor(domain[1] / stepS) - first + 1 },
    (_, at) => (first + at) * stepS,
  );
  return { domain, ticks: times.map((at) => ({ at, label: label(at) })) };
}

/** From 0 to 100 along a domain. */
export function along([low, high]: Domain, value: number): number {
  return Math.round(clamp((value - low) / (high - low), 0, 1) * 10_000) / 100;
}

/** Lanes one above another on one axis. `describe` words an x for tooltips. */
export function chart(axis: Axis, lanes: Lane[], describe: Format, top: Content = null): Html {
  const labels = axis.ticks.map(
    ({ at, label }) => html`<text x="${along(axis.domain, at)}%" y="19">${label}</text>`,
  );
  return html`<div class="chart">
    ${top}${lanes.map((lane) => laneOf(axis, lane, describe))}
    <svg class="axis" height="24" aria-hidden="true">${labels}</svg>
  </div>`;
}

function laneOf(axis: Axis, lane: Lane, describe: Format): Html {
  const { title, heightPx, domain, format, series } = lane;
  const grid = ticks(...domain, Math.max(1.5, heightPx / 40)).map((value) => {
    const y = `${100 - along(domain, value)}%`;
    return html`<line class="${value === 0 ? 'zero' : 'grid'}" x2="100%" y1="${y}" y2="${y}" /><text
        x="-8"
        y="${y}"
        dy="4"
        >${format(value)}</text
      >`;
  });
  const keys =
    series.length > 1 && series.map(({ name, colour }) => html`<span class="key ${colour}">${name}</span>`);
  return html`<p class="legend"><b>${title}</b>${keys}</p>
    <svg class="lane" height="${heightPx}" role="img" aria-label="${title}">
      ${grid}
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" width="100%" height="100%">
        ${series.map((one) => pathsOf(one, axis.domain, domain))}${tooltips(axis, lane, describe)}
      </svg>
    </svg>`;
}

function pathsOf({ colour, points, isFilled }: Series, xDomain: Domain, yDomain: Domain): Html {
  const runs: { x: number; value: Interval }[][] = [[]];
  for (const { x, value } of points) {
    if (value) runs.at(-1)!.push({ x, value });
    else runs.push([]);
  }
  const at = (x: number, y: number): string => `${along(xDomain, x)},${(100 - along(yDomain, y)).toFixed(1)}`;
  const drawn = runs.filter((run) => run.length > 0);
  const line = drawn.map((run) => `M${run.map(({ x, value }) => at(x, value.mean)).join(' ')}h0`);
  const band = drawn.map((run) => {
    const upper = run.map(({ x, value }) => at(x, isFilled ? value.mean : (value.high ?? value.mean)));
    const lower = run.map(({ x, value }) => at(x, isFilled ? -Infinity : (value.low ?? value.mean)));
    return `M${[...upper, ...lower.reverse()].join(' ')}Z`;
  });
  const hasBand = isFilled || points.some(({ value }) => typeof value?.low === 'number');
  return html`<g class="${colour}"
    >${hasBand && html`<path class="band" d="${band.join('')}" />`}<path class="line" d="${line.join('')}"
  /></g>`;
}

function tooltips({ domain }: Axis, { series, format }: Lane, describe: Format): Content {
  const points = series[0]?.points ?? [];
  if (points.length > MOST_TOOLTIPS) return null;
  return points.map(({ x }, index) => {
    const [left, right] = [points[index - 1], points[index + 1]].map(
      (next) => next && along(domain, (x + next.x) / 2),
    );
    const readings = series.flatMap(({ name, points }) => {
      const value = points[index]?.value;
      return value ? [`${name} ${format(value.mean)}`] : [];
    });
    const width = ((right ?? 100) - (left ?? 0)).toFixed(2);
    return html`<rect class="tip" x="${left ?? 0}" width="${width}" height="100"
      ><title>${describe(x)}: ${readings.join(', ') || 'not measured'}</title></rect
    >`;
  });
}

/** A value without a band. */
export function bare(mean: number | null | undefined): Interval | null {
  return typeof mean === 'number' ? { mean, low: null, high: null } : null;
}

export function palette(index: number): string {
  return `c${index % 8}`;
}
