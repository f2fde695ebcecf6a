// Colour and light of one picture as it is shown: centred in 16:9, with black bars that count.
import { FULL_SCALE, GRID_CELLS, HISTOGRAM_LENGTH } from '../fvid/block.js';
import { type Box, GRID_COLUMNS, GRID_ROWS, HISTOGRAM_BINS } from '../fvid/footage.js';
import type { RgbPicture, Size } from '../vision/picture.js';

const SCREEN: Size = { width: 160, height: 90 };
const PATCH_PX = 5;
export const PATCH_COLUMNS = SCREEN.width / PATCH_PX;
export const PATCH_ROWS = SCREEN.height / PATCH_PX;
export const PATCHES = PATCH_COLUMNS * PATCH_ROWS;
/** Black has at most this share of its colour values at 24 of 255 or above; a small lit subject has more. */
const BLACK = { bins: 3, mostLitShare: 0.0005 };

const LINEAR = Float32Array.from({ length: 256 }, (_, level) =>
  level / 255 <= 0.04045 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4,
);

export interface Look {
  histogram: Uint16Array;
  luminanceGrid: Uint16Array;
  /** Mean linear red, green and blue of each patch, row by row. */
  patches: Float32Array;
  /** The share of the screen that is not bars. */
  coverage: number;
  isBlack: boolean;
}

/** The size at which a video of this size is measured. */
export function measuredSize({ width, height }: Size): Size {
  const scale = Math.min(SCREEN.width / width, SCREEN.height / height);
  return { width: Math.max(2, Math.round(width * scale)), height: Math.max(2, Math.round(height * scale)) };
}

/** From 0..1 of a video of this size to 0..1 of the screen. */
export function onScreen<Placed extends Box>(box: Placed, video: Size): Placed {
  const scale = Math.min(SCREEN.width / video.width, SCREEN.height / video.height);
  const across = Math.min(1, (video.width * scale) / SCREEN.width);
  const down = Math.min(1, (video.height * scale) / SCREEN.height);
  return {
    ...box,
    x: 0.5 + (box.x - 0.5) * across,
    y: 0.5 + (box.y - 0.5) * down,
    width: box.width * across,
    height: box.height * down,
  };
}

export function patchLuminance(patches: Float32Array, patch: number): number {
  return 0.2126 * patches[3 * patch]! + 0.7152 * patches[3 * patch + 1]! + 0.0722 * patches[3 * patch + 2]!;
}

/** `picture` is of its `measuredSize`. */
export function measureLook({ width, height, rgb }: RgbPicture): Look {
  const histogram = new Uint16Array(HISTOGRAM_LENGTH);
  const patches = new Float32Array(3 * PATCHES);
  const left = (SCREEN.width - width) >> 1;
  const top = (SCREEN.height - height) >> 1;
  for (let y = top, at = 0; y < top + height; y++) {
    const rowStart = Math.floor(y / PATCH_PX) * PATCH_COLUMNS;
    for (let x = left, column = Math.floor(left / PATCH_PX); x < left + width; column++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (const end = Math.min(left + width, (column + 1) * PATCH_PX); x < end; x++, at += 3) {
        histogram[rgb[at]! >> 3]!++;
        histogram[HISTOGRAM_BINS + (rgb[at + 1]! >> 3)]!++;
        histogram[2 * HISTOGRAM_BINS + (rgb[at + 2]! >> 3)]!++;
        red += LINEAR[rgb[at]!]!;
        green += LINEAR[rgb[at + 1]!]!;
        blue += LINEAR[rgb[at + 2]!]!;
      }
      const patch = 3 * (rowStart + column);
      patches[patch]! += red / PATCH_PX ** 2;
      patches[patch + 1]! += green / PATCH_PX ** 2;
      patches[patch + 2]! += blue / PATCH_PX ** 2;
    }
  }
  const screenPixels = SCREEN.width * SCREEN.height;
  for (let channel = 0; channel < 3; channel++) {
    histogram[channel * HISTOGRAM_BINS]! += screenPixels - width * height;
  }
  let lit = 0;
  for (let bin = 0; bin < HISTOGRAM_LENGTH; bin++)
    if (bin % HISTOGRAM_BINS >= BLACK.bins) lit += histogram[bin]!;
  return {
    histogram,
    luminanceGrid: luminanceGrid(patches),
    patches,
    coverage: (width * height) / screenPixels,
    isBlack: lit <= BLACK.mostLitShare * 3 * width * height,
  };
}

function luminanceGrid(patches: Float32Array): Uint16Array {
  const sums = new Float64Array(GRID_CELLS);
  for (let patch = 0; patch < PATCHES; patch++) {
    const column = Math.floor(((patch % PATCH_COLUMNS) * GRID_COLUMNS) / PATCH_COLUMNS);
    const row = Math.floor((patch * GRID_ROWS) / PATCHES);
    sums[row * GRID_COLUMNS + column]! += patchLuminance(patches, patch);
  }
  return new Uint16Array(
    sums.map((sum) => Math.round(Math.min(1, (sum * GRID_CELLS) / PATCHES) * FULL_SCALE)),
  );
}
