import type { Size } from '../../../vision/picture.js';
import { fieldOfView, type Lens } from './lens.js';
import {
  correct,
  type CorrectedRay,
  type Optics,
  type OpticsBelief,
  unbent,
  usualOptics,
  type View,
} from './optics.js';
import { lengthOf, plus, unit, type Vector } from './rotation.js';

const KEPT_EVIDENCE = 0.9;

/** A lens, the size at which its pictures are followed, and what has been learnt of its optics. */
export class Camera {
  /** The angle of one pixel at the centre, in radians. */
  readonly pixel: number;
  belief: OpticsBelief;
  private readonly usual: OpticsBelief;

  constructor(
    private readonly lens: Lens,
    readonly size: Size,
    learnt?: OpticsBelief,
  ) {
    const { horizontal, vertical } = fieldOfView(lens);
    this.usual = usualOptics(Math.max(horizontal, vertical));
    this.belief = learnt ?? this.usual;
    this.pixel = lengthOf(plus(lens.ray(0.5 + 1 / size.width, 0.5), lens.ray(0.5, 0.5), -1));
  }

  /** Null where the lens's calibration gives no direction. */
  view(xPx: number, yPx: number): View | null {
    const y = (yPx + 0.5) / this.size.height;
    const ray = this.lens.ray((xPx + 0.5) / this.size.width, y);
    return Number.isNaN(ray[0]) ? null : { ray, row: y - 0.5 };
  }

  /** Its direction, with the lens's bend taken out. */
  straighten({ ray }: View, { bend }: Optics): Vector {
    return this.lens.isCalibrated ? ray : unit(unbent(ray, bend));
  }

  correct(view: View, spin: Vector, optics: Optics): CorrectedRay {
    return correct(view, spin, optics, !this.lens.isCalibrated);
  }

  /** `optics` were fitted with the present belief as their prior. Old evidence fades, so an early mistake does too. */
  learn(optics: Optics, evidence: Optics): void {
    const precisionOf = (key: keyof Optics): number =>
      Math.max(this.usual.precision[key], KEPT_EVIDENCE * this.belief.precision[key]) + evidence[key];
    this.belief = {
      mean: optics,
      precision: { bend: precisionOf('bend'), readoutS: precisionOf('readoutS') },
    };
  }
}
