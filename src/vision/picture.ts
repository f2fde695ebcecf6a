import type { Box } from '../fvid/footage.js';
import { clamp } from '../math/scalar.js';

export interface Size {
  width: number;
  height: number;
}

/** Three bytes a pixel, row by row from the top left, with no padding. */
export interface RgbPicture extends Size {
  rgb: Uint8Array;
}

/** One channel, 0..255. */
export interface Plane extends Size {
  values: Float32Array;
}

/** Bilinear. The caller keeps x below width - 1 and y below height - 1. */
export function sampleAt(values: Float32Array, width: number, x: number, y: number): number {
  const column = x | 0;
  const row = y | 0;
  const across = x - column;
  const at = row * width + column;
  const upper = values[at]! + (values[at + 1]! - values[at]!) * across;
  const lower = values[at + width]! + (values[at + width + 1]! - values[at + width]!) * across;
  return upper + (lower - upper) * (y - row);
}

/** The size with this shape and about this many pixels, in whole steps. */
export function sizeWithArea({ width, height }: Size, areaPx: number, stepPx: number): Size {
  const scale = Math.sqrt(areaPx / (width * height));
  const inSteps = (side: number): number => Math.max(1, Math.round((side * scale) / stepPx)) * stepPx;
  return { width: inSteps(width), height: inSteps(height) };
}

/** Red, green and blue levels, 0..1, as a model wants them: less `mean`, over `deviation`. */
export interface Normalisation {
  mean: readonly number[];
  deviation: readonly number[];
}

/** A part of a picture (0..1 of it) at another size, as three normalised planes. */
export function cropToPlanes(
  picture: RgbPicture,
  part: Box,
  size: Size,
  { mean, deviation }: Normalisation,
): Float32Array {
  const columns = resamplingTaps(part.x, part.width, picture.width, size.width);
  const rows = resamplingTaps(part.y, part.height, picture.height, size.height);
  const planes = new Float32Array(3 * size.width * size.height);
  const stride = picture.width * 3;
  const [from, to] = [columns[0]!.first * 3, (columns.at(-1)!.first + columns.at(-1)!.weights.length) * 3];
  const line = new Float32Array(stride);
  rows.forEach((row, y) => {
    line.fill(0);
    row.weights.forEach((weight, tap) => {
      const start = (row.first + tap) * stride;
      for (let at = from; at < to; at++) line[at]! += weight * picture.rgb[start + at]!;
    });
    for (let channel = 0; channel < 3; channel++) {
      for (let x = 0; x < size.width; x++) {
        const { first, weights } = columns[x]!;
        let level = 0;
        for (let tap = 0; tap < weights.length; tap++)
          level += weights[tap]! * line[(first + tap) * 3 + channel]!;
        planes[(channel * size.height + y) * size.width + x] =
          (level / 255 - mean[channel]!) / deviation[channel]!;
      }
    }
  });
  return planes;
}

/** A triangle filter, widened when shrinking so that fine patterns do not alias. */
function resamplingTaps(
  centre: number,
  extent: number,
  sourcePx: number,
  count: number,
): { first: number; weights: number[] }[] {
  const stepPx = (extent * sourcePx) / count;
  const reachPx = Math.max(1, stepPx);
  return Array.from({ length: count }, (_, index) => {
    const at = clamp((centre - extent / 2) * sourcePx + (index + 0.5) * stepPx - 0.5, 0, sourcePx - 1);
    const first = Math.max(0, Math.floor(at - reachPx) + 1);
    const length = Math.min(sourcePx, Math.ceil(at + reachPx)) - first;
    const weights = Array.from({ length }, (_, tap) => 1 - Math.abs(first + tap - at) / reachPx);
    const total = weights.reduce((sum, weight) => sum + weight);
    return { first, weights: weights.map((weight) => weight / total) };
  });
}
