import { HISTOGRAM_BINS } from '../fvid/footage.js';

export const CHANNELS = 3;
export const COLOUR_LENGTH = CHANNELS * HISTOGRAM_BINS;

/** A frame's cumulative histograms, scaled so that the Manhattan distance between two is `colourDistance`. */
export type Colour = Float32Array;

export function colourOf(histogram: Float32Array): Colour {
  const colour = new Float32Array(COLOUR_LENGTH);
  let below = 0;
  for (let bin = 0; bin < COLOUR_LENGTH; bin++) {
    below = (bin % HISTOGRAM_BINS === 0 ? 0 : below) + histogram[bin]!;
    colour[bin] = below / COLOUR_LENGTH;
  }
  return colour;
}

/**
 * The Wasserstein distance between two frames' histograms, as a share of the range from black to white,
 * averaged over red, green and blue. In one dimension it is the area between the cumulative histograms.
 * A search gives the distance that it must beat as `limit`, and gets Infinity as soon as the sum is past it.
 */
export function colourDistance(first: Colour, second: Colour, limit = Infinity): number {
  let sum = 0;
  for (let bin = 0; bin < COLOUR_LENGTH; bin += 4) {
    sum =
      sum +
      Math.abs(first[bin]! - second[bin]!) +
      Math.abs(first[bin + 1]! - second[bin + 1]!) +
      Math.abs(first[bin + 2]! - second[bin + 2]!) +
      Math.abs(first[bin + 3]! - second[bin + 3]!);
    if (sum > limit) return Infinity;
  }
  return sum;
}
