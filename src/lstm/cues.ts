import { type ForecastCues, HORIZON_STEPS } from '../interest/forecast.js';
import {
  ALIGNED,
  AUDIENCE,
  COMMON,
  holds,
  HORIZONS,
  LIGHT,
  LINEAR_PATTERNS,
  PER_MEAN,
} from './feature-layout.js';
import { STARTLE_FILTER } from './features-light.js';
import { PUPIL_AT } from './features-pupil.js';
import type { WindowSummary } from './features.js';

/** The value and the interval's ends come first. */
const FIRST_PATH_ROW = 3;

const asShare = (value: number): number => Math.round((1e4 * value) / PER_MEAN) / 1e4;

/**
 * What the correction for a viewer weighs: a few features, and what light and audience each added to the
 * linear paths in the model's `outputs`. They are rounded, as every forecast is logged.
 */
export function readCues(
  row: Float32Array,
  { mean, pattern }: WindowSummary,
  outputs: Float32Array,
): ForecastCues {
  const common = (at: number): number => row[COMMON.start + at]!;
  const path = (inputs: number, at: number): number => outputs[(FIRST_PATH_ROW + inputs) * HORIZONS + at]!;
  const added = (richer: number, poorer: number): number[] =>
    HORIZON_STEPS.map((_, at) => asShare(path(richer, at) - path(poorer, at)));
  const { latest, viewing, viewer } = PUPIL_AT;
  const halfSecond = (common(latest - 2) + common(latest - 3) + common(latest - 4)) / 3;
  const twoSeconds = (common(latest - 5) + common(latest - 6) + common(latest - 7)) / 3;
  const fiveSeconds = (common(latest - 8) + common(latest - 9)) / 2;
  const pupil = [
    common(latest) - halfSecond,
    halfSecond,
    twoSeconds,
    fiveSeconds,
    common(viewing),
    common(viewer),
  ];
  const cues: ForecastCues = { mean, pupil: pupil.map(asShare) };
  if (holds(pattern, LIGHT)) {
    cues.light = added(LIGHT, 0);
    // The pupil already shows its response so far, and about half of that lingers.
    const shown = common(COMMON.at.light + 2 * STARTLE_FILTER) / 2;
    const first = ALIGNED.start + ALIGNED.at.light + STARTLE_FILTER;
    cues.brightening = HORIZON_STEPS.map((_, at) => asShare(row[first + at * ALIGNED.width]! - shown));
  }
  if (holds(pattern, AUDIENCE)) cues.audience = added(pattern % LINEAR_PATTERNS, pattern & LIGHT);
  return cues;
}
