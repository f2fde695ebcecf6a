// A constant-velocity Kalman filter for a box. Noise scales with the box, so one set of settings
// serves pixels or fractions of a picture, and near objects as well as far ones.
import type { Box } from '../fvid/footage.js';

export interface BoxNoise {
  /** The error of a detected centre, as a share of the box's size. */
  centre: number;
  /** The error of a detected width, as a share of it. */
  width: number;
  height: number;
  /** The speed of an object seen for the first time, in box sizes a second. */
  speedPerS: number;
  /** How much that speed changes in a second. */
  speedChangePerS: number;
  /** How fast the logarithm of its width or height grows at first, as it comes nearer. */
  growthPerS: number;
  growthChangePerS: number;
}

/** A box on the filter's four axes: x, y, log width and log height. */
export type Coordinates = readonly number[];

/** Each quantity below for the four axes, then the box's size. One flat list is several times cheaper than objects. */
export type BoxState = number[];

const AXES = 4;
const VALUE = 0;
const RATE = 4;
const VALUE_VARIANCE = 8;
const COVARIANCE = 12;
const RATE_VARIANCE = 16;
const SIZE = 20;
const BLANK: BoxState = Array.from({ length: SIZE + 1 }, () => NaN);
const scratch = BLANK.slice();

/** Student's degrees of freedom. Half-hidden objects give a few boxes that are far out. */
const TAIL = 15;

export function coordinatesOf({ x, y, width, height }: Box): Coordinates {
  return [x, y, Math.log(width), Math.log(height)];
}

export function boxOf(state: BoxState): Box {
  return { x: state[0]!, y: state[1]!, width: Math.exp(state[2]!), height: Math.exp(state[3]!) };
}

function updateSize(state: BoxState): BoxState {
  state[SIZE] = Math.exp((state[2]! + state[3]!) / 2);
  return state;
}

function measurementVariance(axis: number, size: number, noise: BoxNoise): number {
  const deviation = axis < 2 ? noise.centre * size : axis === 2 ? noise.width : noise.height;
  return deviation * deviation;
}

export function startBox(seen: Coordinates, noise: BoxNoise): BoxState {
  const state = BLANK.slice();
  const size = (state[SIZE] = Math.exp((seen[2]! + seen[3]!) / 2));
  for (let axis = 0; axis < AXES; axis++) {
    state[VALUE + axis] = seen[axis]!;
    state[RATE + axis] = state[COVARIANCE + axis] = 0;
    state[VALUE_VARIANCE + axis] = measurementVariance(axis, size, noise);
    state[RATE_VARIANCE + axis] = (axis < 2 ? noise.speedPerS * size : noise.growthPerS) ** 2;
  }
  return state;
}

export function predictBox(state: BoxState, elapsedS: number, noise: BoxNoise): BoxState {
  const predicted = state.slice();
  for (let axis = 0; axis < AXES; axis++) predictAxis(state, axis, elapsedS, noise, predicted);
  return updateSize(predicted);
}

function predictAxis(state: BoxState, axis: number, elapsedS: number, noise: BoxNoise, into: BoxState): void {
  const unrest = axis < 2 ? noise.speedChangePerS * state[SIZE]! : noise.growthChangePerS;
  const change = unrest * unrest * elapsedS;
  const covariance = state[COVARIANCE + axis]!;
  const rateVariance = state[RATE_VARIANCE + axis]!;
  const carried = covariance + rateVariance * elapsedS;
  into[VALUE + axis] = state[VALUE + axis]! + state[RATE + axis]! * elapsedS;
  into[VALUE_VARIANCE + axis] =
    state[VALUE_VARIANCE + axis]! + (covariance + carried + (change * elapsedS) / 3) * elapsedS;
  into[COVARIANCE + axis] = carried + (change * elapsedS) / 2;
  into[RATE_VARIANCE + axis] = rateVariance + change;
}

/** Changes a prediction in place, and returns it. */
export function correctBox(state: BoxState, seen: Coordinates, noise: BoxNoise): BoxState {
  for (let axis = 0; axis < AXES; axis++) {
    const valueVariance = state[VALUE_VARIANCE + axis]!;
    const covariance = state[COVARIANCE + axis]!;
    const error = seen[axis]! - state[VALUE + axis]!;
    const measured = measurementVariance(axis, state[SIZE]!, noise);
    const surprise = (error * error) / (valueVariance + measured);
    const variance = valueVariance + (surprise > 1 ? (measured * (TAIL + surprise)) / (TAIL + 1) : measured);
    const valueGain = valueVariance / variance;
    const rateGain = covariance / variance;
    state[VALUE + axis]! += valueGain * error;
    state[RATE + axis]! += rateGain * error;
    state[VALUE_VARIANCE + axis] = valueVariance * (1 - valueGain);
    state[COVARIANCE + axis] = covariance * (1 - valueGain);
    state[RATE_VARIANCE + axis]! -= rateGain * covariance;
  }
  return updateSize(state);
}

/**
 * Twice the negative log likelihood of a detection, from 0 for a perfect match to a sure prediction.
 * Most pairs are far apart, so it stops counting at `enough`.
 */
export function detectionCost(state: BoxState, seen: Coordinates, noise: BoxNoise, enough: number): number {
  let cost = 0;
  for (let axis = 0; axis < AXES && cost < enough; axis++) {
    const measured = measurementVariance(axis, state[SIZE]!, noise);
    const variance = state[VALUE_VARIANCE + axis]! + measured;
    cost += errorCost(seen[axis]! - state[VALUE + axis]!, variance);
    if (cost < enough) cost += Math.log(variance / measured);
  }
  return cost;
}

/** The same for two estimates that lie `gapS` apart, whose velocities should agree too. */
export function joiningCost(
  earlier: BoxState,
  later: BoxState,
  gapS: number,
  noise: BoxNoise,
  enough: number,
): number {
  let cost = 0;
  for (let axis = 0; axis < AXES && cost < enough; axis++) {
    predictAxis(earlier, axis, gapS, noise, scratch);
    const measured = measurementVariance(axis, later[SIZE]!, noise);
    const variance = scratch[VALUE_VARIANCE + axis]! + later[VALUE_VARIANCE + axis]! + measured;
    const error = later[VALUE + axis]! - scratch[VALUE + axis]!;
    cost += errorCost(error, variance);
    if (cost >= enough) break;
    const covariance = scratch[COVARIANCE + axis]! + later[COVARIANCE + axis]!;
    const rateError = later[RATE + axis]! - earlier[RATE + axis]! - (covariance / variance) * error;
    const rateVariance =
      scratch[RATE_VARIANCE + axis]! + later[RATE_VARIANCE + axis]! - (covariance * covariance) / variance;
    cost += Math.log(variance / measured) + errorCost(rateError, rateVariance);
  }
  return cost;
}

function errorCost(error: number, variance: number): number {
  return (TAIL + 1) * Math.log(1 + (error * error) / (variance * TAIL));
}

/** One step back of the Rauch-Tung-Striebel smoother: changes `state` to how it looks once `later` is known. */
export function smoothBox(state: BoxState, later: BoxState, elapsedS: number, noise: BoxNoise): void {
  for (let axis = 0; axis < AXES; axis++) {
    predictAxis(state, axis, elapsedS, noise, scratch);
    const nextValueVariance = scratch[VALUE_VARIANCE + axis]!;
    const nextCovariance = scratch[COVARIANCE + axis]!;
    const nextRateVariance = scratch[RATE_VARIANCE + axis]!;
    const ownCovariance = state[COVARIANCE + axis]!;
    const ownRateVariance = state[RATE_VARIANCE + axis]!;
    // The gain is the matrix [a b; c d].
    const scale = 1 / (nextValueVariance * nextRateVariance - nextCovariance * nextCovariance);
    const valueCarried = state[VALUE_VARIANCE + axis]! + ownCovariance * elapsedS;
    const rateCarried = ownCovariance + ownRateVariance * elapsedS;
    const a = (valueCarried * nextRateVariance - ownCovariance * nextCovariance) * scale;
    const b = (ownCovariance * nextValueVariance - valueCarried * nextCovariance) * scale;
    const c = (rateCarried * nextRateVariance - ownRateVariance * nextCovariance) * scale;
    const d = (ownRateVariance * nextValueVariance - rateCarried * nextCovariance) * scale;
    const value = later[VALUE + axis]! - scratch[VALUE + axis]!;
    const rate = later[RATE + axis]! - state[RATE + axis]!;
    const valueVariance = later[VALUE_VARIANCE + axis]! - nextValueVariance;
    const covariance = later[COVARIANCE + axis]! - nextCovariance;
    const rateVariance = later[RATE_VARIANCE + axis]! - nextRateVariance;
    state[VALUE + axis]! += a * value + b * rate;
    state[RATE + axis]! += c * value + d * rate;
    state[VALUE_VARIANCE + axis]! += a * a * valueVariance + 2 * a * b * covariance + b * b * rateVariance;
    state[COVARIANCE + axis]! += a * c * valueVariance + (a * d + b * c) * covariance + b * d * rateVariance;
    state[RATE_VARIANCE + axis]! += c * c * valueVariance + 2 * c * d * covariance + d * d * rateVariance;
  }
  updateSize(state);
}
