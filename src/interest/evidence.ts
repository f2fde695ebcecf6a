import { STEPS_PER_S } from '../gaze/step.js';
import type { Estimate } from './estimate.js';
import type { Showing } from './showing.js';
import { type Cue, Tally } from './tally.js';

/** The pupil is credited to what was shown this much earlier. */
const PUPIL_LAG_STEPS = STEPS_PER_S;

/** Evidence of interest over one second, or over a whole segment once it has ended. */
export interface Evidence {
  type: 'evidence';
  span: 'second' | 'segment';
  fromS: number;
  toS: number;
  segmentIndex: number;
  clipId: string;
  /** Null when nothing was measured. */
  interest: Estimate | null;
  /** Seconds of gaze on each kind of object. */
  dwellS: Record<string, number>;
}

/** Sorts readings into seconds and segments, and reports each once the pupil has had its say. */
export class EvidenceLog {
  /** The tally of each recent step, oldest first. */
  private readonly recent: (Tally | null)[] = [];
  private stepsInSecond = 0;
  private segment: Tally | null = null;

  constructor(
    private readonly readingSd: (cue: Cue) => number,
    private readonly report: (evidence: Evidence) => void,
  ) {}

  /** Starts a step. Returns the tallies for its gaze and for its pupil. */
  step(timeS: number, showing: Showing | null): { gaze: Tally | null; pupil: Tally | null } {
    const { recent } = this;
    if (recent.length > PUPIL_LAG_STEPS) this.retireOldest();
    let tally = showing ? (recent.at(-1) ?? null) : null;
    if (showing && (tally?.segmentIndex !== showing.segmentIndex || this.stepsInSecond === STEPS_PER_S)) {
      const fromS = (Math.round(timeS * STEPS_PER_S) - 1) / STEPS_PER_S;
      tally = new Tally(showing.segmentIndex, showing.clipId, fromS, timeS);
      this.stepsInSecond = 0;
    }
    if (tally) tally.toS = timeS;
    this.stepsInSecond++;
    recent.push(tally);
    return { gaze: tally, pupil: recent.length > PUPIL_LAG_STEPS ? recent[0]! : null };
  }

  /** Reports all that is still open. */
  flush(): void {
    while (this.recent.length > 0) this.retireOldest();
    this.endSegment();
  }

  private retireOldest(): void {
    const second = this.recent.shift();
    const next = this.recent[0];
    if (second && second !== next) {
      this.send('second', second);
      if (this.segment) this.segment.absorb(second);
      else this.segment = second;
    }
    if (next && next.segmentIndex !== this.segment?.segmentIndex) this.endSegment();
  }

  private endSegment(): void {
    if (this.segment) this.send('segment', this.segment);
    this.segment = null;
  }

  private send(span: Evidence['span'], tally: Tally): void {
    const { fromS, toS, segmentIndex, clipId } = tally;
    const dwellS = Object.fromEntries(
      [...tally.dwellSteps].map(([label, steps]) => [label, steps / STEPS_PER_S]),
    );
    const interest = tally.interest(this.readingSd);
    this.report({ type: 'evidence', span, fromS, toS, segmentIndex, clipId, interest, dwellS });
  }
}
