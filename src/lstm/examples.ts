import { HORIZON_STEPS, WINDOW_STEPS } from '../interest/forecast.js';
import { COMMON, HORIZONS, PER_MEAN, ROW_WIDTH } from './feature-layout.js';
import { PUPIL_AT } from './features-pupil.js';
import { writeFeatures } from './features.js';
import type { ContextAt } from './recorded-context.js';
import { byViewer, type Viewing, visitSteps } from './viewing.js';

/** One window with what followed it. */
export interface Example {
  viewer: string;
  row: Float32Array;
  pattern: number;
  /** The window's mean pupil. */
  mean: number;
  /** Lower for a restless pupil, whose large errors would otherwise drown what the rest can teach. */
  weight: number;
  /** In the features' scale. NaN is missing. */
  targets: Float32Array;
}

/** `keptShare` thins the windows evenly, for data too large to hold. */
export function makeExamples(
  viewings: readonly Viewing[],
  contextOf: (viewing: Viewing) => ContextAt,
  keptShare: number,
): Example[] {
  const examples: Example[] = [];
  let contextAt!: ContextAt;
  let owed = 0;
  for (const own of byViewer(viewings)) {
    for (const { viewing, index, request } of visitSteps(own)) {
      if (index === 0) contextAt = contextOf(viewing);
      // In a viewing's first seconds the eye is still adapting to the screen, which is no rule to learn.
      if (!request || index < WINDOW_STEPS - 1 || (owed += keptShare) < 1) continue;
      owed--;
      const numbers = new Float32Array(ROW_WIDTH + HORIZONS);
      const [row, targets] = [numbers.subarray(0, ROW_WIDTH), numbers.subarray(ROW_WIDTH)];
      const { mean, pattern } = writeFeatures(request, contextAt(index), row);
      HORIZON_STEPS.forEach((ahead, horizon) => {
        targets[horizon] = PER_MEAN * ((viewing.pupil[index + ahead] ?? NaN) / mean - 1);
      });
      if (targets.every(Number.isNaN)) continue;
      const weight = 1 / (0.2 + row[COMMON.start + PUPIL_AT.slowChange]!);
      examples.push({ viewer: viewing.viewer, row, pattern, mean, weight, targets });
    }
  }
  return examples;
}
