import type { PupilUnit } from '../gaze/sample.js';
import type { Measures } from './sums.js';

/** A pupil in pixels is read as if the viewer's mean were this. */
const TYPICAL_PUPIL_MM = 4;
/** For a tenfold rise in a screen's light. Watson and Yellott's formula (2012) gives about this. */
const USUAL_MM_PER_TENFOLD = -1;

/**
 * `perUnit` is how far a clear favourite moves a measure, as the engine assumes. The weights follow each cue's
 * precision over half a minute. They are fixed, so that a reader can work the score out from the exported tables.
 */
const CUES = {
  correctedPupil: { perUnit: 0.2, weight: 0.35 },
  objectPull: { perUnit: 0.22, weight: 0.5 },
  awayShare: { perUnit: -0.032, weight: 0.075 },
  blinksPerMin: { perUnit: -4.5, weight: 0.075 },
};
type Cue = keyof typeof CUES;

/** Scores a stretch against one viewer's own average: 0 is that average, and about 1 a clear favourite. */
export class AttentionScale {
  private readonly cues: Cue[];
  private readonly totalWeight: number;
  private readonly mmPerUnit: number;

  constructor(
    private readonly usual: Measures,
    unit: PupilUnit | 'none',
    { withPupil = true } = {},
  ) {
    this.cues = (Object.keys(CUES) as Cue[]).filter(
      (cue) => usual[cue] !== null && (withPupil || cue !== 'correctedPupil'),
    );
    this.totalWeight = this.cues.reduce((total, cue) => total + CUES[cue].weight, 0);
    this.mmPerUnit = unit === 'px' && usual.pupil ? TYPICAL_PUPIL_MM / usual.pupil : 1;
  }

  /** Null if no cue was measured. One that is missing beside others counts as usual. */
  score(measures: Measures): number | null {
    let score = null;
    for (const cue of this.cues) {
      const value = measures[cue];
      if (value !== null) score = (score ?? 0) + this.points(cue, value - this.usual[cue]!);
    }
    return score;
  }

  /** What a usual pupil's reflex to this stretch's light would add to the score, if nothing corrected it. */
  lightEffect({ lightLevel }: Measures): number {
    if (lightLevel === null || !this.cues.includes('correctedPupil')) return 0;
    const changeMm = USUAL_MM_PER_TENFOLD * (lightLevel - this.usual.lightLevel!);
    return this.points('correctedPupil', changeMm / this.mmPerUnit);
  }

  private points(cue: Cue, change: number): number {
    const { perUnit, weight } = CUES[cue];
    return ((cue === 'correctedPupil' ? this.mmPerUnit : 1) * change * weight) / (perUnit * this.totalWeight);
  }
}
