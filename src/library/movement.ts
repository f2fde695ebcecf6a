import {
  differenceAfterShift,
  estimateCameraShift,
  greyPyramid,
  type Pyramid,
  STILL_CAMERA,
} from '../vision/camera-shift.js';
import type { RgbPicture } from '../vision/picture.js';

/** The rates that read as 1 − 1/e, about 0.63. Differences are in full scale, and the camera's is in widths. */
const LIVELY_PER_S = { difference: 0.6, subjectDifference: 0.25, camera: 0.2 };
/** Between neighbouring frames, noise would outweigh a slow camera or a calm subject. */
const CAMERA_STEP_S = 0.095;
/** Undoing a shift by part of a pixel leaves about this share of what it explains, which is no action. */
const RESAMPLING_ERROR = 0.15;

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
      const pyramid = softened(greyPyramid(picture));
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

/** Blurs the finest level in place, since detail of a pixel or two cannot be shifted faithfully. */
function softened(pyramid: Pyramid): Pyramid {
  const { width, values } = pyramid[0]!;
  for (const step of [1, width]) {
    const sharp = values.slice();
    for (let at = step; at < values.length - step; at++) {
      values[at] = (sharp[at - step]! + 2 * sharp[at]! + sharp[at + step]!) / 4;
    }
  }
  return pyramid;
}

function meanDifference(before: Uint8Array, after: Uint8Array): number {
  let total = 0;
  // A step of five visits the three colours in turn.
  for (let at = 0; at < after.length; at += 5) total += Math.abs(after[at]! - before[at]!);
  return total / Math.ceil(after.length / 5) / 255;
}

function level(perS: number, livelyPerS: number): number {
  return 1 - Math.exp(-perS / livelyPerS);
}
