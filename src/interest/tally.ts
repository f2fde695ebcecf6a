import { STEPS_PER_S } from '../gaze/step.js';
import type { Estimate } from './estimate.js';

export const CUES = ['pupil', 'dwell', 'blinks', 'lookingAway'] as const;
export type Cue = (typeof CUES)[number];

/** How long each cue takes to give a fresh reading. Ten seconds of pupil are a few readings, not a hundred. */
const FRESH_AFTER_S: Record<Cue, number> = { pupil: 6, dwell: 1.5, blinks: 1, lookingAway: 1 };

/** What the eyes said over a span, apart from any belief about taste. */
export class Tally {
  readonly dwellSteps = new Map<string, number>();
  private readonly weights = { pupil: 0, dwell: 0, blinks: 0, lookingAway: 0 };
  private readonly totals = { pupil: 0, dwell: 0, blinks: 0, lookingAway: 0 };

  constructor(
    readonly segmentIndex: number,
    readonly clipId: string,
    readonly fromS: number,
    public toS: number,
  ) {}

  /** Adds one step's reading on the scale of interest. `weight` is its quality, 0..1. */
  add(cue: Cue, interest: number, weight: number): void {
    this.weights[cue] += weight;
    this.totals[cue] += weight * interest;
  }

  addDwell(label: string, steps: number): void {
    this.dwellSteps.set(label, (this.dwellSteps.get(label) ?? 0) + steps);
  }

  absorb(other: Tally): void {
    this.toS = other.toS;
    for (const cue of CUES) {
      this.weights[cue] += other.weights[cue];
      this.totals[cue] += other.totals[cue];
    }
    for (const [label, steps] of other.dwellSteps) this.addDwell(label, steps);
  }

  /** The cues, each weighed by its precision. Null when nothing was measured. */
  interest(readingSd: (cue: Cue) => number): Estimate | null {
    let precision = 0;
    let total = 0;
    for (const cue of CUES) {
      const measuredS = this.weights[cue] / STEPS_PER_S;
      if (measuredS === 0) continue;
      const readings = Math.min(measuredS, 1 + (measuredS - 1) / FRESH_AFTER_S[cue]);
      const own = readings / readingSd(cue) ** 2;
      precision += own;
      total += (own * this.totals[cue]) / this.weights[cue];
    }
    return precision > 0 ? { mean: total / precision, sd: 1 / Math.sqrt(precision) } : null;
  }
}
