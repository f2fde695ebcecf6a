import { clamp } from '../math/scalar.js';

/** The number of readings over which the level settles. */
const SETTLING_READINGS = 60;

/** How noisy a cue is for this viewer, as a multiple of the usual, learnt from how much it surprises the filter. */
export class NoiseLevel {
  multiple = 1;
  private readings = 10;

  constructor(private readonly lowest: number) {}

  learn(surprise: number): void {
    this.readings = Math.min(SETTLING_READINGS, this.readings + 1);
    const excess = Math.min(surprise ** 2, 9) - 1;
    this.multiple = clamp(this.multiple * Math.sqrt(1 + excess / this.readings), this.lowest, 4);
  }
}
