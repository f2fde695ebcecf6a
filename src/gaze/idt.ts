// I-DT (Salvucci and Goldberg 2000) as a stream: a fixation is a run of samples that lasts long enough, and
// whose horizontal plus vertical range stays within a dispersion.
import { type GazeTrace, TraceBuffer } from './trace.js';

export interface IdtOptions {
  maxDispersionDeg?: number;
  minDurationS?: number;
  /** Missing data for longer than this ends a fixation. */
  maxGapS?: number;
}

export interface IdtFixation {
  /** The times of its first and last samples. */
  startS: number;
  endS: number;
  xDeg: number;
  yDeg: number;
}

const ROUNDING_S = 1e-6;

export class IdtDetector {
  private readonly maxDispersionDeg: number;
  private readonly minDurationS: number;
  private readonly maxGapS: number;
  /** The run's samples, kept only while it is too short to be a fixation. */
  private readonly candidate = new TraceBuffer();
  private count = 0;
  private startS = NaN;
  private endS = NaN;
  private sumX = NaN;
  private sumY = NaN;
  private left = NaN;
  private right = NaN;
  private top = NaN;
  private bottom = NaN;

  constructor({ maxDispersionDeg = 2, minDurationS = 0.1, maxGapS = 0.15 }: IdtOptions = {}) {
    if (!(maxDispersionDeg > 0 && minDurationS > 0 && maxGapS > 0)) {
      throw new RangeError('maxDispersionDeg, minDurationS and maxGapS must be above 0.');
    }
    this.maxDispersionDeg = maxDispersionDeg;
    this.minDurationS = minDurationS - ROUNDING_S;
    this.maxGapS = maxGapS;
  }

  /** Takes the next sample in time, and returns the fixation that it ends. */
  add(timeS: number, xDeg: number, yDeg: number): IdtFixation | null {
    let ended = this.idleUntil(timeS);
    if (this.count > 0 && !this.fits(xDeg, yDeg)) {
      if (!this.isFixation()) return this.slideTo(timeS, xDeg, yDeg);
      ended = this.finish();
    }
    if (!this.isFixation()) this.candidate.add(timeS, xDeg, yDeg);
    if (this.count === 0) this.begin(timeS, xDeg, yDeg);
    else this.include(xDeg, yDeg);
    this.endS = timeS;
    return ended;
  }

  /** Says that no sample came before this time, and returns the fixation that the gap ends. */
  idleUntil(timeS: number): IdtFixation | null {
    return this.count > 0 && timeS - this.endS > this.maxGapS ? this.finish() : null;
  }

  finish(): IdtFixation | null {
    const { startS, endS, count } = this;
    const fixation = this.isFixation()
      ? { startS, endS, xDeg: this.sumX / count, yDeg: this.sumY / count }
      : null;
    this.count = this.candidate.length = 0;
    return fixation;
  }

  private isFixation(): boolean {
    return this.count > 0 && this.endS - this.startS >= this.minDurationS;
  }

  private fits(x: number, y: number): boolean {
    const width = (x > this.right ? x : this.right) - (x < this.left ? x : this.left);
    const height = (y > this.bottom ? y : this.bottom) - (y < this.top ? y : this.top);
    return width + height <= this.maxDispersionDeg;
  }

  /** Restarts from this sample, and takes back as many of the latest as fit with it. */
  private slideTo(timeS: number, xDeg: number, yDeg: number): null {
    const { candidate } = this;
    this.begin(timeS, xDeg, yDeg);
    let index = candidate.length - 1;
    for (; index > 0 && this.fits(candidate.xDeg[index]!, candidate.yDeg[index]!); index--) {
      this.include(candidate.xDeg[index]!, candidate.yDeg[index]!);
      this.startS = candidate.timeS[index]!;
    }
    if (this.count === 1) candidate.length = 0;
    else candidate.dropThrough(candidate.timeS[index]!);
    candidate.add(timeS, xDeg, yDeg);
    return null;
  }

  private begin(timeS: number, x: number, y: number): void {
    this.count = 1;
    this.startS = this.endS = timeS;
    this.sumX = this.left = this.right = x;
    this.sumY = this.top = this.bottom = y;
  }

  private include(x: number, y: number): void {
    this.count++;
    this.sumX += x;
    this.sumY += y;
    if (x < this.left) this.left = x;
    else if (x > this.right) this.right = x;
    if (y < this.top) this.top = y;
    else if (y > this.bottom) this.bottom = y;
  }
}

/** Every fixation of a trace. */
export function idtFixations(trace: GazeTrace, options?: IdtOptions): IdtFixation[] {
  const detector = new IdtDetector(options);
  const fixations: IdtFixation[] = [];
  for (let index = 0; index < trace.length; index++) {
    const ended = detector.add(trace.timeS[index]!, trace.xDeg[index]!, trace.yDeg[index]!);
    if (ended) fixations.push(ended);
  }
  const last = detector.finish();
  return last ? [...fixations, last] : fixations;
}
