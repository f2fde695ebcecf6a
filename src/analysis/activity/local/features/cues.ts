// The features that can be put into words. A label's reason is made from them.
import { percent } from '../../../../text/numbers.js';
import { quantiles } from '../../quantiles.js';
import { LENGTH, RATE_HZ, seenShare, SIGNAL_S } from '../signal.js';
import { driftOf, type Jump, staysOf, turnsOf } from './saccades.js';
import { at, TINY, type Views } from './views.js';

export interface Cue {
  name: string;
  show(value: number): string;
}

const tenths = (value: number): string => String(+value.toFixed(1));

/** In the order of `addCues`. */
export const CUES: readonly Cue[] = [
  { name: 'saccades that go right', show: percent },
  { name: 'saccades that are more vertical than horizontal', show: percent },
  { name: 'saccades a second', show: tenths },
  { name: 'the usual fixation', show: (logS) => `${Math.round(1000 * Math.exp(logS))} ms` },
  { name: `sweeps back to the left in ${SIGNAL_S} s`, show: tenths },
  { name: 'saccades straight back', show: percent },
  { name: 'movement that is smooth', show: percent },
  { name: 'width over height', show: (logRatio) => tenths(Math.exp(logRatio)) },
  { name: 'blinks and lost gaze', show: percent },
];

export function addCues(out: number[], { fine, isSeen }: Views, jumps: readonly Jump[]): void {
  const shareOf = (count: number): number => count / Math.max(1, jumps.length);
  const [width, height] = [fine.x, fine.y].map((values) => {
    const [low, high] = quantiles(values, [0.1, 0.9]);
    return high - low + TINY;
  });
  const { sweeps, revisits } = turnsOf(jumps);
  out.push(
    shareOf(jumps.filter(({ dx, dy }) => dx > Math.abs(dy)).length),
    shareOf(jumps.filter(({ dx, dy }) => Math.abs(dy) > Math.abs(dx)).length),
    (jumps.length * RATE_HZ) / LENGTH,
    Math.log(at(staysOf(jumps), 0.5)),
    sweeps,
    shareOf(revisits),
    driftOf(jumps, fine).share,
    Math.log(width! / height!),
    1 - seenShare({ isSeen }),
  );
}
