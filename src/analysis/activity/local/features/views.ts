import { clamp } from '../../../../math/scalar.js';
import { quantiles } from '../../quantiles.js';
import { LENGTH, type Positions, type Signal } from '../signal.js';

/** In spreads. Only a tracker's fault lies further out. */
const FURTHEST = 6;
const SPREAD_LAG = 15;
/** Makes a spread about as wide as the area that is usually looked at. */
const MOVES_PER_SPREAD = 3.5;
/** In spreads: keeps logarithms finite where nothing moves. */
export const TINY = 0.002;

/**
 * One signal, measured from its own median in units of its own spread. This is what frees every feature from
 * position, scale and unit.
 */
export interface Views {
  raw: Positions;
  /** Without spikes of up to 70 ms. Fixations and saccades stay as they were. */
  fine: Positions;
  /** Without anything shorter than a quarter of a second, such as a blink taken for gaze. */
  coarse: Positions;
  isSeen: Uint8Array;
  spreadDeg: number;
}

/** Null if the gaze does not move at all. */
export function viewsOf({ x, y, isSeen }: Signal): Views | null {
  const [fineX, fineY] = [runningMedian(x, 2), runningMedian(y, 2)];
  const [[middleX], [middleY]] = [quantiles(fineX, [0.5]), quantiles(fineY, [0.5])];
  const spread = spreadOf(fineX, fineY);
  if (spread === 0) return null;
  const scaled = (values: Float64Array, middle: number): Float64Array => {
    const result = new Float64Array(LENGTH);
    for (let slot = 0; slot < LENGTH; slot++)
      result[slot] = clamp((values[slot]! - middle) / spread, -FURTHEST, FURTHEST);
    return result;
  };
  const fine = { x: scaled(fineX, middleX), y: scaled(fineY, middleY) };
  return {
    raw: { x: scaled(x, middleX), y: scaled(y, middleY) },
    fine,
    coarse: { x: runningMedian(fine.x, 7), y: runningMedian(fine.y, 7) },
    isSeen,
    spreadDeg: spread,
  };
}

/** From the typical move in half a second. The range would be set by one turn of the head or glance at the keys. */
function spreadOf(x: Float64Array, y: Float64Array): number {
  let roots = 0;
  for (let slot = SPREAD_LAG; slot < LENGTH; slot++)
    roots += Math.sqrt(lengthOf(x[slot]! - x[slot - SPREAD_LAG]!, y[slot]! - y[slot - SPREAD_LAG]!));
  return MOVES_PER_SPREAD * (roots / (LENGTH - SPREAD_LAG)) ** 2;
}

/** A quantile of sorted values, or 0 if there are none. */
export function at(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))] ?? 0;
}

export function logOf(size: number): number {
  return Math.log(size + TINY);
}

/** `Math.hypot` is several times slower. */
export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** 0 is right, and each next one is 45° clockwise on the screen. */
export function octantOf(x: number, y: number): number {
  const [wide, high] = [Math.abs(x), Math.abs(y)];
  if (high <= 0.4142 * wide) return x >= 0 ? 0 : 4;
  if (wide <= 0.4142 * high) return y > 0 ? 2 : 6;
  return y > 0 ? (x > 0 ? 1 : 3) : x > 0 ? 7 : 5;
}

/** The ends are mirrored. */
function runningMedian(values: Float64Array, reach: number): Float64Array {
  const last = LENGTH - 1;
  const valueAt = (slot: number): number => values[last - Math.abs(last - Math.abs(slot))]!;
  const sorted = new Float64Array(2 * reach + 1).map((_, offset) => valueAt(offset - reach)).sort();
  const medians = new Float64Array(LENGTH);
  for (let slot = 0; slot < LENGTH; slot++) {
    medians[slot] = sorted[reach]!;
    const leaving = valueAt(slot - reach);
    const coming = valueAt(slot + reach + 1);
    let place = 0;
    while (sorted[place]! < leaving) place++;
    for (; place < 2 * reach && sorted[place + 1]! < coming; place++) sorted[place] = sorted[place + 1]!;
    for (; place > 0 && sorted[place - 1]! > coming; place--) sorted[place] = sorted[place - 1]!;
    sorted[place] = coming;
  }
  return medians;
}
