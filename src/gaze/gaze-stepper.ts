import { Cadence } from './cadence.js';
import type { LiveClassifier } from './classifiers.js';
import { IdtDetector, type IdtFixation } from './idt.js';
import { type GazeSample, isMeasuredGaze, type StreamInfo } from './sample.js';
import { type EyeStep, STEPS_PER_S } from './step.js';
import { FIXATION, indexAfter, MOVEMENTS, PURSUIT, TraceBuffer } from './trace.js';
import { VelocityFit } from './velocity-fit.js';

const STEP_S = 1 / STEPS_PER_S;
/** Velocity is fitted over the step and this much on each side. */
const VELOCITY_MARGIN_S = 0.15;

/** Fills in the gaze of each step, by classifying a short window around it. */
export class GazeStepper {
  private readonly cadence = new Cadence();
  private readonly window = new TraceBuffer();
  private readonly fixations = new IdtDetector();
  /** The times of unmeasured samples that no step has taken yet. */
  private readonly lostS: number[] = [];
  private readonly votes = new Int32Array(MOVEMENTS.length);
  private readonly velocity = new VelocityFit();
  private previousEndS = -Infinity;
  private lastLostS = -Infinity;

  constructor(
    private readonly info: StreamInfo,
    private readonly classifier: LiveClassifier,
  ) {}

  get hasSamples(): boolean {
    return this.cadence.lastS > -Infinity;
  }

  /** Takes samples in time order. */
  add(sample: GazeSample): void {
    const { timeS, x, y } = sample;
    if (timeS <= this.cadence.lastS) return;
    this.cadence.add(timeS);
    if (isMeasuredGaze(sample, this.info))
      this.window.addMending(timeS, x * this.info.widthDeg, y * this.info.heightDeg);
    else this.lostS.push(timeS);
  }

  fill(step: EyeStep, endS: number): void {
    const { window, cadence } = this;
    window.dropThrough(endS - this.classifier.historyS);
    let from = indexAfter(window, this.previousEndS);
    const to = indexAfter(window, endS);
    this.previousEndS = endS;
    let lostCount = 0;
    for (; this.lostS.length > 0 && this.lostS[0]! <= endS; lostCount++) this.lastLostS = this.lostS.shift()!;
    this.findFixation(step, from, to, endS);

    if (from === to) {
      const heldS = to > 0 ? window.timeS[to - 1]! : -Infinity;
      if (heldS <= this.lastLostS || !cadence.reaches(heldS, endS)) return;
      from--;
    }
    step.gazeQuality = cadence.shareOfStep(to - from, to - from + lostCount);
    const labels = this.classifier.classify(window);
    const label = this.commonest(labels, from, to);
    if (step.gazeQuality >= 0.5) step.movement = MOVEMENTS[label]!;

    // A mean across a saccade is a place that nobody looked at, so only the last run of that label counts.
    let runTo = to;
    while (labels[runTo - 1] !== label) runTo--;
    let runFrom = runTo;
    let sumX = 0;
    let sumY = 0;
    while (runFrom > from && labels[runFrom - 1] === label) {
      sumX += window.xDeg[--runFrom]!;
      sumY += window.yDeg[runFrom]!;
    }
    const count = runTo - runFrom;
    step.gaze = { x: sumX / count / this.info.widthDeg, y: sumY / count / this.info.heightDeg };
    if (isSlow(label)) this.fitVelocity(step, labels, runFrom, runTo, endS);
  }

  private findFixation(step: EyeStep, from: number, to: number, endS: number): void {
    const { timeS, xDeg, yDeg } = this.window;
    let ended: IdtFixation | null = null;
    for (let index = from; index < to; index++) {
      ended = this.fixations.add(timeS[index]!, xDeg[index]!, yDeg[index]!) ?? ended;
    }
    ended ??= this.fixations.idleUntil(endS);
    if (!ended) return;
    step.endedFixation = {
      x: ended.xDeg / this.info.widthDeg,
      y: ended.yDeg / this.info.heightDeg,
      startS: ended.startS,
      durationS: ended.endS - ended.startS,
    };
  }

  private commonest(labels: Uint8Array, from: number, to: number): number {
    const { votes } = this;
    for (let label = 0; label < votes.length; label++) votes[label] = 0;
    let best = labels[from]!;
    for (let index = from; index < to; index++) {
      const label = labels[index]!;
      if (++votes[label]! >= votes[best]!) best = label;
    }
    return best;
  }

  private fitVelocity(step: EyeStep, labels: Uint8Array, from: number, to: number, endS: number): void {
    const { length, timeS } = this.window;
    while (from > 0 && isSlow(labels[from - 1]!) && timeS[from - 1]! > endS - STEP_S - VELOCITY_MARGIN_S)
      from--;
    while (to < length && isSlow(labels[to]!) && timeS[to]! <= endS + VELOCITY_MARGIN_S) to++;
    if (timeS[to - 1]! - timeS[from]! < STEP_S / 2) return;
    const { xDegPerS, yDegPerS } = this.velocity.fit(this.window, from, to);
    step.velocityPerS = { x: xDegPerS / this.info.widthDeg, y: yDegPerS / this.info.heightDeg };
  }
}

function isSlow(label: number): boolean {
  return label === FIXATION || label === PURSUIT;
}
