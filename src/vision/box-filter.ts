// A constant-velocity Kalman filter for a box. Noise scales with the box, so one set of settings
// serves pixels or fractions of a picture, and near objects as well as far ones.
import type { Box } from '../fvid/footage.js';

export interface BoxNoise {
  /** The error of a detected centre, as a share of the box's size. */
  centre: number;
  /** The error of a detected width or height, as a share of it. */
  size: number;
  /** The speed of an object seen for the first time, in box sizes a second. */
  speedPerS: number;
  /** How much that speed changes in a second. */
  speedChangePerS: number;
  /** How much the logarithm of width or height changes in a second. */
  sizeChangePerS: number;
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

const coordinatesOf = (box: Box): number[] => [box.x, box.y, Math.log(box.width), Math.log(box.height)];

export function boxOf(state: BoxState): Box {
  const [x, y, logWidth, logHeight] = state.map((axis) => axis.value);
  return { x: x!, y: y!, width: Math.exp(logWidth!), height: Math.exp(logHeight!) };
}

function sizeOf(state: BoxState): number {
  return Math.exp((state[2]!.value + state[3]!.value) / 2);
}

function measurementVariance(index: number, size: number, noise: BoxNoise): number {
  return (index < 2 ? noise.centre * size : noise.size) ** 2;
}

export function startBox(box: Box, noise: BoxNoise): BoxState {
  const size = Math.sqrt(box.width * box.height);
  return coordinatesOf(box).map((value, index) => ({
    value,
    rate: 0,
    valueVariance: measurementVariance(index, size, noise),
    covariance: 0,
    rateVariance: index < 2 ? (noise.speedPerS * size) ** 2 : 0,
  }));
}

export function predictBox(state: BoxState, elapsedS: number, noise: BoxNoise): BoxState {
  const acceleration = (noise.speedChangePerS * sizeOf(state)) ** 2 * elapsedS;
  return state.map((axis, index) => {
    if (index >= 2)
      return { ...axis, valueVariance: axis.valueVariance + noise.sizeChangePerS ** 2 * elapsedS };
    const carried = axis.covariance + axis.rateVariance * elapsedS;
    return {
      value: axis.value + axis.rate * elapsedS,
      rate: axis.rate,
      valueVariance:
        axis.valueVariance + (axis.covariance + carried) * elapsedS + (acceleration * elapsedS ** 2) / 3,
      covariance: carried + (acceleration * elapsedS) / 2,
      rateVariance: axis.rateVariance + acceleration,
    };
  });
}

export function correctBox(state: BoxState, seen: Box, noise: BoxNoise): BoxState {
  const coordinates = coordinatesOf(seen);
  return state.map((axis, index) => {
    const variance = axis.valueVariance + measurementVariance(index, sizeOf(state), noise);
    const error = coordinates[index]! - axis.value;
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

/** `distance` is squared, in standard deviations. `vagueness` is what an uncertain prediction adds to its cost. */
export function compareBox(
  state: BoxState,
  seen: Box,
  noise: BoxNoise,
): { distance: number; vagueness: number } {
  const coordinates = coordinatesOf(seen);
  const size = sizeOf(state);
  let distance = 0;
  let spread = 1;
  state.forEach((axis, index) => {
    const measured = measurementVariance(index, size, noise);
    distance += (coordinates[index]! - axis.value) ** 2 / (axis.valueVariance + measured);
    spread *= 1 + axis.valueVariance / measured;
  });
  return { distance, vagueness: Math.log(spread) };
}

/** One step back of the Rauch-Tung-Striebel smoother: `state` as it looks once `later` is known. */
export function smoothBox(state: BoxState, later: BoxState, elapsedS: number, noise: BoxNoise): BoxState {
  return predictBox(state, elapsedS, noise).map((predicted, index) => {
    const axis = state[index]!;
    const valueError = later[index]!.value - predicted.value;
    if (index >= 2)
      return { ...axis, value: axis.value + (axis.valueVariance / predicted.valueVariance) * valueError };
    const rateError = later[index]!.rate - predicted.rate;
    const determinant = predicted.valueVariance * predicted.rateVariance - predicted.covariance ** 2;
    const valuePull = (predicted.rateVariance * valueError - predicted.covariance * rateError) / determinant;
    const ratePull =
      (predicted.valueVariance * rateError - predicted.covariance * valueError) / determinant +
      valuePull * elapsedS;
    return {
      ...axis,
      value: axis.value + axis.valueVariance * valuePull + axis.covariance * ratePull,
      rate: axis.rate + axis.covariance * valuePull + axis.rateVariance * ratePull,
    };
  });
}
