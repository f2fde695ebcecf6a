import {
  type CameraShift,
  differenceAfterShift,
  estimateCameraShift,
  type Pyramid,
  STILL_CAMERA,
} from '../vision/camera-shift.js';

/** The rates that read as 1 − 1/e, about 0.63. Differences are in full scale, and the camera in widths. */
const LIVELY_PER_S = { difference: 0.6, subjectDifference: 0.4, camera: 0.2 };

/** Each is 0..1. */
export interface Movement {
  /** All change in the picture. */
  motion: number;
  /** The change that the camera's movement does not explain. */
  action: number;
  cameraMotion: number;
  shift: CameraShift;
}

export const NO_MOVEMENT: Movement = { motion: 0, action: 0, cameraMotion: 0, shift: STILL_CAMERA };

/** `coverage` is the share of the screen that is not bars. */
export function measureMovement(
  before: Pyramid,
  after: Pyramid,
  elapsedS: number,
  coverage: number,
): Movement {
  const { width, height } = after[0]!;
  const shift = estimateCameraShift(before, after);
  const difference = differenceAfterShift(before, after, STILL_CAMERA);
  const unexplained = Math.min(difference, differenceAfterShift(before, after, shift));
  const travel = Math.hypot(shift.xPx, shift.yPx) / Math.max(width, height) + Math.abs(shift.zoom - 1) / 2;
  const level = (amount: number, livelyPerS: number): number => 1 - Math.exp(-amount / elapsedS / livelyPerS);
  return {
    motion: level(difference * coverage, LIVELY_PER_S.difference),
    action: level(unexplained, LIVELY_PER_S.subjectDifference),
    cameraMotion: level(travel, LIVELY_PER_S.camera),
    shift,
  };
}
