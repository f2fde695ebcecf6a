import { type ForecastCues, HORIZON_STEPS } from '../interest/forecast.js';
import { ALIGNED, AUDIENCE, COMMON, holds, LIGHT, PER_MEAN } from './feature-layout.js';
import { REFLEX_FILTER } from './features-light.js';
import { PUPIL_AT } from './features-pupil.js';
import type { WindowSummary } from './features.js';

/** Roughly the share by which a pupil shrinks when the light rises e-fold. */
const TYPICAL_LIGHT_SLOPE = -0.1;

/** The few features that the correction for a viewer weighs. They are rounded, as every forecast is logged. */
export function readCues(row: Float32Array, { mean, pattern }: WindowSummary): ForecastCues {
  const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;
  const common = (at: number): number => row[COMMON.start + at]!;
  const share = (at: number): number => common(at) / PER_MEAN;
  const alongHorizons = (at: number, scale: number, now: number): number[] =>
    HORIZON_STEPS.map((_, horizon) => {
      // The pupil already shows the response so far, and that knowledge fades with the horizon.
      const shown = now * Math.exp(-(horizon + 1) / 4);
      return rounded(scale * (row[ALIGNED.start + horizon * ALIGNED.width + at]! - shown));
    });
  const { latest, viewing, viewer } = PUPIL_AT;
  const halfSecond = (share(latest - 2) + share(latest - 3) + share(latest - 4)) / 3;
  const twoSeconds = (share(latest - 5) + share(latest - 6) + share(latest - 7)) / 3;
  const fiveSeconds = (share(latest - 8) + share(latest - 9)) / 2;
  const pupil = [
    share(latest) - halfSecond,
    halfSecond,
    twoSeconds,
    fiveSeconds,
    share(viewing),
    share(viewer),
  ];
  const cues: ForecastCues = { mean, pupil: pupil.map(rounded) };
  if (holds(pattern, LIGHT)) {
    const now = common(COMMON.at.light + REFLEX_FILTER);
    cues.light = alongHorizons(ALIGNED.at.light + REFLEX_FILTER, TYPICAL_LIGHT_SLOPE, now);
  }
  if (holds(pattern, AUDIENCE)) {
    cues.audience = alongHorizons(ALIGNED.at.audience, 1 / PER_MEAN, common(COMMON.at.audience + 3));
  }
  return cues;
}
