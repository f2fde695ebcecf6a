// What a field of view does not say about a camera, and footage does.
import { clamp } from '../../../math/scalar.js';
import { DEGREE, unitOf, type Vector } from './rotation.js';

export interface Optics {
  /** Barrel distortion in the division model: 0 for a pinhole, 1/4 for a stereographic lens, near 1/3 for a fisheye. */
  bend: number;
  /** How much later the bottom row is exposed than the top one (a rolling shutter). */
  readoutS: number;
}

/** A point as one frame showed it. */
export interface View {
  /** By the lens as it was given. */
  ray: Vector;
  /** From -0.5 at the top of the picture to 0.5 at the bottom. */
  row: number;
}

/** A direction at the moment when the middle row was exposed, and how it changes with each of the optics. */
export interface CorrectedRay {
  ray: Vector;
  perBend: Vector;
  perReadoutS: Vector;
}

/** `spin` is the camera's angular velocity about its own axes, in radians a second. */
export function correct(
  { ray: given, row }: View,
  spin: Vector,
  { bend, readoutS }: Optics,
  mayBend: boolean,
): CorrectedRay {
  // In plain numbers, since this runs twice for each point of each frame and vectors would be garbage.
  const spread = mayBend ? spreadOf(given) : 0;
  const forward = given[2] - bend * spread;
  const shrink = 1 / Math.sqrt(given[0] ** 2 + given[1] ** 2 + forward ** 2);
  const x = given[0] * shrink;
  const y = given[1] * shrink;
  const z = forward * shrink;
  const pull = spread * shrink;
  const perReadoutS: Vector = [
    (spin[1] * z - spin[2] * y) * row,
    (spin[2] * x - spin[0] * z) * row,
    (spin[0] * y - spin[1] * x) * row,
  ];
  return {
    ray: unitOf(x + perReadoutS[0] * readoutS, y + perReadoutS[1] * readoutS, z + perReadoutS[2] * readoutS),
    perBend: [x * z * pull, y * z * pull, (z * z - 1) * pull],
    perReadoutS,
  };
}

/** The ray after a small change to the optics that it was corrected with. */
export function recorrected({ ray, perBend, perReadoutS }: CorrectedRay, change: Optics): Vector {
  return unitOf(
    ray[0] + perBend[0] * change.bend + perReadoutS[0] * change.readoutS,
    ray[1] + perBend[1] * change.bend + perReadoutS[1] * change.readoutS,
    ray[2] + perBend[2] * change.bend + perReadoutS[2] * change.readoutS,
  );
}

export function unbent(ray: Vector, bend: number): Vector {
  return [ray[0], ray[1], ray[2] - bend * spreadOf(ray)];
}

function spreadOf(ray: Vector): number {
  return (ray[0] * ray[0] + ray[1] * ray[1]) / ray[2];
}

/** A belief about the optics: the best values, and the inverse of each one's variance. */
export interface OpticsBelief {
  mean: Optics;
  precision: Optics;
}

export const OPTICS_RANGE = { bend: [-0.03, 0.45], readoutS: [-0.04, 0.04] } as const;

/** Narrow lenses are nearly pinholes, wide ones may well not be, and rows are read out within one frame. */
export function usualOptics(fovDeg: number): OpticsBelief {
  const bendDeviation = clamp(0.15 * Math.tan((Math.min(fovDeg, 120) * DEGREE) / 2) ** 4, 0.01, 0.2);
  return {
    mean: { bend: 0, readoutS: 0 },
    precision: { bend: 1 / bendDeviation ** 2, readoutS: 1 / 0.015 ** 2 },
  };
}
