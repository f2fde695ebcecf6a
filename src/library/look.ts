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

const [GREEN_BINS, BLUE_BINS] = [HISTOGRAM_BINS, 2 * HISTOGRAM_BINS];
/** What a pixel of each sRGB level adds to its patch's mean linear light. */
const LINEAR_SHARE = Float64Array.from(
  { length: 256 },
  (_, level) =>
    (level / 255 <= 0.04045 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4) / PATCH_PX ** 2,
);
/** The histogram in hand. One array serves all pictures, which spares the inner loop its checks. */
const counts = new Int32Array(HISTOGRAM_LENGTH);

export interface Look {
  histogram: Uint16Array;
  luminanceGrid: Uint16Array;
  /** Mean linear red, green and blue of each patch, row by row. */
  patches: Float32Array;
  patchLuminances: Float32Array;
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

/** `picture` is of its `measuredSize`. */
export function measureLook({ width, height, rgb }: RgbPicture): Look {
  const patches = new Float32Array(3 * PATCHES);
  const left = (SCREEN.width - width) >> 1;
  const top = (SCREEN.height - height) >> 1;
  const screenPixels = SCREEN.width * SCREEN.height;
  counts.fill(0);
  counts[0] = counts[GREEN_BINS] = counts[BLUE_BINS] = screenPixels - width * height;
  for (let row = 0; row < height; row++) addRow(rgb, 3 * row * width, left, left + width, top + row, patches);
  const patchLuminances = luminances(patches);
  return {
    histogram: new Uint16Array(counts),
    luminanceGrid: luminanceGrid(patchLuminances),
    patches,
    patchLuminances,
    coverage: (width * height) / screenPixels,
    isBlack: litCount() <= BLACK.mostLitShare * 3 * width * height,
  };
}

/** Adds the pixels from `at` on, which lie on the screen's row `y`, to `counts` and `patches`. */
function addRow(rgb: Uint8Array, at: number, x: number, toX: number, y: number, patches: Float32Array): void {
  let column = Math.floor(x / PATCH_PX);
  for (let patch = 3 * (Math.floor(y / PATCH_PX) * PATCH_COLUMNS + column); x < toX; patch += 3) {
    let red = 0;
    let green = 0;
    let blue = 0;
    for (const end = Math.min(toX, ++column * PATCH_PX); x < end; x++, at += 3) {
      const r = rgb[at]!;
      const g = rgb[at + 1]!;
      const b = rgb[at + 2]!;
      counts[r >> 3]!++;
      counts[GREEN_BINS + (g >> 3)]!++;
      counts[BLUE_BINS + (b >> 3)]!++;
      red += LINEAR_SHARE[r]!;
      green += LINEAR_SHARE[g]!;
      blue += LINEAR_SHARE[b]!;
    }
    patches[patch]! += red;
    patches[patch + 1]! += green;
    patches[patch + 2]! += blue;
  }
}

function litCount(): number {
  let lit = 0;
  for (let bin = 0; bin < HISTOGRAM_LENGTH; bin++)
    if (bin % HISTOGRAM_BINS >= BLACK.bins) lit += counts[bin]!;
  return lit;
}

function luminances(patches: Float32Array): Float32Array {
  const result = new Float32Array(PATCHES);
  for (let patch = 0, at = 0; patch < PATCHES; patch++, at += 3) {
    result[patch] = 0.2126 * patches[at]! + 0.7152 * patches[at + 1]! + 0.0722 * patches[at + 2]!;
  }
  return result;
}

function luminanceGrid(patchLuminances: Float32Array): Uint16Array {
  const [columns, rows] = [PATCH_COLUMNS / GRID_COLUMNS, PATCH_ROWS / GRID_ROWS];
  const grid = new Uint16Array(GRID_CELLS);
  for (let cell = 0; cell < GRID_CELLS; cell++) {
    const first = Math.floor(cell / GRID_COLUMNS) * rows * PATCH_COLUMNS + (cell % GRID_COLUMNS) * columns;
    let sum = 0;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++)
        sum += patchLuminances[first + row * PATCH_COLUMNS + column]!;
    }
    grid[cell] = Math.round(Math.min(1, sum / (columns * rows)) * FULL_SCALE);
  }
  return grid;
}
