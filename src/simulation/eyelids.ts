import { around } from '../math/draws.js';
import type { Random } from '../math/random.js';
import { clamp } from '../math/scalar.js';
import { LOOKS_PER_S } from './viewer.js';

// Rates and lengths follow the DIEM recordings, where a gap of up to 0.5 s counts as a blink.
const BLINKS_PER_MINUTE = 16.5;
const BLINK_S = 0.17;
const DROPOUTS_PER_MINUTE = 0.8;
const DROPOUT_BEYOND_HALF_S = 0.3;
const EDGE_LOOKS = 2;

/** `edge` is a lid that covers part of the pupil: the tracker still reports, but too small a diameter. */
export type EyeState = 'open' | 'edge' | 'shut' | 'lost';

/** When the tracker cannot see the eye: blinks, and longer dropouts. */
export class Eyelids {
  /** True on the look at which a blink ends. */
  reopened = false;
  private readonly blinkChance: number;
  private gap: { isBlink: boolean; looks: number; looksLeft: number } | null = null;

  /** `restraint` is the share of blinks that a favourite holds back. */
  constructor(
    private readonly random: Random,
    private readonly restraint: number,
  ) {
    this.blinkChance = clamp(around(random, BLINKS_PER_MINUTE, 0.6), 3, 45) / (60 * LOOKS_PER_S);
  }

  next(enjoyment: number): EyeState {
    this.reopened = false;
    const gap = (this.gap ??= this.startGap(enjoyment));
    if (!gap) return 'open';
    if (--gap.looksLeft === 0) {
      this.gap = null;
      this.reopened = gap.isBlink;
    }
    if (!gap.isBlink) return 'lost';
    return gap.looksLeft < EDGE_LOOKS || gap.looksLeft >= gap.looks - EDGE_LOOKS ? 'edge' : 'shut';
  }

  private startGap(enjoyment: number): Eyelids['gap'] {
    const draw = this.random.uniform();
    const isBlink = draw < this.blinkChance * (1 - this.restraint * enjoyment);
    if (!isBlink && 1 - draw > DROPOUTS_PER_MINUTE / (60 * LOOKS_PER_S)) return null;
    const durationS = isBlink
      ? clamp(around(this.random, BLINK_S, 0.4), 0.07, 0.45)
      : 0.5 + Math.min(10, around(this.random, DROPOUT_BEYOND_HALF_S, 1.2));
    const looks = Math.round(durationS * LOOKS_PER_S) + (isBlink ? EDGE_LOOKS : 0);
    return { isBlink, looks, looksLeft: looks };
  }
}
