import { mean, sum } from 'simple-statistics';
import { type Interval, studentQuantile } from '../math/interval.js';

/** A mean over viewers. Its interval is null while there are too few. */
export interface GroupEstimate extends Interval {
  viewers: number;
  standardError: number;
  freedom: number;
}

/**
 * The mean of one value per viewer. With `places`, it is read off a line through them at place 0,
 * which takes out the effect of order even when the orders are not in balance.
 */
export function estimateMean(values: number[], places: number[] = [], leastSd = 0): GroupEstimate {
  const count = values.length;
  const [centre, place] = [mean(values), places.length > 0 ? mean(places) : 0];
  const offsets = values.map((_, index) => (places[index] ?? 0) - place);
  const spread = sum(offsets.map((offset) => offset ** 2));
  const slope =
    spread > 0 ? sum(values.map((value, index) => (value - centre) * offsets[index]!)) / spread : 0;
  const freedom = count - (spread > 0 ? 2 : 1);
  const squares = sum(values.map((value, index) => (value - centre - slope * offsets[index]!) ** 2));
  const variance = Math.max(squares / Math.max(1, freedom), leastSd ** 2);
  const leverage = 1 / count + (spread > 0 ? place ** 2 / spread : 0);
  return withInterval(centre - slope * place, Math.sqrt(variance * leverage), freedom, count);
}

/** Welch's difference between separate viewers. */
export function estimateGap(first: GroupEstimate, second: GroupEstimate): GroupEstimate {
  const [a, b] = [first.standardError ** 2, second.standardError ** 2];
  const fewest = Math.min(first.freedom, second.freedom);
  const welch = (a + b) ** 2 / (a ** 2 / first.freedom + b ** 2 / second.freedom);
  const freedom = fewest < 1 || a + b === 0 ? fewest : Math.floor(welch + 1e-9);
  return withInterval(first.mean - second.mean, Math.sqrt(a + b), freedom, first.viewers + second.viewers);
}

/** Null if there are no known values. */
export function estimateKnown(values: (number | null | undefined)[]): GroupEstimate | null {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? estimateMean(known) : null;
}

function withInterval(
  centre: number,
  standardError: number,
  freedom: number,
  viewers: number,
): GroupEstimate {
  const margin = freedom >= 1 ? studentQuantile(freedom) * standardError : null;
  const [low, high] = margin === null ? [null, null] : [centre - margin, centre + margin];
  return { mean: centre, low, high, viewers, standardError, freedom };
}
