/** Eye data older than this on arrival has waited in a queue, and must decide nothing. */
const STALE_AFTER_S = 1;
const MAX_AHEAD_S = 0.5;
/** No queue holds samples this long, so a stream that stays this far behind is on another clock. */
const OTHER_CLOCK_S = 10;
const REANCHOR_AFTER_S = 1;
const REANCHOR_AFTER_SAMPLES = 20;

export interface ClockProbe {
  sentS: number;
  pupilS: number;
  receivedS: number;
}

/** Converts between Pupil time, which has any zero and may be set by anyone, and local time. */
export class PupilClock {
  /** Local less Pupil time, by Pupil Remote. NaN until measured. */
  private offsetS = NaN;
  private uncertaintyS = Infinity;
  /** What samples need on top, if they are stamped by another clock than Remote's. */
  private biasS = 0;
  private strangers: { sinceS: number; count: number; leastAgeS: number } | null = null;

  /** True while several samples in a row have not fitted, which calls for new probes. */
  get isInDoubt(): boolean {
    return (this.strangers?.count ?? 0) > 2;
  }

  /** Keeps the offset that it has, unless the quickest of these round trips is better or rules it out. */
  measure(probes: readonly ClockProbe[]): void {
    const tripS = ({ sentS, receivedS }: ClockProbe): number => receivedS - sentS;
    const best = probes.reduce((a, b) => (tripS(b) < tripS(a) ? b : a));
    const offsetS = (best.sentS + best.receivedS) / 2 - best.pupilS;
    const uncertaintyS = tripS(best) / 2;
    const changeS = Math.abs(offsetS - this.offsetS);
    if (uncertaintyS >= this.uncertaintyS && changeS <= uncertaintyS + this.uncertaintyS) return;
    if (!(changeS < STALE_AFTER_S)) [this.biasS, this.strangers] = [0, null];
    [this.offsetS, this.uncertaintyS] = [offsetS, uncertaintyS];
  }

  /** Null for a time that is not about now. */
  toLocal(pupilS: number, nowS: number): number | null {
    const localS = pupilS + this.offsetS + this.biasS;
    return nowS - localS <= STALE_AFTER_S && localS - nowS <= MAX_AHEAD_S ? localS : null;
  }

  toPupil(localS: number): number {
    return localS - this.offsetS - this.biasS;
  }

  /** Takes the time of each message that should be fresh, and re-anchors if they stay on another clock. */
  observe(pupilS: number, nowS: number): void {
    if (this.toLocal(pupilS, nowS) !== null) {
      this.strangers = null;
      return;
    }
    const ageS = nowS - (pupilS + this.offsetS);
    const strangers = (this.strangers ??= { sinceS: nowS, count: 0, leastAgeS: ageS });
    if (Math.abs(ageS - strangers.leastAgeS) > STALE_AFTER_S)
      Object.assign(strangers, { sinceS: nowS, leastAgeS: ageS });
    strangers.leastAgeS = Math.min(strangers.leastAgeS, ageS);
    if (++strangers.count < REANCHOR_AFTER_SAMPLES || nowS - strangers.sinceS < REANCHOR_AFTER_S) return;
    const isMerelyLate = strangers.leastAgeS > 0 && strangers.leastAgeS < OTHER_CLOCK_S;
    this.biasS = isMerelyLate ? 0 : strangers.leastAgeS;
    this.strangers = null;
  }
}
