/** A long blink, or a glance away from the tags, is over by then. */
const PASSING_S = 3;

/** Keeps the tracker's alarms from flickering: while data flows, a change must last before it counts. */
export class SteadyAlarms {
  private standing: string[] = [];
  private latest = { text: '', sinceS: -Infinity, isFlowing: false };

  of(problems: string[], isFlowing: boolean, nowS: number): string[] {
    const text = problems.join('\n');
    const wasFlowing = this.latest.isFlowing;
    this.latest = { text, isFlowing, sinceS: text === this.latest.text ? this.latest.sinceS : nowS };
    if (!isFlowing || nowS - this.latest.sinceS >= PASSING_S) this.standing = problems;
    else if (!wasFlowing) this.standing = [];
    return this.standing;
  }
}
