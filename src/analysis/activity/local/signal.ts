import { indexAfter } from '../../../gaze/trace.js';
import { type GazeWindow, reachOf } from '../windows.js';

/** Every tracker is brought to the rate of the slowest common ones. */
export const RATE_HZ = 30;
export const SIGNAL_S = 10;
export const LENGTH = RATE_HZ * SIGNAL_S;

export interface Positions {
  x: Float64Array;
  y: Float64Array;
}

/** Ten seconds of evenly spaced gaze. Where `isSeen` is 0, it holds the nearest that was measured. */
export interface Signal extends Positions {
  isSeen: Uint8Array;
}

/**
 * Takes the nearest sample and never a mean, so that a saccade is as sharp from a fast tracker as from a slow one.
 * `spanS` other than 10 makes the gaze faster or slower.
 */
export function signalOf({ trace, intervalS }: GazeWindow, fromS: number, spanS = SIGNAL_S): Signal {
  const signal = { x: new Float64Array(LENGTH), y: new Float64Array(LENGTH), isSeen: new Uint8Array(LENGTH) };
  const { timeS, xDeg, yDeg, length } = trace;
  const reachS = 0.75 * reachOf(intervalS);
  // In step with the samples, or a 30 Hz tracker's jitter would repeat some and skip others.
  let at = Math.min(length - 1, indexAfter(trace, fromS - 0.5 / RATE_HZ));
  const lateS = timeS[at]! - fromS;
  const originS = fromS + lateS - Math.round(lateS * RATE_HZ) / RATE_HZ;
  for (let slot = 0; slot < LENGTH; slot++) {
    const slotS = originS + (slot * spanS) / LENGTH;
    while (at + 1 < length && timeS[at + 1]! - slotS < slotS - timeS[at]! - 1e-6) at++;
    signal.x[slot] = xDeg[at]!;
    signal.y[slot] = yDeg[at]!;
    signal.isSeen[slot] = Number(Math.abs(timeS[at]! - slotS) <= reachS);
  }
  return signal;
}

export function seenShare({ isSeen }: Pick<Signal, 'isSeen'>): number {
  let seen = 0;
  for (let slot = 0; slot < LENGTH; slot++) seen += isSeen[slot]!;
  return seen / LENGTH;
}
