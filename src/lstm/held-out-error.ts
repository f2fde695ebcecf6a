import { HORIZONS_S } from '../interest/forecast.js';
import type { HeldOutError } from './card.js';
import type { Example } from './examples.js';
import { COMMON, PER_MEAN } from './feature-layout.js';
import { PUPIL_AT } from './features-pupil.js';
import { fitLinearPaths, linearForecast, type LinearSums } from './linear-path.js';
import { BLOCKS } from './series.js';

export interface ScoredFold {
  examples: readonly Example[];
  /** The model's, for each example. */
  errors: readonly Float32Array[];
  /** Of the other folds. */
  trainingSums: readonly LinearSums[];
}

/** The model beside the baselines. Ridge here is an autoregression on the 12 blocks of pupil alone. */
export function heldOutError(folds: readonly ScoredFold[], inMm: boolean): HeldOutError {
  const squares = Array.from({ length: 4 }, () => HORIZONS_S.map(() => 0));
  const counts = HORIZONS_S.map(() => 0);
  for (const { examples, errors, trainingSums } of folds) {
    const ridge = fitLinearPaths(trainingSums, (term) => term <= BLOCKS)[0]!;
    examples.forEach(({ row, targets, mean }, index) =>
      targets.forEach((target, horizon) => {
        if (Number.isNaN(target)) return;
        const baselines = [linearForecast(ridge, row, horizon), row[COMMON.start + PUPIL_AT.latest]!, 0];
        [errors[index]![horizon]!, ...baselines.map((forecast) => target - forecast)].forEach(
          (error, method) => (squares[method]![horizon]! += ((error * (inMm ? mean : 100)) / PER_MEAN) ** 2),
        );
        counts[horizon]!++;
      }),
    );
  }
  const rmse = (method: number): number[] =>
    squares[method]!.map((sum, horizon) => Number(Math.sqrt(sum / counts[horizon]!).toPrecision(4)));
  return {
    unit: inMm ? 'mm' : '% of the mean pupil',
    horizonsS: HORIZONS_S,
    model: rmse(0),
    ridge: rmse(1),
    persistence: rmse(2),
    runningMean: rmse(3),
  };
}
