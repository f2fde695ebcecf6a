import { HORIZON_STEPS } from '../interest/forecast.js';
import { type AudienceTrace, audienceAround } from './audience.js';
import { PUPIL_AT } from './features-pupil.js';
import { COMMON, HORIZONS, PER_MEAN, ROW_WIDTH } from './feature-layout.js';
import { writeFeatures } from './features.js';
import { byViewer, type Viewing, visitSteps } from './viewing.js';

/** One window with what followed it. */
export interface Example {
  viewing: Viewing;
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
  audienceOf: (viewing: Viewing) => AudienceTrace | null,
  keptShare = 1,
): Example[] {
  const examples: Example[] = [];
  let trace: AudienceTrace | null = null;
  let owed = 0;
  for (const own of byViewer(viewings)) {
    for (const { viewing, index, request } of visitSteps(own)) {
      if (index === 0) trace = audienceOf(viewing);
      if (!request || index + HORIZON_STEPS[0]! >= viewing.pupil.length || (owed += keptShare) < 1) continue;
      owed--;
      if (index < Number(process.env.FROM ?? 99)) continue;
      const numbers = new Float32Array(ROW_WIDTH + HORIZONS);
      const [row, targets] = [numbers.subarray(0, ROW_WIDTH), numbers.subarray(ROW_WIDTH)];
      const { mean, pattern } = writeFeatures(request, audienceAround(trace, index), row);
      HORIZON_STEPS.forEach((ahead, horizon) => {
        targets[horizon] = PER_MEAN * ((viewing.pupil[index + ahead] ?? NaN) / mean - 1);
      });
      const weight = (0.2 + row[COMMON.start + PUPIL_AT.unrest + 3]!) ** -Number(process.env.WP ?? 1);
      if (!targets.every(Number.isNaN)) examples.push({ viewing, row, pattern, mean, weight, targets });
    }
  }
  return examples;
}
