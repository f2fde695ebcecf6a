import type { Point } from './sample.js';
import type { MOVEMENTS } from './trace.js';

export const STEPS_PER_S = 10;

/** The share of the gap that a first-order lag closes in one step. */
export function lagRate(timeConstantS: number): number {
  return 1 - Math.exp(-1 / (timeConstantS * STEPS_PER_S));
}

export type Movement = (typeof MOVEMENTS)[number];

export interface Fixation extends Point {
  startS: number;
  durationS: number;
}

/** The cleaned eyes over the tenth of a second that ends at `timeS`. Null is unknown. */
export interface EyeStep {
  /** A whole number of tenths. */
  timeS: number;
  /** Both eyes merged, in the stream's unit. */
  pupil: number | null;
  /** The same before cleaning, for display. */
  rawPupil: number | null;
  /** The share of this step that was measured well, 0..1. */
  pupilQuality: number;
  gaze: Point | null;
  gazeQuality: number;
  /** Smooth gaze velocity without saccades, in widths and heights per second. */
  velocityPerS: Point | null;
  /** What took most of the step. */
  movement: Movement;
  /** True once per blink, when it is known to be a blink and not lost tracking. */
  blinked: boolean;
  /** A fixation that ended in this step. */
  endedFixation: Fixation | null;
}

/** The share of recent seconds that was measured well, 0..1. Null for what never came. */
export interface SignalQuality {
  rightEye: number | null;
  leftEye: number | null;
  pupil: number | null;
  gaze: number | null;
}
