// Blinks and glances away, which one tracker reports as lost gaze and another as a burst of wild samples.
import { quantiles } from '../../quantiles.js';
import { LENGTH, RATE_HZ } from '../signal.js';
import { lengthOf, logOf, TINY, type Views } from './views.js';

const WILD_NOISES = 8;
const LEAST_MOVING_SHARE = 0.2;
const steps = new Float64Array(LENGTH);

/** The size of a step while the eyes rest, in spreads. */
export function noiseOf({ raw: { x, y }, isSeen }: Views): { quiet: number; usual: number; rough: number } {
  let count = 0;
  let seen = 0;
  for (let slot = 1; slot < LENGTH; slot++) {
    const step = lengthOf(x[slot]! - x[slot - 1]!, y[slot]! - y[slot - 1]!);
    seen += isSeen[slot]!;
    // A sample that is repeated to fill the rate is no measurement.
    if (isSeen[slot] && step > 0) steps[count++] = step;
  }
  // A pointer rests exactly, and the few steps that it makes are all meant.
  const [quiet, usual, rough] = quantiles(
    steps,
    [0.2, 0.5, 0.8],
    count < LEAST_MOVING_SHARE * seen ? 0 : count,
  );
  return { quiet, usual, rough };
}

export function addNoise(
  out: number[],
  views: Views,
  { quiet, usual, rough }: ReturnType<typeof noiseOf>,
): void {
  const { raw, fine, coarse, isSeen } = views;
  out.push(logOf(usual), logOf(usual) - logOf(quiet), logOf(rough) - logOf(usual));
  let lapses = 0;
  let lapsed = 0;
  let lastLapse = -LENGTH;
  let longestClear = 0;
  let brief = TINY;
  let briefDown = 0;
  let briefHigh = 0;
  for (let slot = 0; slot < LENGTH; slot++) {
    const dx = raw.x[slot]! - coarse.x[slot]!;
    const dy = raw.y[slot]! - coarse.y[slot]!;
    brief += Math.abs(dx) + Math.abs(dy);
    briefHigh += Math.abs(dy);
    briefDown += dy;
    const spike = lengthOf(raw.x[slot]! - fine.x[slot]!, raw.y[slot]! - fine.y[slot]!);
    if (isSeen[slot] && spike <= WILD_NOISES * quiet + TINY) continue;
    lapsed++;
    if (slot - lastLapse > RATE_HZ / 5) lapses++;
    longestClear = Math.max(longestClear, slot - Math.max(0, lastLapse));
    lastLapse = slot;
  }
  longestClear = Math.max(longestClear, LENGTH - Math.max(0, lastLapse));
  out.push(Math.sqrt(lapses), Math.sqrt(lapsed / LENGTH), longestClear / LENGTH);
  out.push(logOf(brief / LENGTH), briefHigh / brief, briefDown / brief);
}
