import type { ForecastRequest } from '../interest/forecast-window.js';
import { HORIZON_STEPS } from '../interest/forecast.js';
import { clamp } from '../math/scalar.js';
import { ALIGNED, AUDIENCE, COMMON, GAZE, LIGHT, PER_MEAN, SEQUENCE } from './feature-layout.js';
import { writeFixationFeatures } from './features-fixation.js';
import { writeLightFeatures } from './features-light.js';
import { writePupilFeatures } from './features-pupil.js';
import { blockMean, BLOCKS, centre, holdGaps, meanOf, NOW, SPAN_STEPS } from './series.js';

/** Keeps an artefact, or light far outside the training data, from throwing the forecast. */
const MAX_FEATURE = 8;

export interface WindowSummary {
  /** The window's mean pupil. */
  mean: number;
  /** Which of light, audience and gaze were present. */
  pattern: number;
}

/** Fills a zeroed row. `audience` is from `audienceAround`. */
export function writeFeatures(
  request: ForecastRequest,
  audience: Float32Array | null,
  row: Float32Array,
): WindowSummary {
  const mean = writePupilFeatures(request, row);
  const pattern =
    (writeLightFeatures(request, row) ? LIGHT : 0) +
    (audience && writeAudienceFeatures(audience, row) ? AUDIENCE : 0) +
    (writeFixationFeatures(request, row) ? GAZE : 0);
  for (let index = 0; index < row.length; index++) row[index] = clamp(row[index]!, -MAX_FEATURE, MAX_FEATURE);
  return { mean, pattern };
}

const others = new Float64Array(SPAN_STEPS);

function writeAudienceFeatures(audience: Float32Array, row: Float32Array): boolean {
  if (!holdGaps(audience, others)) return false;
  const level = centre(others);
  const over = (from: number, to: number): number =>
    PER_MEAN * meanOf(others, from + 1, Math.min(SPAN_STEPS, to + 1));
  for (let block = 0; block < BLOCKS; block++) {
    row[block * SEQUENCE.width + SEQUENCE.at.audience] = PER_MEAN * blockMean(others, block);
  }
  const past = [0, 1, 3, 7, 15, 30, 50];
  const recent = past.slice(1).map((back, index) => over(NOW - back, NOW - past[index]!));
  row.set([1, PER_MEAN * level, ...recent], COMMON.start + COMMON.at.audience);
  HORIZON_STEPS.forEach((ahead, horizon) => {
    const at = NOW + ahead;
    row.set(
      [over(at - 2, at + 1), over(at - 5, at + 4), over(at - 15, at - 5), over(at - 1, at + 15)],
      ALIGNED.start + horizon * ALIGNED.width + ALIGNED.at.audience,
    );
  });
  return true;
}
