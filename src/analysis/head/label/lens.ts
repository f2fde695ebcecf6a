import type { Point } from '../../../gaze/sample.js';
import type { Size } from '../../../vision/picture.js';
import { DEGREE, type Vector } from './rotation.js';

export interface Lens {
  /** The picture's width over its height. */
  aspect: number;
  /** The unit direction (right, down, forward) seen at a point of the picture, 0..1 from the top left. */
  ray(x: number, y: number): Vector;
  /** If not, how much it bends straight lines is learnt from the footage. */
  isCalibrated: boolean;
}

/** For each projection, the distance from the centre, in focal lengths, of an angle off the axis, and back. */
const PROJECTIONS = {
  pinhole: { radiusOf: Math.tan, angleOf: Math.atan, widestDeg: 170 },
  wide: {
    radiusOf: (angle: number) => 2 * Math.tan(angle / 2),
    angleOf: (radius: number) => 2 * Math.atan(radius / 2),
    widestDeg: 220,
  },
  fisheye: { radiusOf: (angle: number) => angle, angleOf: (radius: number) => radius, widestDeg: 220 },
};
const NARROWEST_DEG = 5;
const LEAST_SHARE = 1e-3;

/** Nothing says what the lens is, or no such lens exists. The caller must say. */
export class UnknownLens extends RangeError {}

/** `auto` is a pinhole at the centre, whose bending towards the edges is learnt. */
export type LensKind = 'auto' | keyof typeof PROJECTIONS;

/** `fovDeg` spans the picture's width as it is shown. */
export function lensFromFov(fovDeg: number, { width, height }: Size, kind: LensKind = 'auto'): Lens {
  const { radiusOf, angleOf, widestDeg } = PROJECTIONS[kind === 'auto' ? 'pinhole' : kind];
  if (!(fovDeg >= NARROWEST_DEG && fovDeg <= widestDeg)) {
    throw new UnknownLens(
      `The field of view must be from ${NARROWEST_DEG} to ${widestDeg} degrees for the ${kind} lens, and is ${fovDeg}.`,
    );
  }
  const aspect = width / height;
  const span = 2 * radiusOf((fovDeg * DEGREE) / 2);
  return {
    aspect,
    isCalibrated: kind !== 'auto',
    ray: (x, y) => rayAt((x - 0.5) * span, ((y - 0.5) * span) / aspect, angleOf),
  };
}

/** A calibration in OpenCV's terms, which are also Pupil's. */
export interface Intrinsics extends Size {
  model: 'radial' | 'fisheye';
  focalPx: [number, number];
  centrePx: [number, number];
  /** Radial: k1, k2, p1, p2, k3, k4, k5, k6. Fisheye: k1 to k4. Those left out are 0. */
  distortion: number[];
}

const INVERSION_STEPS = 20;

export function lensFromIntrinsics({
  width,
  height,
  model,
  focalPx,
  centrePx,
  distortion,
}: Intrinsics): Lens {
  const undistort = model === 'radial' ? radialRays(distortion) : fisheyeRays(distortion);
  return {
    aspect: width / height,
    isCalibrated: true,
    // OpenCV counts from the middle of the first pixel.
    ray: (x, y) =>
      undistort((x * width - 0.5 - centrePx[0]) / focalPx[0], (y * height - 0.5 - centrePx[1]) / focalPx[1]),
  };
}

/**
 * A point's angle off the axis, in radians, laid out flat. A lens says nothing past the picture's edge, and a
 * calibration may fail before it, so there the angle grows evenly.
 */
export function offAxis(lens: Lens, { x, y }: Point): Point {
  const reach = 2 * Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5));
  for (let share = Math.min(1 / reach, 1); share > LEAST_SHARE; share *= 0.95) {
    const angle = offAxisOfRay(lens.ray(0.5 + (x - 0.5) * share, 0.5 + (y - 0.5) * share));
    if (Number.isFinite(angle.x)) return { x: angle.x / share, y: angle.y / share };
  }
  return { x: NaN, y: NaN };
}

export function offAxisOfRay([right, down, forward]: Vector): Point {
  const aside = Math.hypot(right, down) || Number.EPSILON;
  const angle = Math.atan2(aside, forward);
  return { x: (right * angle) / aside, y: (down * angle) / aside };
}

/** In degrees, through the middle of the picture. */
export function fieldOfView(lens: Lens): { horizontal: number; vertical: number } {
  const offAxisDeg = (x: number, y: number): number => {
    const angle = offAxis(lens, { x, y });
    return Math.hypot(angle.x, angle.y) / DEGREE;
  };
  return {
    horizontal: offAxisDeg(0, 0.5) + offAxisDeg(1, 0.5),
    vertical: offAxisDeg(0.5, 0) + offAxisDeg(0.5, 1),
  };
}

type Undistort = (x: number, y: number) => Vector;

function rayAt(x: number, y: number, angleOf: (radius: number) => number): Vector {
  const radius = Math.sqrt(x * x + y * y) || Number.EPSILON;
  const angle = angleOf(radius);
  const across = Math.sin(angle) / radius;
  return [x * across, y * across, Math.cos(angle)];
}

function fisheyeRays([k1 = 0, k2 = 0, k3 = 0, k4 = 0]: number[]): Undistort {
  const angleOf = inverseOf((angle) => {
    const square = angle * angle;
    return angle * (1 + square * (k1 + square * (k2 + square * (k3 + square * k4))));
  }, Math.PI);
  return (x, y) => rayAt(x, y, angleOf);
}

function radialRays([k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0]: number[]): Undistort {
  const angleOf = inverseOf((angle) => {
    const square = Math.tan(angle) ** 2;
    const above = 1 + square * (k1 + square * (k2 + square * k3));
    return (Math.tan(angle) * above) / (1 + square * (k4 + square * (k5 + square * k6)));
  }, 85 * DEGREE);
  return (seenX, seenY) => {
    // The tangential part is so small that the radial part alone says well enough where to work it out.
    const rough = rayAt(seenX, seenY, angleOf);
    const [x, y] = [rough[0] / rough[2], rough[1] / rough[2]];
    const square = x * x + y * y;
    return rayAt(
      seenX - 2 * p1 * x * y - p2 * (square + 2 * x * x),
      seenY - 2 * p2 * x * y - p1 * (square + 2 * y * y),
      angleOf,
    );
  };
}

/**
 * A fitted polynomial may fold back before the picture's corners, as Pupil's own default does.
 * Past the fold there is no answer, which is NaN.
 */
function inverseOf(radiusOf: (angle: number) => number, widest: number): (radius: number) => number {
  let fold = 0;
  while (fold < widest && radiusOf(fold + DEGREE) > radiusOf(fold)) fold += DEGREE;
  return (radius) => {
    if (radius > radiusOf(fold)) return NaN;
    let [low, high] = [0, fold];
    for (let step = 0; step < INVERSION_STEPS; step++) {
      const middle = (low + high) / 2;
      if (radiusOf(middle) < radius) low = middle;
      else high = middle;
    }
    return (low + high) / 2;
  };
}
