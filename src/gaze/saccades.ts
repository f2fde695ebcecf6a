// A saccade is a peak of speed well above the speed around it. It lasts while the gaze keeps moving in the
// peak's direction, and a wobble straight after it is a post-saccadic oscillation (PSO).
import { type GazeTrace, PSO, SACCADE } from './trace.js';

/** Velocity is a difference over about this long, or over one sample where samples are further apart. */
const SPAN_S = 0.008;
const SPARSE_INTERVAL_S = 0.012;
/** The background is the usual speed within this time on each side: noise, and any pursuit. */
const BACKGROUND_S = 0.3;
const PEAK = { degPerS: 40, backgrounds: 2.5 };
const ONSET = { shareOfPeak: 0.1, backgrounds: 1.5 };
const OFFSET = { shareOfPeak: 0.03, backgrounds: 1 };
/** Below this share of its peak, a saccade also ends where its speed stops falling. */
const TAIL_SHARE = 0.15;
const MAX_HALF_SACCADE_S = 0.15;
const MIN_AMPLITUDE_DEG = 0.5;
const WOBBLE = { degPerS: 12, backgrounds: 2.25, maxS: 0.06, maxLullS: 0.012 };

export class SaccadeFinder {
  private velocityX = new Float64Array(0);
  private velocityY = new Float64Array(0);
  private speed = new Float64Array(0);

  /** Writes SACCADE and PSO into `labels`, and leaves the rest. `intervalS` is the usual time between samples. */
  mark(trace: GazeTrace, intervalS: number, labels: Uint8Array): void {
    const { length, timeS, xDeg, yDeg } = trace;
    const isSparse = intervalS > SPARSE_INTERVAL_S;
    const back = Math.max(1, Math.round(SPAN_S / 2 / intervalS));
    const spanS = this.differentiate(trace, back, isSparse ? 0 : back, intervalS);
    // A longer difference flattens the peak of a short saccade.
    const minPeak = PEAK.degPerS * Math.min(1, 0.01 / spanS) ** 0.75;
    const reach = Math.ceil(BACKGROUND_S / intervalS);
    const { speed } = this;
    let background = 0;
    let backgroundS = -Infinity;
    let free = 0;
    for (let index = 0; index < length; index++) {
      if (speed[index]! < minPeak) continue;
      if (timeS[index]! - backgroundS > BACKGROUND_S / 10) {
        background = usualValue(speed, Math.max(0, index - reach), Math.min(length, index + reach + 1), back);
        backgroundS = timeS[index]!;
      }
      const threshold = minPeak + PEAK.backgrounds * background;
      if (speed[index]! < threshold) continue;

      const peak = this.peakFrom(trace, index, threshold);
      const offsetShare = isSparse ? TAIL_SHARE : OFFSET.shareOfPeak;
      const first = this.onsetOf(
        trace,
        peak,
        free,
        ONSET.shareOfPeak * speed[peak]! + ONSET.backgrounds * background,
      );
      const last = this.offsetOf(trace, peak, offsetShare * speed[peak]! + OFFSET.backgrounds * background);
      index = last;
      const before = Math.max(0, first - 1);
      const after = Math.min(length - 1, last + 1);
      if ((xDeg[after]! - xDeg[before]!) ** 2 + (yDeg[after]! - yDeg[before]!) ** 2 < MIN_AMPLITUDE_DEG ** 2)
        continue;

      if (!isSparse)
        index = this.wobbleEnd(trace, last, WOBBLE.degPerS + WOBBLE.backgrounds * background, speed[peak]!);
      for (let at = first; at <= index; at++) labels[at] = at <= last ? SACCADE : PSO;
      free = index + 1;
    }
  }

  /** Returns the usual span of a difference. Near-equal timestamps cannot shorten one below half of it. */
  private differentiate(
    { length, timeS, xDeg, yDeg }: GazeTrace,
    back: number,
    ahead: number,
    intervalS: number,
  ): number {
    if (this.speed.length < length) {
      this.velocityX = new Float64Array(2 * length);
      this.velocityY = new Float64Array(2 * length);
      this.speed = new Float64Array(2 * length);
    }
    const { velocityX, velocityY, speed } = this;
    const spanS = (back + ahead) * intervalS;
    for (let index = 0; index < length; index++) {
      const from = index > back ? index - back : 0;
      const to = index + ahead < length ? index + ahead : length - 1;
      const elapsedS = timeS[to]! - timeS[from]!;
      const perS = 1 / (elapsedS > spanS / 2 ? elapsedS : spanS / 2);
      const x = (velocityX[index] = (xDeg[to]! - xDeg[from]!) * perS);
      const y = (velocityY[index] = (yDeg[to]! - yDeg[from]!) * perS);
      speed[index] = Math.sqrt(x * x + y * y);
    }
    return spanS;
  }

  private peakFrom({ length, timeS }: GazeTrace, start: number, threshold: number): number {
    const { speed } = this;
    const untilS = timeS[start]! + MAX_HALF_SACCADE_S;
    let peak = start;
    for (
      let at = start;
      at < length && timeS[at]! < untilS && speed[at]! >= threshold && this.along(at, peak) > 0;
      at++
    ) {
      if (speed[at]! > speed[peak]!) peak = at;
    }
    return peak;
  }

  private onsetOf({ timeS }: GazeTrace, peak: number, free: number, threshold: number): number {
    const sinceS = timeS[peak]! - MAX_HALF_SACCADE_S;
    let first = peak;
    while (first > free && timeS[first - 1]! > sinceS && this.along(first - 1, peak) > threshold) first--;
    return first;
  }

  private offsetOf({ length, timeS }: GazeTrace, peak: number, threshold: number): number {
    const { speed } = this;
    const untilS = timeS[peak]! + MAX_HALF_SACCADE_S;
    let last = peak;
    for (; last + 1 < length && timeS[last + 1]! < untilS && this.along(last + 1, peak) > threshold; last++) {
      if (speed[last]! < TAIL_SHARE * speed[peak]! && speed[last + 1]! > 0.999 * speed[last]!) break;
    }
    return last;
  }

  /** The last sample of the PSO, or of the saccade if it has none. */
  private wobbleEnd(
    { length, timeS }: GazeTrace,
    last: number,
    threshold: number,
    peakSpeed: number,
  ): number {
    let end = last;
    for (let at = last + 1; at < length && timeS[at]! - timeS[end]! <= WOBBLE.maxLullS + 1e-6; at++) {
      // What outruns the saccade is another saccade, and what goes on and on is pursuit.
      if (this.speed[at]! > peakSpeed) return last;
      if (timeS[at]! - timeS[last]! > WOBBLE.maxS) break;
      if (this.speed[at]! > threshold) end = at;
    }
    return end;
  }

  /** A sample's velocity in the direction of the peak's. */
  private along(index: number, peak: number): number {
    const { velocityX: x, velocityY: y } = this;
    return (x[index]! * x[peak]! + y[index]! * y[peak]!) / this.speed[peak]!;
  }
}

/** A mean that leaves out, again and again, whatever is over twice the mean. Cheaper than a median. */
function usualValue(values: Float64Array, from: number, to: number, stride: number): number {
  let mean = Infinity;
  for (let pass = 0, lastCount = 0; pass < 4; pass++) {
    let sum = 0;
    let count = 0;
    for (let index = from; index < to; index += stride) {
      if (values[index]! > 2 * mean) continue;
      sum += values[index]!;
      count++;
    }
    if (count === lastCount) break;
    mean = sum / count;
    lastCount = count;
  }
  return mean;
}
