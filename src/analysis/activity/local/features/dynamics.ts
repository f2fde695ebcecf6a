// The form of single movements. A wide saccade lasts longer than a short one, brings the head with it and is often
// joined by a blink, so its form tells its size where no unit does.
import { quantiles } from '../../quantiles.js';
import { LENGTH, type Positions } from '../signal.js';
import type { Jump } from './saccades.js';
import { lengthOf, TINY, type Views } from './views.js';

/** In samples from a jump. */
const OFFSETS = [-20, -10, -5, -2, -1, 0, 1, 3, 6, 10, 20];
const FLOOR = 1e-4;
const [steps, bends] = [new Float64Array(LENGTH), new Float64Array(LENGTH)];
const [tremors, glides] = [new Float64Array(LENGTH), new Float64Array(LENGTH)];

/** The mean course of gaze along the jumps' direction, as shares of their size. */
export function addProfile(out: number[], jumps: readonly Jump[], { x, y }: Positions): void {
  const course = new Float64Array(OFFSETS.length);
  let total = TINY;
  let outwards = 0;
  for (const { slot, dx, dy, size } of jumps) {
    total += size;
    outwards += ((x[slot]! + x[slot - 1]!) * dx + (y[slot]! + y[slot - 1]!) * dy) / size;
    for (let index = 0; index < OFFSETS.length; index++) {
      const then = Math.max(0, Math.min(LENGTH - 1, slot + OFFSETS[index]!));
      course[index]! += (x[then]! * dx + y[then]! * dy) / size;
    }
  }
  for (let index = 1; index < OFFSETS.length; index++)
    out.push(Math.tanh((course[index]! - course[index - 1]!) / total));
  out.push(Math.tanh(outwards / total));
}

/** How steps compare with the changes between them: smooth drift has long steps that change little. */
export function addSmoothness(out: number[], { raw: { x, y }, isSeen }: Views): void {
  let count = 0;
  let straight = 0;
  let homing = 0;
  let travel = TINY;
  for (let slot = 2; slot < LENGTH; slot++) {
    const ax = x[slot - 1]! - x[slot - 2]!;
    const ay = y[slot - 1]! - y[slot - 2]!;
    const bx = x[slot]! - x[slot - 1]!;
    const by = y[slot]! - y[slot - 1]!;
    const first = lengthOf(ax, ay);
    const second = lengthOf(bx, by);
    if (!(isSeen[slot] && isSeen[slot - 1] && isSeen[slot - 2] && first > 0 && second > 0)) continue;
    const cosine = (ax * bx + ay * by) / (first * second);
    const steady = Math.max(0, cosine) * Math.min(first, second);
    straight += cosine;
    homing += steady * Math.sign(-bx * x[slot]!);
    travel += steady;
    steps[count] = Math.min(first, second);
    bends[count++] = lengthOf(bx - ax, by - ay);
  }
  out.push(straight / (count + 1), homing / travel);
  const floorOf = (size: number): number => Math.log(size + FLOOR);
  const [leastBend, quietBend, ...otherBends] = quantiles(bends, [0.1, 0.25, 0.5, 0.8, 0.95], count);
  const [noise, someBends] = [floorOf(quietBend), [leastBend, ...otherBends]];
  out.push(noise);
  quantiles(steps, [0.1, 0.5, 0.8, 0.95], count).forEach((step, index) =>
    out.push(floorOf(step) - noise, floorOf(someBends[index]!) - noise),
  );
}

/** Along one axis: the tracker's own tremor, which is left once any smooth course is taken out, and moves against it. */
export function addTremor(out: number[], values: Float64Array, isSeen: Uint8Array): void {
  let count = 0;
  let travel = 0;
  for (let slot = 3; slot < LENGTH; slot++) {
    const first = values[slot - 2]! - values[slot - 3]!;
    const second = values[slot - 1]! - values[slot - 2]!;
    const third = values[slot]! - values[slot - 1]!;
    travel += Math.abs(third);
    if (!(isSeen[slot] && isSeen[slot - 1] && isSeen[slot - 2] && isSeen[slot - 3])) continue;
    tremors[count] = Math.abs(first - 2 * second + third);
    glides[count++] = Math.max(0, Math.min(first, second, third), -Math.max(first, second, third));
  }
  const [usual, rough] = quantiles(tremors, [0.35, 0.95], count);
  const tremor = usual + 5 * FLOOR;
  const against = (size: number): number => Math.log(0.5 + size / tremor);
  out.push(Math.log(tremor), against(travel / LENGTH), against(rough));
  for (const glide of quantiles(glides, [0.75, 0.9, 0.98], count)) out.push(against(glide));
}

/** Gaps, and how far gaze gets while it is lost. */
export function addGaps(out: number[], { fine: { x, y }, isSeen }: Views, jumps: readonly Jump[]): void {
  let short = 0;
  let long = 0;
  let across = 0;
  let down = 0;
  let wide = 0;
  for (let slot = 1, lastSeen = 0; slot < LENGTH; slot++) {
    if (!isSeen[slot]) continue;
    if (slot - lastSeen > 1) {
      const dx = Math.abs(x[slot]! - x[lastSeen]!);
      const dy = Math.abs(y[slot]! - y[lastSeen]!);
      if (slot - lastSeen <= 3) short++;
      else long++;
      across += dx;
      down += dy;
      wide += Number(lengthOf(dx, dy) > 0.25);
    }
    lastSeen = slot;
  }
  const jumped = jumps.reduce((total, { size }) => total + size, TINY);
  out.push(...[short, long, wide, across, down, Math.min(1, (across + down) / jumped)].map(Math.sqrt));
  out.push(wide / (short + long + 1));
}
