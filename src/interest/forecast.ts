import type { PupilUnit } from '../gaze/sample.js';

/** The pupil's next 5 s, in `unit`. The arrays run along `horizonsS`. */
export interface Forecast {
  originS: number;
  unit: PupilUnit;
  horizonsS: number[];
  pupil: number[];
  /** The 80% interval. */
  low: number[];
  high: number[];
}
