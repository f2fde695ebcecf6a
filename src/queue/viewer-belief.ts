import type { TrackedObject } from '../fvid/footage.js';
import type { Attention } from '../interest/attention.js';
import type { Estimate } from '../interest/estimate.js';
import type { Spot } from '../interest/gaze-habits.js';
import type { Appeal, Traits } from '../interest/taste.js';

/** What the queue is told of the viewer. */
export interface ViewerBelief {
  appeal(traits: Traits): Appeal;
  topicAppeal(topic: string): Appeal;
  attention(): Attention;
  /** Null until the evidence reaches that segment. */
  interestIn(segmentIndex: number): Estimate | null;
  rawPupil(topic: string): number | null;
  /** Where gaze is likely to be in a coming frame of this segment, and the object followed, or else the main one. */
  expectLook(
    segmentIndex: number,
    objects: readonly TrackedObject[],
  ): { gaze: Spot[]; subject: TrackedObject | null };
}
