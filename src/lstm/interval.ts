// How far a forecast tends to miss follows from how restless the pupil is, and how much the light will move.
import { quantile } from 'simple-statistics';
import { INTERVAL_SHARE } from '../interest/forecast.js';
import { LeastSquares } from '../math/ridge.js';
import type { Example } from './examples.js';
import { ALIGNED, COMMON, HORIZONS } from './feature-layout.js';
import { LIGHT_UNREST } from './features-light.js';
import { PUPIL_AT, UNREST_FEATURES } from './features-pupil.js';
import { LINEAR_TERMS, type LinearFit, linearForecast } from './linear-path.js';

/** In the features' scale: 0.3% of the pupil. */
export const MIN_SPREAD = 0.03;
const PENALTY = 0.002;

export interface IntervalFit {
  /** Gives the expected size of the error. */
  spread: LinearFit;
  /** For each horizon, the interval's ends in spreads from the forecast. */
  low: number[];
  high: number[];
}

/** `errors` must come from examples that were not trained on. */
export function fitInterval(examples: readonly Example[], errors: readonly Float32Array[]): IntervalFit {
  const common = Array.from({ length: UNREST_FEATURES }, (_, index) => PUPIL_AT.unrest + index);
  const aligned = ALIGNED.at.light + LIGHT_UNREST;
  const terms = [0, ...common.map((feature) => 1 + feature), 1 + COMMON.width + aligned];
  const fit: IntervalFit = { spread: [], low: [], high: [] };
  for (let horizon = 0; horizon < HORIZONS; horizon++) {
    const known = [...examples.keys()].filter((index) => !Number.isNaN(errors[index]![horizon]));
    const features = [
      ...common.map((at) => COMMON.start + at),
      ALIGNED.start + horizon * ALIGNED.width + aligned,
    ];
    const sums = new LeastSquares(terms.length);
    const values = new Float64Array(terms.length + 1).fill(1);
    for (const index of known) {
      features.forEach((feature, term) => (values[term + 1] = examples[index]!.row[feature]!));
      values[terms.length] = Math.abs(errors[index]![horizon]!);
      sums.add(values, examples[index]!.weight);
    }
    const weights = new Float64Array(LINEAR_TERMS);
    sums.solve(() => PENALTY).forEach((weight, term) => (weights[terms[term]!] = Math.max(0, weight)));
    fit.spread.push(weights);
    const scaled = known.map(
      (index) =>
        errors[index]![horizon]! /
        Math.max(MIN_SPREAD, linearForecast(fit.spread, examples[index]!.row, horizon)),
    );
    const [low, high] = quantile(scaled, [(1 - INTERVAL_SHARE) / 2, (1 + INTERVAL_SHARE) / 2]);
    fit.low.push(Math.min(0, low!));
    fit.high.push(Math.max(0, high!));
  }
  return fit;
}
