import type { PupilUnit } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';

/** A forecast reads this many steps, and looks this many ahead. */
export const WINDOW_STEPS = 10 * STEPS_PER_S;
export const COMING_STEPS = 5 * STEPS_PER_S;
/** Steps between one forecast and the next, and between one horizon and the next. */
export const FORECAST_EVERY_STEPS = STEPS_PER_S / 2;
export const HORIZON_STEPS = Array.from(
  { length: COMING_STEPS / FORECAST_EVERY_STEPS },
  (_, index) => (index + 1) * FORECAST_EVERY_STEPS,
);
export const HORIZONS_S = HORIZON_STEPS.map((steps) => steps / STEPS_PER_S);
/** The share of outcomes that should fall between `low` and `high`. */
export const INTERVAL_SHARE = 0.8;

/** The pupil's next 5 s, in `unit`. The arrays run along `horizonsS`. */
export interface Forecast {
  originS: number;
  unit: PupilUnit;
  horizonsS: number[];
  pupil: number[];
  /** The 80% interval. */
  low: number[];
  high: number[];
  /** Present until the forecast has been corrected for its viewer. */
  cues?: ForecastCues;
}

/** What the correction for a viewer may weigh. All but `mean` are in shares of `mean`. */
export interface ForecastCues {
  /** The mean pupil of the last 10 s. */
  mean: number;
  /** How the latest, recent and long-run pupil stand against the mean. */
  pupil: number[];
  /** For each horizon, the part of the forecast that is due to light. Absent when light is unknown. */
  light?: number[];
  /** For each horizon, how sharply the light will just have risen, which some pupils overshoot. */
  brightening?: number[];
  /** For each horizon, the part due to other viewers' responses. Never present in a live forecast. */
  audience?: number[];
}

/** The number of the step that ends at this time. */
export function stepNumber(timeS: number): number {
  return Math.round(timeS * STEPS_PER_S);
}
