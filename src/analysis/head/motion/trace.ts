import { bisectRight } from 'd3-array';
import type { Random } from '../../../math/random.js';

/** Where a head pointed. Times rise. Yaw grows to the right and pitch upwards; NaN is unknown. */
export interface HeadTrace {
  timesS: number[];
  yawDeg: number[];
  pitchDeg: number[];
}

export const AXES = ['yawDeg', 'pitchDeg'] as const;
export type Axis = (typeof AXES)[number];

export const HORIZONS_S = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

/** How far the head turns from where it points now, by each of `HORIZONS_S`. */
export type Turn = Record<Axis, number[]>;

/** Reads nothing after `atS`. Null where the head's direction is unknown at that time. */
export type Forecaster = (trace: HeadTrace, atS: number) => Turn | null;

/** Samples further apart than this say nothing about the time between them. */
export const LONGEST_STEP_S = 0.25;
export const ROUNDING_S = 1e-6;

export function byAxis<Value>(valueOf: (axis: Axis) => Value): Record<Axis, Value> {
  return { yawDeg: valueOf('yawDeg'), pitchDeg: valueOf('pitchDeg') };
}

/** The index of the newest sample at `atS`, or null if that is unknown or stale. */
export function sampleNow(trace: HeadTrace, atS: number): number | null {
  const index = bisectRight(trace.timesS, atS + ROUNDING_S) - 1;
  return isKnown(trace, index) && atS - trace.timesS[index]! <= LONGEST_STEP_S ? index : null;
}

/** The first and last index of the unbroken run of samples around `index`, no wider than it takes to span the times. */
function runAround(trace: HeadTrace, index: number, fromS: number, toS: number): [number, number] {
  const { timesS } = trace;
  const isJoined = (later: number): boolean =>
    isKnown(trace, later - 1) &&
    isKnown(trace, later) &&
    timesS[later]! - timesS[later - 1]! <= LONGEST_STEP_S;
  let [first, last] = [index, index];
  while (timesS[first]! > fromS && isJoined(first)) first--;
  while (timesS[last]! < toS && isJoined(last + 1)) last++;
  return [first, last];
}

/**
 * Where the head pointed `agesS` (rising) before a sample, less where it points at that sample.
 * Before `knownS`, where a gap or the start ends its history, it is taken to have been still.
 */
export function pastAngles(
  trace: HeadTrace,
  now: number,
  agesS: readonly number[],
): Turn & { knownS: number } {
  const nowS = trace.timesS[now]!;
  const run = runAround(trace, now, nowS - agesS.at(-1)!, nowS);
  const angles = byAxis((axis) =>
    agesS.map((ageS) => angleAt(trace, axis, nowS - ageS, run) - trace[axis][now]!),
  );
  return { ...angles, knownS: nowS - trace.timesS[run[0]]! };
}

/** What a forecast made at `atS` should have said. Null unless all of the next second is known. */
export function actualTurn(trace: HeadTrace, atS: number): Turn | null {
  const now = sampleNow(trace, atS);
  if (now === null) return null;
  const endS = atS + HORIZONS_S.at(-1)! - ROUNDING_S;
  const run = runAround(trace, now, atS, endS);
  if (trace.timesS[run[1]]! < endS) return null;
  return byAxis((axis) =>
    HORIZONS_S.map((aheadS) => angleAt(trace, axis, atS + aheadS, run) - trace[axis][now]!),
  );
}

function angleAt(trace: HeadTrace, axis: Axis, timeS: number, [first, last]: [number, number]): number {
  const { timesS, [axis]: angles } = trace;
  const after = bisectRight(timesS, timeS, first, last + 1);
  if (after === first) return angles[first]!;
  if (after > last) return angles[last]!;
  const share = (timeS - timesS[after - 1]!) / (timesS[after]! - timesS[after - 1]!);
  return angles[after - 1]! + share * (angles[after]! - angles[after - 1]!);
}

function isKnown({ yawDeg, pitchDeg }: HeadTrace, index: number): boolean {
  return Number.isFinite(yawDeg[index]) && Number.isFinite(pitchDeg[index]);
}

/** The trace as a camera of this frame rate would have measured it: the first sample of each frame's time is kept. */
export function atFrameRate(trace: HeadTrace, fps: number): HeadTrace {
  const frameOf = (index: number): number => Math.floor((trace.timesS[index]! + ROUNDING_S) * fps);
  const kept = [...trace.timesS.keys()].filter((index) => index === 0 || frameOf(index) > frameOf(index - 1));
  return {
    timesS: kept.map((index) => trace.timesS[index]!),
    ...byAxis((axis) => kept.map((index) => trace[axis][index]!)),
  };
}

/** With white noise on each sample, as labels from video have. */
export function withNoise(trace: HeadTrace, noiseDeg: number, random: Random): HeadTrace {
  return {
    timesS: trace.timesS,
    ...byAxis((axis) => trace[axis].map((angle) => angle + noiseDeg * random.normal())),
  };
}

/** The times of known samples, no closer together than `stepS`. */
export function forecastTimes(trace: HeadTrace, stepS: number): number[] {
  return atFrameRate(trace, 1 / stepS).timesS.filter((timeS) => sampleNow(trace, timeS) !== null);
}
