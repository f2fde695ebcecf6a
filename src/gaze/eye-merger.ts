import type { PupilCleaner } from './pupil-cleaner.js';
import { STEPS_PER_S } from './step.js';

/** How fast the difference between the eyes is followed. */
const DIFFERENCE_RATE = 1 / STEPS_PER_S;
/** A refit is usually a better fit, so its step is let back in, as slowly as drift. */
const RELEASE_RATE = 1 / (60 * STEPS_PER_S);

type Eye = Pick<PupilCleaner, 'value' | 'quality' | 'refit'>;

/** One pupil from two eyes, with no jump when an eye drops out, joins or has its model refitted. */
export class EyeMerger {
  /** Added to each eye to give the merged pupil. NaN until that eye is first seen. */
  private rightOffset = NaN;
  private leftOffset = NaN;
  private merged = NaN;

  /** Call once a step. NaN when neither eye was measured. */
  merge(right: Eye, left: Eye): number {
    if (Number.isNaN(this.merged)) {
      if (right.value > 0 && left.value > 0) this.merged = (right.value + left.value) / 2;
      else this.merged = right.value > 0 ? right.value : left.value;
    }
    this.rightOffset = Number.isNaN(this.rightOffset)
      ? this.merged - right.value
      : this.rightOffset - right.refit;
    this.leftOffset = Number.isNaN(this.leftOffset) ? this.merged - left.value : this.leftOffset - left.refit;

    const fromRight = right.value + this.rightOffset;
    const fromLeft = left.value + this.leftOffset;
    if (fromRight > 0 && fromLeft > 0) {
      const rightWeight = right.quality / (right.quality + left.quality);
      this.merged = rightWeight * fromRight + (1 - rightWeight) * fromLeft;
      this.rightOffset += DIFFERENCE_RATE * (this.merged - fromRight);
      this.leftOffset += DIFFERENCE_RATE * (this.merged - fromLeft);
    } else if (fromRight > 0 || fromLeft > 0) {
      this.merged = fromRight > 0 ? fromRight : fromLeft;
    }
    this.release();
    return fromRight > 0 || fromLeft > 0 ? this.merged : NaN;
  }

  /** Shrinks what the offsets have in common, so that the result tends to the plain mean of the eyes. */
  private release(): void {
    const mean = (this.rightOffset + this.leftOffset) / 2;
    const common = Number.isNaN(mean) ? this.rightOffset || this.leftOffset || 0 : mean;
    this.rightOffset -= RELEASE_RATE * common;
    this.leftOffset -= RELEASE_RATE * common;
  }
}
