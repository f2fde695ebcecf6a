import type { Labelled } from '../gaze/labeller.js';
import { type EyeSample, isMeasuredGaze, type StreamInfo } from '../gaze/sample.js';
import type { EyeStep } from '../gaze/step.js';
import type { SummaryListener } from '../gaze/summary.js';
import { MOVEMENTS } from '../gaze/trace.js';

const MAX_BINS = 4096;
const FINEST_BIN_S = 0.001;

/** The lowest and highest value in each bin of time. */
export class Envelope {
  readonly low = new Float64Array(MAX_BINS).fill(Infinity);
  readonly high = new Float64Array(MAX_BINS).fill(-Infinity);

  add(bin: number, value: number): void {
    this.low[bin] = Math.min(this.low[bin]!, value);
    this.high[bin] = Math.max(this.high[bin]!, value);
  }
}

/** What a gaze plot shows, in bins that widen as the recording goes on, so that an hour costs little. */
export class GazeSeries implements SummaryListener {
  originS = NaN;
  binS = FINEST_BIN_S;
  readonly rawPupil = [new Envelope(), new Envelope()] as const;
  readonly gazeX = new Envelope();
  readonly gazeY = new Envelope();
  /** For each of `MOVEMENTS`, the samples in each bin. */
  readonly labels = MOVEMENTS.map(() => new Float64Array(MAX_BINS));
  readonly steps: Pick<EyeStep, 'timeS' | 'pupil' | 'pupilQuality' | 'gazeQuality'>[] = [];

  constructor(readonly info: StreamInfo) {}

  onSamples(samples: readonly EyeSample[]): void {
    for (const sample of samples) {
      if (sample.kind === 'pupil' && sample.diameter > 0) {
        this.rawPupil[sample.eye].add(this.binOf(sample.timeS), sample.diameter);
      } else if (sample.kind === 'gaze' && isMeasuredGaze(sample, this.info)) {
        this.gazeX.add(this.binOf(sample.timeS), sample.x);
        this.gazeY.add(this.binOf(sample.timeS), sample.y);
      }
    }
  }

  onLabels(rows: readonly Labelled<undefined>[]): void {
    for (const { sample, label } of rows) this.labels[MOVEMENTS.indexOf(label)]![this.binOf(sample.timeS)]!++;
  }

  onSteps(steps: readonly EyeStep[]): void {
    for (const { timeS, pupil, pupilQuality, gazeQuality } of steps) {
      this.steps.push({ timeS, pupil, pupilQuality, gazeQuality });
    }
  }

  private binOf(timeS: number): number {
    if (Number.isNaN(this.originS)) this.originS = timeS;
    while (timeS - this.originS >= MAX_BINS * this.binS) {
      this.binS *= 2;
      for (const { low, high } of [...this.rawPupil, this.gazeX, this.gazeY]) {
        halve(low, Math.min, Infinity);
        halve(high, Math.max, -Infinity);
      }
      for (const counts of this.labels) halve(counts, (a, b) => a + b, 0);
    }
    return Math.max(0, Math.floor((timeS - this.originS) / this.binS));
  }
}

function halve(bins: Float64Array, join: (a: number, b: number) => number, empty: number): void {
  for (let bin = 0; bin < MAX_BINS / 2; bin++) bins[bin] = join(bins[2 * bin]!, bins[2 * bin + 1]!);
  bins.fill(empty, MAX_BINS / 2);
}
