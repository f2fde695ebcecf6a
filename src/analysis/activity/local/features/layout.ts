// Where gaze goes within the window: its shape, its trend, its returns, and how these vary from second to second.
import { quantiles } from '../../quantiles.js';
import { LENGTH, type Positions, RATE_HZ } from '../signal.js';
import { at, lengthOf, logOf, TINY } from './views.js';

const [NEAR, MIDDLING, FAR] = [0.04, 0.12, 0.35];
/** Upper bounds, in samples. */
const LAG_BANDS = [RATE_HZ, 3 * RATE_HZ, LENGTH];
const EVERY = 5;

export function addShape(out: number[], { x, y }: Positions): void {
  const spans = [x, y].map((values) => {
    const marks = quantiles(values, [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99]);
    const [inner, outer, whole] = [1, 2, 3].map((reach) => {
      const [low, high] = [marks[3 - reach]!, marks[3 + reach]!];
      return { low, high, span: high - low + TINY };
    });
    for (const { low, high, span } of [inner!, outer!, whole!]) out.push((low + high - 2 * marks[3]) / span);
    out.push(inner!.span / outer!.span, outer!.span / whole!.span);
    addCourse(out, values);
    return [inner!.span, outer!.span, whole!.span];
  });
  spans[0]!.forEach((span, index) => out.push(Math.log(span / spans[1]![index]!)));
}

/** The trend over the window, and how strongly the rest repeats, as lines of text do. */
function addCourse(out: number[], values: Float64Array): void {
  const count = LENGTH / EVERY;
  const points = new Float64Array(count);
  let mean = 0;
  let slope = 0;
  let timeSquares = 0;
  for (let point = 0; point < count; point++) {
    const time = point - (count - 1) / 2;
    mean += (points[point] = values[point * EVERY + 2]!) / count;
    slope += time * points[point]!;
    timeSquares += time * time;
  }
  slope /= timeSquares;
  let rest = TINY ** 2;
  for (let point = 0; point < count; point++)
    rest += (points[point]! -= mean + slope * (point - (count - 1) / 2)) ** 2;
  const trend = slope * Math.sqrt(timeSquares / (rest + slope * slope * timeSquares));
  let lowest = 1;
  let rebound = 0;
  for (let lag = 1; lag <= count / 2; lag++) {
    let likeness = 0;
    for (let point = lag; point < count; point++) likeness += (points[point]! * points[point - lag]!) / rest;
    lowest = Math.min(lowest, likeness);
    rebound = Math.max(rebound, likeness - lowest);
  }
  out.push(trend, Math.abs(trend), lowest, rebound);
}

/** How often gaze is near where it was, a moment or some seconds before: anywhere, in one row, or in one column. */
export function addRecurrence(out: number[], { x, y }: Positions): void {
  let fromLag = EVERY;
  for (const toLag of LAG_BANDS) {
    let near = 0;
    let middling = 0;
    let far = 0;
    let inRow = 0;
    let inColumn = 0;
    let pairs = 0;
    for (let lag = fromLag; lag < toLag; lag += EVERY) {
      for (let slot = lag; slot < LENGTH; slot += EVERY, pairs++) {
        const wide = Math.abs(x[slot]! - x[slot - lag]!);
        const high = Math.abs(y[slot]! - y[slot - lag]!);
        const distance = lengthOf(wide, high);
        near += +(distance < NEAR);
        middling += +(distance < MIDDLING);
        far += +(distance < FAR);
        inRow += +(high < 0.2 * wide);
        inColumn += +(wide < 0.2 * high);
      }
    }
    for (const count of [near, middling, far, inRow, inColumn]) out.push(Math.sqrt(count / pairs));
    fromLag = toLag;
  }
}

/** The calmest, the usual and the busiest stretches of `slots` samples. One task can hold several kinds of looking. */
export function addStretches(out: number[], { x, y }: Positions, slots: number): void {
  const count = (2 * LENGTH) / slots - 1;
  const [extents, flatness, advance, descent] = [0, 1, 2, 3].map(() => new Float64Array(count));
  for (let stretch = 0; stretch < count; stretch++) {
    const from = (stretch * slots) / 2;
    let left = x[from]!;
    let right = x[from]!;
    let top = y[from]!;
    let bottom = y[from]!;
    let onward = 0;
    let downward = 0;
    let travel = TINY;
    for (let slot = from + 3; slot < from + slots; slot += 3) {
      left = Math.min(left, x[slot]!);
      right = Math.max(right, x[slot]!);
      top = Math.min(top, y[slot]!);
      bottom = Math.max(bottom, y[slot]!);
      const dx = x[slot]! - x[slot - 3]!;
      const dy = y[slot]! - y[slot - 3]!;
      const root = Math.sqrt(lengthOf(dx, dy)) + 1e-9;
      onward += dx / root;
      downward += dy / root;
      travel += root;
    }
    extents![stretch] = logOf(lengthOf(right - left, bottom - top) + 0.01);
    flatness![stretch] = logOf(right - left + 0.01) - logOf(bottom - top + 0.01);
    advance![stretch] = onward / travel;
    descent![stretch] = downward / travel;
  }
  for (const values of [extents!, flatness!, advance!, descent!]) {
    values.sort();
    out.push(at(values, 0.1), at(values, 0.5), at(values, 0.9));
  }
  out.push(at(extents!, 0.9) - at(extents!, 0.1));
}
