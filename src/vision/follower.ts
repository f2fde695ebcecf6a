import type { TrackedObject } from '../fvid/footage.js';
import type { RgbPicture, Size } from './picture.js';

/** Gives the frame that is being added at another size. Its shape may differ from the frame's. */
export type Enlarge = (size: Size) => RgbPicture | Promise<RgbPicture>;

export interface ShotObjects {
  /** For each frame added, the main object first. Boxes are in 0..1 of the picture that was fed. */
  frames: TrackedObject[][];
  /** What was seen, the main one first. */
  labels: string[];
}

/** Follows the objects of one shot, so that no track crosses a cut. */
export interface ShotFollower {
  /**
   * Call for each frame in order, and await it. `small` is about 160 x 90 (any shape, without bars, the same
   * size throughout), and its bytes may be reused afterwards. `enlarge` is called on a few frames only.
   */
  add(small: RgbPicture, enlarge: Enlarge): Promise<void>;
  finish(): ShotObjects;
}
