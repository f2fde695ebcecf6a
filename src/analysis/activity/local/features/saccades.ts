// The jumps above some size, and the stays between them, as a sequence.
import { LENGTH, type Positions, RATE_HZ } from '../signal.js';
import { at, lengthOf, logOf, octantOf, TINY } from './views.js';

export interface Jump {
  slot: number;
  dx: number;
  dy: number;
  size: number;
}

interface Turns {
  /** Counts by the kinds of two jumps in a row: right, left, or vertical. */
  pairs: Float64Array;
  onwards: number;
  backwards: number;
  /** Jumps to where the last one came from. */
  revisits: number;
  /** Of jumps to the right. */
  longestRun: number;
  /** Jumps to the left that undo most of such a run, as at the end of a line of text. */
  sweeps: number;
}

const SWEEP_SHARE = 0.6;
const REVISIT_SHARE = 0.35;
const speeds = new Float64Array(LENGTH);

/** Every peak of speed, however small. A saccade takes up to three steps at this rate. */
export function jumpsOf({ x, y }: Positions): Jump[] {
  for (let slot = 1; slot < LENGTH; slot++)
    speeds[slot] = lengthOf(x[slot]! - x[slot - 1]!, y[slot]! - y[slot - 1]!);
  const jumps: Jump[] = [];
  for (let slot = 2; slot < LENGTH - 2; slot++) {
    const speed = speeds[slot]! + 1e-9;
    if (speed <= speeds[slot - 1]! + 2e-9 || speed <= speeds[slot - 2]! + 2e-9) continue;
    if (speed < speeds[slot + 1]! || speed < speeds[slot + 2]!) continue;
    const dx = x[slot + 1]! - x[slot - 2]!;
    const dy = y[slot + 1]! - y[slot - 2]!;
    jumps.push({ slot, dx, dy, size: lengthOf(dx, dy) });
  }
  return jumps;
}

export function addSequence(out: number[], jumps: readonly Jump[], positions: Positions): void {
  const staysS = staysOf(jumps);
  const sizes = new Float64Array(jumps.map(({ size }) => size)).sort();
  out.push(Math.sqrt(jumps.length));
  for (const share of [0.2, 0.5, 0.8, 1]) out.push(Math.log(at(staysS, share)));
  out.push(Math.log(at(staysS, 0.8) / at(staysS, 0.2)));
  out.push(logOf(at(sizes, 0.5) + 0.05), logOf(at(sizes, 0.9) + 0.05) - logOf(at(sizes, 0.5) + 0.05));
  addCompass(out, jumps);
  const { pairs, onwards, backwards, revisits, longestRun, sweeps } = turnsOf(jumps);
  for (const count of [...pairs, onwards, backwards, revisits])
    out.push(Math.sqrt(count / (jumps.length + 1)));
  out.push(Math.sqrt(longestRun), Math.sqrt(sweeps));
  const { share, directions } = driftOf(jumps, positions);
  out.push(share, ...directions);
}

/** The seconds before, between and after the jumps, sorted. */
export function staysOf(jumps: readonly Jump[]): Float64Array {
  const staysS = new Float64Array(jumps.length + 1);
  for (let stay = 0; stay <= jumps.length; stay++)
    staysS[stay] =
      ((stay < jumps.length ? jumps[stay]!.slot : LENGTH) - (stay > 0 ? jumps[stay - 1]!.slot : 0)) / RATE_HZ;
  return staysS.sort();
}

/** Shares of each direction, and how far jumps go each way. */
function addCompass(out: number[], jumps: readonly Jump[]): void {
  const counts = new Float64Array(8);
  const lengths = new Float64Array(8);
  let alongAxes = 0;
  let total = 0;
  for (const { dx, dy, size } of jumps) {
    const octant = octantOf(dx, dy);
    counts[octant]!++;
    lengths[octant]! += size;
    alongAxes += Math.abs(dx * dx - dy * dy) / (size * size);
    total += size;
  }
  const count = jumps.length + 1;
  for (const octant of [0, 2, 4, 6]) out.push(Math.sqrt(counts[octant]! / count), Math.sqrt(counts[octant]!));
  out.push(Math.sqrt((counts[1]! + counts[5]!) / count), Math.sqrt((counts[3]! + counts[7]!) / count));
  const usual = (total + TINY) / count;
  const reach = (octant: number): number => Math.log((lengths[octant]! + usual) / (counts[octant]! + 1));
  out.push(reach(4) - reach(0), reach(6) - reach(2), (alongAxes + 0.6) / count);
}

/** Pairs and runs of jumps. */
export function turnsOf(jumps: readonly Jump[]): Turns {
  const pairs = new Float64Array(9);
  const kindOf = ({ dx, dy }: Jump): number => (Math.abs(dy) > Math.abs(dx) ? 2 : dx > 0 ? 0 : 1);
  let onwards = 0;
  let backwards = 0;
  let revisits = 0;
  let run = 0;
  let longestRun = 0;
  let runLength = 0;
  let sweeps = 0;
  for (let index = 0; index < jumps.length; index++) {
    const jump = jumps[index]!;
    const kind = kindOf(jump);
    if (kind === 1 && run >= 2 && -jump.dx > SWEEP_SHARE * runLength) sweeps++;
    run = kind === 0 ? run + 1 : 0;
    runLength = kind === 0 ? runLength + jump.dx : 0;
    longestRun = Math.max(longestRun, run);
    if (index === 0) continue;
    const last = jumps[index - 1]!;
    pairs[3 * kindOf(last) + kind]!++;
    const cosine = (last.dx * jump.dx + last.dy * jump.dy) / (last.size * jump.size);
    if (cosine > 0.8) onwards++;
    else if (cosine < -0.8) backwards++;
    if (lengthOf(last.dx + jump.dx, last.dy + jump.dy) < REVISIT_SHARE * last.size) revisits++;
  }
  return { pairs, onwards, backwards, revisits, longestRun, sweeps };
}

/** Movement between jumps: pursuit, scrolling, or eyes that hold still while the head turns. */
export function driftOf(
  jumps: readonly Jump[],
  { x, y }: Positions,
): { share: number; directions: number[] } {
  let across = TINY;
  let down = TINY;
  let netAcross = 0;
  let netDown = 0;
  let afterJump = 0;
  let beforeJump = 0;
  let jumped = TINY;
  for (let stay = 0; stay <= jumps.length; stay++) {
    const last = stay > 0 ? jumps[stay - 1] : undefined;
    const next = jumps[stay];
    const from = (last?.slot ?? 0) + 1;
    const to = (next?.slot ?? LENGTH) - 2;
    jumped += last?.size ?? 0;
    if (to <= from) continue;
    const dx = x[to]! - x[from]!;
    const dy = y[to]! - y[from]!;
    across += Math.abs(dx);
    down += Math.abs(dy);
    netAcross += dx;
    netDown += dy;
    if (last) afterJump += (dx * last.dx + dy * last.dy) / last.size;
    if (next) beforeJump += (dx * next.dx + dy * next.dy) / next.size;
  }
  const drift = across + down;
  return {
    share: drift / (drift + jumped),
    directions: [across, netAcross, netDown, afterJump, beforeJump].map((part) => part / drift),
  };
}
