/** Measured gaze in degrees, in strictly rising time. Lost samples are left out. The arrays may be longer. */
export interface GazeTrace {
  length: number;
  timeS: Float64Array;
  xDeg: Float64Array;
  yDeg: Float64Array;
}

/** A label is an index into `MOVEMENTS`. */
export const MOVEMENTS = ['fixation', 'saccade', 'pso', 'pursuit', 'blink', 'lost'] as const;
export const FIXATION = 0;
export const SACCADE = 1;
export const PSO = 2;
export const PURSUIT = 3;

/** Labels every sample of a trace. The result may be longer, and is valid until the next call. */
export type Classifier = (trace: GazeTrace) => Uint8Array;

const MIN_SPIKE_DEG = 1;
const MAX_SPIKE_S = 0.07;

/** A trace that grows at its end and is trimmed at its start, without allocating as it slides. */
export class TraceBuffer implements GazeTrace {
  length = 0;
  timeS = new Float64Array(64);
  xDeg = new Float64Array(64);
  yDeg = new Float64Array(64);

  /** A sample that is no later than the last one is ignored. */
  add(timeS: number, xDeg: number, yDeg: number): void {
    if (this.length > 0 && timeS <= this.timeS[this.length - 1]!) return;
    if (this.length === this.timeS.length) {
      this.timeS = doubled(this.timeS);
      this.xDeg = doubled(this.xDeg);
      this.yDeg = doubled(this.yDeg);
    }
    this.timeS[this.length] = timeS;
    this.xDeg[this.length] = xDeg;
    this.yDeg[this.length++] = yDeg;
  }

  /**
   * The same, and mends the sample before if it is a spike, which is what gaze from one badly seen eye looks
   * like amid gaze from two. No eye goes so far and back so fast.
   */
  addMending(timeS: number, xDeg: number, yDeg: number): void {
    this.add(timeS, xDeg, yDeg);
    const at = this.length - 2;
    if (at < 1 || timeS - this.timeS[at - 1]! > MAX_SPIKE_S) return;
    const midX = (this.xDeg[at - 1]! + this.xDeg[at + 1]!) / 2;
    const midY = (this.yDeg[at - 1]! + this.yDeg[at + 1]!) / 2;
    const heightSquared = (this.xDeg[at]! - midX) ** 2 + (this.yDeg[at]! - midY) ** 2;
    const baseSquared = 4 * ((this.xDeg[at + 1]! - midX) ** 2 + (this.yDeg[at + 1]! - midY) ** 2);
    if (heightSquared < MIN_SPIKE_DEG ** 2 || heightSquared < 4 * baseSquared) return;
    this.xDeg[at] = midX;
    this.yDeg[at] = midY;
  }

  /** Drops the samples up to and including this time. */
  dropThrough(timeS: number): void {
    const count = indexAfter(this, timeS);
    if (count === 0) return;
    this.timeS.copyWithin(0, count, this.length);
    this.xDeg.copyWithin(0, count, this.length);
    this.yDeg.copyWithin(0, count, this.length);
    this.length -= count;
  }
}

/** The index of the first sample later than this time, or the trace's length. */
export function indexAfter(trace: GazeTrace, timeS: number): number {
  let low = 0;
  let high = trace.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (trace.timeS[middle]! <= timeS) low = middle + 1;
    else high = middle;
  }
  return low;
}

function doubled(values: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(values.length * 2);
  larger.set(values);
  return larger;
}
