import type { Clip } from '../fvid/footage.js';
import type { Segment } from './segment.js';

export interface RankedClip {
  clip: Clip;
  entryFrame: number;
  score: number;
  /** Named terms that sum to the score. */
  parts: Record<string, number>;
  /** One short phrase for the operator. */
  reason: string;
}

/** A committed cut. It replaces whatever the timeline held from `segment.streamStartS` on. */
export interface Cut {
  type: 'cut';
  timeS: number;
  phase: 'opening' | 'ranked';
  /** Why the last clip ends here. */
  cause: string;
  segment: Segment;
  choice: RankedClip;
  /** The chance that the policy had of making this choice. */
  probability: number;
}

/** While logged cuts are followed: what this engine would have chosen, given what was really shown. */
export interface SecondOpinion {
  type: 'second-opinion';
  segmentIndex: number;
  choice: RankedClip;
  probability: number;
  /** The chance that it gives the clip that really played, by any entry point. */
  chanceOfPlayed: number;
}
