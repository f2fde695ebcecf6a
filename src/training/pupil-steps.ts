// A table of one eye is forecast from its own values, with no more cleaning than a reader of the table would
// apply to score the forecast. The live cleaner also drops the edges of gaps, which here costs the freshest data.
import { median } from 'simple-statistics';
import { isPlausiblePupil } from '../gaze/pupil-cleaner.js';
import type { PupilSample, PupilUnit } from '../gaze/sample.js';

const SPIKE_STEPS = 5;
const MAX_SPIKE_SHARE = 0.15;
/** Pixels have no fixed range, so they must stay within a factor of the last 10 s that were measured. */
const LEVEL_STEPS = 100;
const MAX_PX_RATIO = 2;

/** The median of each step's samples, without spikes. */
export class MedianPupilSteps {
  private current: number[] = [];
  private readonly recent: number[][] = [];
  private readonly levels: number[] = [];

  constructor(private readonly unit: PupilUnit) {}

  add(sample: PupilSample): void {
    if (isPlausiblePupil(sample, this.unit)) this.current.push(sample.diameter);
  }

  /** Ends a step. NaN if nothing good came in it. */
  step(): number {
    const { current, recent, levels } = this;
    this.current = [];
    if (recent.push(current) > SPIKE_STEPS) recent.shift();
    if (current.length === 0) return NaN;
    const usual = median(recent.flat());
    const kept = current.filter((diameter) => Math.abs(diameter - usual) <= MAX_SPIKE_SHARE * usual);
    if (kept.length === 0) return NaN;
    const pupil = median(kept);
    if (this.unit === 'mm') return pupil;
    if (levels.push(pupil) > LEVEL_STEPS) levels.shift();
    const ratio = pupil / median(levels);
    return ratio > MAX_PX_RATIO || ratio < 1 / MAX_PX_RATIO ? NaN : pupil;
  }
}
