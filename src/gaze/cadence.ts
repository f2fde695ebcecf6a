import { STEPS_PER_S } from './step.js';

/** Slower than this, a stream is taken to have gaps rather than a low rate. */
const MAX_INTERVAL_S = 0.2;

/** How often one channel's samples usually come, so that rules in seconds also hold from 11 to 1000 Hz. */
export class Cadence {
  intervalS = 1 / 30;
  lastS = -Infinity;
  private count = 0;

  add(timeS: number): void {
    const sinceS = timeS - this.lastS;
    this.lastS = timeS;
    if (sinceS > 2 * MAX_INTERVAL_S) return;
    const boundedS = Math.min(sinceS, MAX_INTERVAL_S, this.count === 0 ? Infinity : 3 * this.intervalS);
    this.count = Math.min(this.count + 1, 30);
    this.intervalS += (boundedS - this.intervalS) / this.count;
  }

  /** The share of a step that was measured well. Samples that never came count against it. */
  shareOfStep(goodCount: number, count: number): number {
    return goodCount / Math.max(1, count, Math.floor(0.8 / STEPS_PER_S / this.intervalS));
  }

  /** Whether a sample still stands for a later time, as it must where some steps hold no sample. */
  reaches(sampleS: number, timeS: number): boolean {
    return timeS - sampleS <= 2 * this.intervalS;
  }
}
