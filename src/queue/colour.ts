import { distance } from 'ml-distance';
import { HISTOGRAM_BINS } from '../fvid/footage.js';

const CHANNELS = 3;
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

/** Sums of `count` equal runs. The Manhattan distance between two such summaries is at most the true one. */
export function summarise(colour: Colour, count: number, into: Float64Array, offset = 0): void {
  const run = COLOUR_LENGTH / count;
  for (let block = 0; block < count; block++) {
    let sum = 0;
    for (let bin = block * run; bin < (block + 1) * run; bin++) sum += colour[bin]!;
    into[offset + block] = sum;
  }
}
