// The path around the network: a ridge regression for each horizon, solved in closed form.
// The network learns only what this leaves, which is little, so it can be small.
import { LeastSquares } from '../math/ridge.js';
import type { Example } from './examples.js';
import { BLOCKS } from './series.js';
import { ALIGNED, AUDIENCE, COMMON, holds, HORIZONS, LINEAR_PATTERNS } from './feature-layout.js';

const LOW_PENALTY = 0.01;
const HIGH_PENALTY = 0.05;

/** An intercept, the common features, and the horizon's own aligned features. */
export const LINEAR_TERMS = 1 + COMMON.width + ALIGNED.width;
const TERM_NEEDS = [0, ...COMMON.needs, ...ALIGNED.needs];

/** For each horizon, the weight of each term. */
export type LinearFit = Float64Array[];

/** By the pattern that the examples had, then by horizon. */
export type LinearSums = LeastSquares[][];

export function sumExamples(examples: readonly Example[]): LinearSums {
  const sums = Array.from({ length: LINEAR_PATTERNS }, () =>
    Array.from({ length: HORIZONS }, () => new LeastSquares(LINEAR_TERMS)),
  );
  const values = new Float64Array(LINEAR_TERMS + 1).fill(1);
  for (const { row, targets, pattern, weight } of examples) {
    values.set(row.subarray(COMMON.start, ALIGNED.start), 1);
    targets.forEach((target, horizon) => {
      if (Number.isNaN(target)) return;
      const aligned = ALIGNED.start + horizon * ALIGNED.width;
      values.set(row.subarray(aligned, aligned + ALIGNED.width), 1 + COMMON.width);
      values[LINEAR_TERMS] = target;
      sums[pattern % LINEAR_PATTERNS]![horizon]!.add(values, weight);
    });
  }
  return sums;
}

/** A fit for each pattern, from all examples that had its inputs. Without any, it goes by fewer inputs. */
export function fitLinearPaths(
  parts: readonly LinearSums[],
  isUsed: (term: number) => boolean = () => true,
): LinearFit[] {
  const fits: LinearFit[] = [];
  for (let pattern = 0; pattern < LINEAR_PATTERNS; pattern++) {
    const usable = parts.flatMap((sums) => sums.filter((_, had) => holds(had, pattern)));
    const totals = Array.from({ length: HORIZONS }, (_, horizon) =>
      usable.reduce((total, sums) => total.include(sums[horizon]!), new LeastSquares(LINEAR_TERMS)),
    );
    const fewer = fits.findLast((fit, subset) => holds(pattern, subset) && (subset === 0 || fit !== fits[0]));
    fits.push(
      totals[0]!.weight === 0 && fewer
        ? fewer
        : totals.map((total) =>
            total.solve((term) =>
              isUsed(term) && holds(pattern, TERM_NEEDS[term]!) ? penaltyOf(term) : Infinity,
            ),
          ),
    );
  }
  return fits;
}

export function linearForecast(fit: LinearFit, row: Float32Array, horizon: number): number {
  const weights = fit[horizon]!;
  const aligned = ALIGNED.start + horizon * ALIGNED.width;
  let sum = weights[0]!;
  for (let term = 0; term < COMMON.width; term++) sum += weights[1 + term]! * row[COMMON.start + term]!;
  for (let term = 0; term < ALIGNED.width; term++)
    sum += weights[1 + COMMON.width + term]! * row[aligned + term]!;
  return sum;
}

/** Light and long-run levels also tell one clip from another, which is no use on a new clip. */
function penaltyOf(term: number): number {
  return term <= BLOCKS || TERM_NEEDS[term] === AUDIENCE ? LOW_PENALTY : HIGH_PENALTY;
}
