// Arithmetic on a forecast's steps: indices 0 to 99 are the window, and 100 to 149 are still to come.
import { COMING_STEPS, WINDOW_STEPS } from '../interest/forecast.js';

export const NOW = WINDOW_STEPS - 1;
export const SPAN_STEPS = WINDOW_STEPS + COMING_STEPS;

/** The window is read in blocks that shorten towards the present. These are their edges, oldest first. */
export const BLOCK_EDGES = [100, 70, 50, 30, 20, 15, 10, 7, 5, 3, 2, 1, 0].map((back) => WINDOW_STEPS - back);
export const BLOCKS = BLOCK_EDGES.length - 1;

/** Gaps hold the last earlier value, and an opening gap takes the first. False if nothing is known. */
export function holdGaps(
  values: ArrayLike<number | null>,
  held: Float64Array,
  coming: readonly number[] | null = null,
): boolean {
  let first = -1;
  let latest = NaN;
  for (let index = 0; index < held.length; index++) {
    const value = index < values.length ? values[index]! : (coming?.[index - values.length] ?? NaN);
    if (value !== null && !Number.isNaN(value)) {
      latest = value;
      if (first < 0) first = index;
    }
    held[index] = latest;
  }
  if (first > 0) held.fill(held[first]!, 0, first);
  return first >= 0;
}

/** `to` is exclusive. */
export function meanOf(series: Float64Array, from: number, to: number): number {
  let sum = 0;
  for (let index = from; index < to; index++) sum += series[index]!;
  return sum / (to - from);
}

export function blockMean(series: Float64Array, block: number): number {
  return meanOf(series, BLOCK_EDGES[block]!, BLOCK_EDGES[block + 1]!);
}

/** Takes the window's mean from the whole series, and returns that mean. */
export function centre(series: Float64Array): number {
  const mean = meanOf(series, 0, WINDOW_STEPS);
  for (let index = 0; index < series.length; index++) series[index]! -= mean;
  return mean;
}

/** A first-order lag that may follow rises and falls at different rates. */
export function follow(input: Float64Array, riseRate: number, fallRate: number, output: Float64Array): void {
  let level = input[0]!;
  for (let index = 0; index < input.length; index++) {
    const gap = input[index]! - level;
    level += gap * (gap > 0 ? riseRate : fallRate);
    output[index] = level;
  }
}
