import { distance } from 'ml-distance';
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
 */
export function colourDistance(first: Colour, second: Colour): number {
  return distance.manhattan(first, second);
}
