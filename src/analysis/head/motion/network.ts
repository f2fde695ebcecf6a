// One hidden layer, less the same layer shown the mirror image. So a mirrored past gives exactly the mirrored
// forecast, and a head that has never moved is forecast to stay.
import { FEATURE_COUNT, SIGNED_COUNT } from './features.js';
import { HORIZONS_S } from './trace.js';

const UNIT_COUNT = 48;
const OUTPUT_COUNT = HORIZONS_S.length;

/** Unit by unit: its weight from each feature, and its weight to each horizon. */
export type Weights = Record<'inward' | 'outward', Float32Array<ArrayBuffer>>;
export const WEIGHT_COUNTS = { inward: UNIT_COUNT * FEATURE_COUNT, outward: UNIT_COUNT * OUTPUT_COUNT };

export class MirroredNetwork {
  private readonly signedCount = SIGNED_COUNT;
  readonly outputs = new Float64Array(OUTPUT_COUNT);
  private readonly direct = new Float64Array(UNIT_COUNT);
  private readonly mirrored = new Float64Array(UNIT_COUNT);

  constructor(private readonly weights: Weights) {}

  /** Writes `outputs`. */
  forward(features: Float32Array): void {
    const { inward, outward } = this.weights;
    const { outputs } = this;
    outputs.fill(0);
    for (let unit = 0, at = 0; unit < UNIT_COUNT; unit++) {
      let signed = 0;
      let unsigned = 0;
      for (let index = 0; index < this.signedCount; index++) signed += inward[at++]! * features[index]!;
      for (let index = this.signedCount; index < features.length; index++)
        unsigned += inward[at++]! * features[index]!;
      const activity =
        (this.direct[unit] = Math.max(0, unsigned + signed)) -
        (this.mirrored[unit] = Math.max(0, unsigned - signed));
      for (let index = 0; index < OUTPUT_COUNT; index++)
        outputs[index]! += activity * outward[unit * OUTPUT_COUNT + index]!;
    }
  }

  /** Adds to `gradients`, given the loss's slope at each output of the last `forward`. */
  backward(features: Float32Array, slopes: Float64Array, gradients: Weights): void {
    const { outward } = this.weights;
    for (let unit = 0; unit < UNIT_COUNT; unit++) {
      const direct = this.direct[unit]!;
      const mirrored = this.mirrored[unit]!;
      if (direct === 0 && mirrored === 0) continue;
      let slope = 0;
      for (let index = 0, at = unit * OUTPUT_COUNT; index < OUTPUT_COUNT; index++, at++) {
        slope += slopes[index]! * outward[at]!;
        gradients.outward[at]! += slopes[index]! * (direct - mirrored);
      }
      const signed = slope * (Math.sign(direct) + Math.sign(mirrored));
      const unsigned = slope * (Math.sign(direct) - Math.sign(mirrored));
      for (let index = 0, at = unit * features.length; index < features.length; index++, at++) {
        gradients.inward[at]! += (index < this.signedCount ? signed : unsigned) * features[index]!;
      }
    }
  }
}
