import { quantiles } from '../../quantiles.js';
import { LENGTH, type Signal } from '../signal.js';
import { lengthOf } from './views.js';

/** In quiet steps. */
const LEAST_SPIKE = 8;
/** Spikes this many samples apart belong to one burst. */
const BURST_REACH = 4;
const [steps, moves] = [new Float64Array(LENGTH), new Float64Array(LENGTH)];

/**
 * Some trackers report a blink as lost gaze, and others as wild samples. This makes the second kind like the first.
 * No eye goes far and comes straight back within two samples.
 */
export function withoutBursts(signal: Signal): Signal {
  const { x, y } = signal;
  let count = 0;
  for (let slot = 1; slot < LENGTH; slot++) {
    steps[slot] = lengthOf(x[slot]! - x[slot - 1]!, y[slot]! - y[slot - 1]!);
    if (steps[slot]! > 0) moves[count++] = steps[slot]!;
  }
  const least = LEAST_SPIKE * quantiles(moves, [0.4], count)[0];
  const isSeen = signal.isSeen.slice();
  for (let slot = 1, lastSpike = -Infinity; slot < LENGTH - 1; slot++) {
    const shorter = Math.min(steps[slot]!, steps[slot + 1]!);
    if (shorter <= least) continue;
    const across = lengthOf(x[slot + 1]! - x[slot - 1]!, y[slot + 1]! - y[slot - 1]!);
    if (across > Math.max(steps[slot]!, steps[slot + 1]!)) continue;
    let [from, to] = [slot - lastSpike <= BURST_REACH ? lastSpike : slot, slot + 1];
    while (from > 1 && slot - from < BURST_REACH && steps[from - 1]! > least) from--;
    while (to < LENGTH - 1 && to - slot < BURST_REACH && steps[to + 1]! > least) to++;
    isSeen.fill(0, from, to);
    lastSpike = slot;
  }
  const mended = { x: x.slice(), y: y.slice(), isSeen };
  for (let slot = 0, lastSeen = -1; slot <= LENGTH; slot++) {
    if (slot < LENGTH && !isSeen[slot]) continue;
    for (let lost = lastSeen + 1; lost < slot; lost++) {
      const nearest = slot === LENGTH || (lastSeen >= 0 && lost - lastSeen < slot - lost) ? lastSeen : slot;
      mended.x[lost] = x[nearest] ?? x[lost]!;
      mended.y[lost] = y[nearest] ?? y[lost]!;
    }
    lastSeen = slot;
  }
  return mended;
}
