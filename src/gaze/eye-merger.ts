import { clamp } from '../math/scalar.js';
import type { PupilCleaner } from './pupil-cleaner.js';
import { STEPS_PER_S } from './step.js';

/** How fast the difference between the eyes, and the trust in each, are followed. */
const FOLLOW_RATE = 1 / STEPS_PER_S;
/** A refit is usually a better fit, so its step is let back in, as slowly as drift. */
const RELEASE_RATE = 1 / (60 * STEPS_PER_S);
/** The two pupils move together, so a sudden difference of this share is one eye's fault. */
const MAX_DISAGREEMENT = 0.06;

/** The first levels come from an eye model that has not settled, and are not worth holding to. */
const WARM_UP_STEPS = 2 * STEPS_PER_S;
/** The result stays within this share of what is measured. */
const MAX_CORRECTION = 0.3;

type Measured = Pick<PupilCleaner, 'value' | 'quality' | 'refit'>;

class Eye {
  value = NaN;
  /** Added to the value to give the merged pupil. NaN until the eye is first seen. */
  offset = NaN;
  /** Its recent quality. */
  trust = 0;
  /** Measured now, but not in the step before. */
  isBack = false;

  get estimate(): number {
    return this.value + this.offset;
  }

  take({ value, quality, refit }: Measured): void {
    this.isBack = value > 0 && !(this.value > 0);
    this.value = value;
    this.offset -= refit;
    this.trust += FOLLOW_RATE * (quality - this.trust);
  }
}

/** One pupil from two eyes, with no jump when an eye drops out, joins or has its model refitted. */
export class EyeMerger {
  private readonly right = new Eye();
  private readonly left = new Eye();
  private merged = NaN;
  private measuredSteps = 0;

  /** Call once a step. NaN when neither eye was measured. */
  merge(rightStep: Measured, leftStep: Measured): number {
    const { right, left } = this;
    right.take(rightStep);
    left.take(leftStep);
    if (right.value > 0 || left.value > 0) this.measuredSteps++;
    this.release();
    if (right.value > 0 && left.value > 0)
      return (this.merged = this.mergeBoth(rightStep.quality, leftStep.quality));

    const only = right.value > 0 ? right : left;
    if (!(only.value > 0)) return NaN;
    if (!(only.estimate > 0)) only.offset = this.merged - only.value || 0;
    return (this.merged = only.estimate);
  }

  private mergeBoth(rightQuality: number, leftQuality: number): number {
    const { right, left } = this;
    if (!(right.estimate > 0) && !(left.estimate > 0)) {
      right.offset = (left.value - right.value) / 2;
      left.offset = -right.offset;
    }
    const doubted = this.doubted();
    if (doubted) doubted.offset = (doubted === right ? left : right).estimate - doubted.value;
    const merged =
      (rightQuality * right.estimate + leftQuality * left.estimate) / (rightQuality + leftQuality);
    right.offset += FOLLOW_RATE * (merged - right.estimate);
    left.offset += FOLLOW_RATE * (merged - left.estimate);
    return merged;
  }

  /** The eye that must take its level from the other, if either. */
  private doubted(): Eye | null {
    const { right, left, merged } = this;
    if (!(right.estimate > 0 && left.estimate > 0)) return right.estimate > 0 ? left : right;
    if (Math.abs(right.estimate / left.estimate - 1) < MAX_DISAGREEMENT) {
      return right.isBack === left.isBack ? null : right.isBack ? right : left;
    }
    if (Math.abs(right.trust - left.trust) > FOLLOW_RATE) return right.trust < left.trust ? right : left;
    return Math.abs(right.estimate - merged) > Math.abs(left.estimate - merged) ? right : left;
  }

  /** Shrinks what the offsets have in common, so that the result tends to the plain mean of the eyes. */
  private release(): void {
    const { right, left } = this;
    const mean = (right.offset + left.offset) / 2;
    const common = Number.isNaN(mean) ? right.offset || left.offset || 0 : mean;
    const limit = MAX_CORRECTION * (Math.max(right.value || 0, left.value || 0) || Infinity);
    const kept =
      this.measuredSteps < WARM_UP_STEPS ? common / 2 : clamp((1 - RELEASE_RATE) * common, -limit, limit);
    right.offset += kept - common;
    left.offset += kept - common;
  }
}
