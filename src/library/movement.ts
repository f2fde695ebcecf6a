import {
  differenceAfterShift,
  estimateCameraShift,
  greyPyramid,
  type Pyramid,
  STILL_CAMERA,
} from '../vision/camera-shift.js';
import type { Plane, RgbPicture } from '../vision/picture.js';

/** The rates that read as 1 − 1/e, about 0.63. Differences are in full scale, and the camera's is in widths. */
const LIVELY_PER_S = { difference: 0.6, subjectDifference: 0.25, camera: 0.2 };
/** Between neighbouring frames, noise would outweigh a slow camera or a calm subject. */
const CAMERA_STEP_S = 0.095;
/** Undoing a shift by part of a pixel leaves about this share of what it explains, which is no action. */
const RESAMPLING_ERROR = 0.15;
/** A step of five bytes visits the three colours in turn. */
const SAMPLE_STEP = 5;

/** Each is 0..1. */
export interface Movement {
  /** All change since the picture before. */
  motion: number;
  /** The change that the camera's movement does not explain. */
  action: number;
  cameraMotion: number;
}

/** Measures the pictures of one shot, in order. */
export class MovementMeter {
  private last: { rgb: Uint8Array; timeS: number } | null = null;
  private anchor: Pyramid | null = null;
  private stepFromS = -Infinity;
  private split = { action: 0, cameraMotion: 0 };

  /** `coverage` is the share of the screen that is not bars. */
  add(picture: RgbPicture, timeS: number, coverage: number): Movement {
    const { last, anchor } = this;
    this.last = { rgb: picture.rgb, timeS };
    if (timeS - this.stepFromS >= CAMERA_STEP_S) {
      // Every other step is measured, which is plenty for a shot's mean.
      const pyramid = greyPyramid(picture);
      soften(pyramid[0]!);
      if (anchor) this.split = splitMovement(anchor, pyramid, timeS - this.stepFromS);
      this.anchor = anchor ? null : pyramid;
      this.stepFromS = timeS;
    }
    const perS = last ? (meanDifference(last.rgb, picture.rgb) * coverage) / (timeS - last.timeS) : 0;
    return { motion: level(perS, LIVELY_PER_S.difference), ...this.split };
  }
}

function splitMovement(before: Pyramid, after: Pyramid, elapsedS: number): Omit<Movement, 'motion'> {
  const { width, height } = after[0]!;
  const shift = estimateCameraShift(before, after);
  const whole = differenceAfterShift(before, after, STILL_CAMERA);
  const left = Math.min(whole, differenceAfterShift(before, after, shift));
  const unexplained = Math.max(0, left - RESAMPLING_ERROR * (whole - left));
  const travel = Math.hypot(shift.xPx, shift.yPx) / Math.max(width, height) + Math.abs(shift.zoom - 1) / 2;
  return {
    action: level(unexplained / elapsedS, LIVELY_PER_S.subjectDifference),
    cameraMotion: level(travel / elapsedS, LIVELY_PER_S.camera),
  };
}

/** Blurs in place, since detail of a pixel or two cannot be shifted faithfully. */
function soften({ width, values }: Plane): void {
  for (let row = 0; row < values.length; row += width) blurLine(values, row, 1, width);
  for (let column = 0; column < width; column++) blurLine(values, column, width, values.length / width);
}

function blurLine(values: Float32Array, at: number, step: number, length: number): void {
  let before = values[at]!;
  let here = values[(at += step)]!;
  for (let left = length - 2; left > 0; left--, at += step) {
    const after = values[at + step]!;
    values[at] = (before + 2 * here + after) / 4;
    before = here;
    here = after;
  }
}

function meanDifference(before: Uint8Array, after: Uint8Array): number {
  return sampledDifference(before, after) / Math.ceil(after.length / SAMPLE_STEP) / 255;
}

function sampledDifference(before: Uint8Array, after: Uint8Array): number {
  let total = 0;
  for (let at = 0; at < after.length; at += SAMPLE_STEP) {
    // Math.abs of a whole number is a branch, and noise makes that unpredictable.
    const difference = after[at]! - before[at]!;
    total += (difference ^ (difference >> 31)) - (difference >> 31);
  }
  return total;
}

function level(perS: number, livelyPerS: number): number {
  return 1 - Math.exp(-perS / livelyPerS);
}
