import { type BlinkSample, type EyeSample, MIN_CONFIDENCE, type StreamInfo } from './sample.js';

const MIN_BLINK_S = 0.06;
/** A longer closure is lost tracking. */
const MAX_BLINK_S = 0.6;
/** Confidence flickers as the lid moves, and the tracker repeats its edges. Closures this near are one. */
const SAME_BLINK_S = 0.15;
/** After no sample at all for this long, nobody knows what the lids did. */
const SILENCE_S = 0.25;

interface Closure {
  fromS: number;
  toS: number;
  counted: boolean;
}

/** Finds blinks in the loss and return of both eyes, and merges them with those that the tracker reports. */
export class BlinkDetector {
  private closures: Closure[] = [];
  private lastS = -Infinity;
  private lastSeenS = -Infinity;
  /** NaN while an eye is seen. */
  private unseenFromS = NaN;
  /** The tracker's onset that awaits an offset, or NaN. */
  private onsetS = NaN;

  /** Takes every sample, each kind in time order. Pupils show the lids where there are any, else gaze does. */
  take(sample: EyeSample, { pupilUnit, source }: StreamInfo): void {
    if (sample.kind === 'blink') this.edge(sample);
    else if (sample.kind === 'pupil') this.observe(sample.timeS, sample.confidence >= MIN_CONFIDENCE);
    else if (pupilUnit === 'none' && source !== 'pointer')
      this.observe(sample.timeS, sample.confidence >= MIN_CONFIDENCE);
  }

  /** Whether this time lies in a finished blink. */
  isBlinkAt(timeS: number): boolean {
    for (const closure of this.closures) {
      if (closure.fromS > timeS) break;
      if (timeS < closure.toS) return closure.toS - closure.fromS <= MAX_BLINK_S;
    }
    return false;
  }

  /** The same, or in a closure that is still short enough to become one. */
  mayBeBlinkAt(timeS: number): boolean {
    const isClosing =
      timeS >= this.unseenFromS && Math.max(timeS, this.lastS) - this.unseenFromS <= MAX_BLINK_S;
    return isClosing || this.isBlinkAt(timeS);
  }

  /** Counts the blinks that ended by this time and were not yet counted. Earlier times may not be asked again. */
  countThrough(timeS: number): number {
    let count = 0;
    for (const closure of this.closures) {
      if (closure.counted || closure.toS > timeS) continue;
      closure.counted = true;
      if (closure.toS - closure.fromS <= MAX_BLINK_S) count++;
    }
    while (this.closures.length > 0 && this.closures[0]!.toS < timeS - 2 * MAX_BLINK_S) this.closures.shift();
    return count;
  }

  private observe(timeS: number, isSeen: boolean): void {
    if (timeS < this.lastS) return;
    if (timeS - this.lastS > SILENCE_S) this.unseenFromS = NaN;
    this.lastS = timeS;
    if (isSeen) {
      if (timeS - this.unseenFromS >= MIN_BLINK_S) this.close(this.unseenFromS, timeS);
      this.unseenFromS = NaN;
      this.lastSeenS = timeS;
    } else if (Number.isNaN(this.unseenFromS) && timeS - this.lastSeenS <= SILENCE_S) {
      this.unseenFromS = timeS;
    }
  }

  private edge({ timeS, edge }: BlinkSample): void {
    const isAwaited = timeS - this.onsetS <= MAX_BLINK_S;
    if (edge === 'onset') {
      if (!isAwaited) this.onsetS = timeS;
      return;
    }
    if (isAwaited) this.close(this.onsetS, timeS);
    this.onsetS = NaN;
  }

  private close(fromS: number, toS: number): void {
    const { closures } = this;
    let index = closures.length;
    while (index > 0 && closures[index - 1]!.fromS > toS + SAME_BLINK_S) index--;
    const merged = { fromS, toS, counted: false };
    while (index > 0 && closures[index - 1]!.toS >= fromS - SAME_BLINK_S) {
      const neighbour = closures.splice(--index, 1)[0]!;
      merged.fromS = Math.min(merged.fromS, neighbour.fromS);
      merged.toS = Math.max(merged.toS, neighbour.toS);
      merged.counted ||= neighbour.counted;
    }
    closures.splice(index, 0, merged);
  }
}
