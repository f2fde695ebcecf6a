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

/** One coordinate's estimate, and the covariance of its value and rate. */
interface Axis {
  value: number;
  rate: number;
  valueVariance: number;
  covariance: number;
  rateVariance: number;
}

/** x, y, log width and log height. */
export type BoxState = readonly Axis[];

/** Student's degrees of freedom. Half-hidden objects give a few boxes that are far out. */
const TAIL = 15;

function coordinateOf(box: Box, index: number): number {
  return index === 0 ? box.x : index === 1 ? box.y : Math.log(index === 2 ? box.width : box.height);
}

export function boxOf(state: BoxState): Box {
  const [x, y, logWidth, logHeight] = state.map((axis) => axis.value);
  return { x: x!, y: y!, width: Math.exp(logWidth!), height: Math.exp(logHeight!) };
}

function sizeOf(state: BoxState): number {
  return Math.exp((state[2]!.value + state[3]!.value) / 2);
}

function measurementVariance(index: number, size: number, noise: BoxNoise): number {
  return (index < 2 ? noise.centre * size : index === 2 ? noise.width : noise.height) ** 2;
}

export function startBox(box: Box, noise: BoxNoise): BoxState {
  const size = Math.sqrt(box.width * box.height);
  return [0, 1, 2, 3].map((index) => ({
    value: coordinateOf(box, index),
    rate: 0,
    valueVariance: measurementVariance(index, size, noise),
    covariance: 0,
    rateVariance: (index < 2 ? noise.speedPerS * size : noise.growthPerS) ** 2,
  }));
}

export function predictBox(state: BoxState, elapsedS: number, noise: BoxNoise): BoxState {
  const size = sizeOf(state);
  return state.map((axis, index) => {
    const change = (index < 2 ? noise.speedChangePerS * size : noise.growthChangePerS) ** 2 * elapsedS;
    const carried = axis.covariance + axis.rateVariance * elapsedS;
    return {
      value: axis.value + axis.rate * elapsedS,
      rate: axis.rate,
      valueVariance:
        axis.valueVariance + (axis.covariance + carried) * elapsedS + (change * elapsedS ** 2) / 3,
      covariance: carried + (change * elapsedS) / 2,
      rateVariance: axis.rateVariance + change,
    };
  });
}

export function correctBox(state: BoxState, seen: Box, noise: BoxNoise): BoxState {
  const size = sizeOf(state);
  return state.map((axis, index) => {
    const error = coordinateOf(seen, index) - axis.value;
    const measured = measurementVariance(index, size, noise);
    const surprise = error ** 2 / (axis.valueVariance + measured);
    const variance = axis.valueVariance + measured * Math.max(1, (TAIL + surprise) / (TAIL + 1));
    const valueGain = axis.valueVariance / variance;
    const rateGain = axis.covariance / variance;
    return {
      value: axis.value + valueGain * error,
      rate: axis.rate + rateGain * error,
      valueVariance: axis.valueVariance * (1 - valueGain),
      covariance: axis.covariance * (1 - valueGain),
      rateVariance: axis.rateVariance - rateGain * axis.covariance,
    };
  });
}

/**
 * Twice the negative log likelihood of a detection, from 0 for a perfect match to a sure prediction.
 * Most pairs are far apart, so it stops counting at `enough`.
 */
export function detectionCost(state: BoxState, seen: Box, noise: BoxNoise, enough: number): number {
  const size = sizeOf(state);
  let cost = 0;
  for (let index = 0; index < state.length && cost < enough; index++) {
    const axis = state[index]!;
    const measured = measurementVariance(index, size, noise);
    cost += errorCost(coordinateOf(seen, index) - axis.value, axis.valueVariance + measured, measured);
  }
  return cost;
}

/** The same for two estimates of one moment, whose velocities should agree too. */
export function joiningCost(earlier: BoxState, later: BoxState, noise: BoxNoise): number {
  const size = sizeOf(later);
  return earlier.reduce((cost, axis, index) => {
    const other = later[index]!;
    const measured = measurementVariance(index, size, noise);
    const variance = axis.valueVariance + other.valueVariance + measured;
    const error = other.value - axis.value;
    cost += errorCost(error, variance, measured);
    const covariance = axis.covariance + other.covariance;
    const rateError = other.rate - axis.rate - (covariance / variance) * error;
    const rateVariance = axis.rateVariance + other.rateVariance - covariance ** 2 / variance;
    return cost + errorCost(rateError, rateVariance, rateVariance);
  }, 0);
}

function errorCost(error: number, variance: number, leastVariance: number): number {
  return (TAIL + 1) * Math.log1p(error ** 2 / variance / TAIL) + Math.log(variance / leastVariance);
}

/** One step back of the Rauch-Tung-Striebel smoother: `state` as it looks once `later` is known. */
export function smoothBox(state: BoxState, later: BoxState, elapsedS: number, noise: BoxNoise): BoxState {
  return predictBox(state, elapsedS, noise).map((predicted, index) => {
    const axis = state[index]!;
    const known = later[index]!;
    // The gain is the matrix [a b; c d].
    const determinant = predicted.valueVariance * predicted.rateVariance - predicted.covariance ** 2;
    const valueCarried = axis.valueVariance + axis.covariance * elapsedS;
    const rateCarried = axis.covariance + axis.rateVariance * elapsedS;
    const a = (valueCarried * predicted.rateVariance - axis.covariance * predicted.covariance) / determinant;
    const b = (axis.covariance * predicted.valueVariance - valueCarried * predicted.covariance) / determinant;
    const c = (rateCarried * predicted.rateVariance - axis.rateVariance * predicted.covariance) / determinant;
    const d =
      (axis.rateVariance * predicted.valueVariance - rateCarried * predicted.covariance) / determinant;
    const value = known.value - predicted.value;
    const rate = known.rate - predicted.rate;
    const valueVariance = known.valueVariance - predicted.valueVariance;
    const covariance = known.covariance - predicted.covariance;
    const rateVariance = known.rateVariance - predicted.rateVariance;
    return {
      value: axis.value + a * value + b * rate,
      rate: axis.rate + c * value + d * rate,
      valueVariance:
        axis.valueVariance + a * a * valueVariance + 2 * a * b * covariance + b * b * rateVariance,
      covariance:
        axis.covariance + a * c * valueVariance + (a * d + b * c) * covariance + b * d * rateVariance,
      rateVariance: axis.rateVariance + c * c * valueVariance + 2 * c * d * covariance + d * d * rateVariance,
    };
  });
}
