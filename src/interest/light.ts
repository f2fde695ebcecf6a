import { GRID_COLUMNS, GRID_ROWS, PICTURE_ASPECT } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import { clamp } from '../math/scalar.js';

/** The spread of the weights around gaze, in picture widths: about 8° on a 40° screen. */
const SPREAD = 0.2;
/** The periphery drives the pupil too. */
const EVEN_SHARE = 0.5;

const columnWeights = new Float64Array(GRID_COLUMNS);

/** Linear luminance, 0..1, weighted around the gaze point. Without gaze it is the plain mean. */
export function gazeWeightedLight(grid: ArrayLike<number>, gaze: Point | null): number {
  const x = clamp(gaze?.x ?? 0.5, 0, 1);
  const y = clamp(gaze?.y ?? 0.5, 0, 1);
  for (let column = 0; column < GRID_COLUMNS; column++) {
    columnWeights[column] = bell((column + 0.5) / GRID_COLUMNS - x);
  }
  let even = 0;
  let near = 0;
  let totalWeight = 0;
  for (let row = 0; row < GRID_ROWS; row++) {
    const rowWeight = bell(((row + 0.5) / GRID_ROWS - y) / PICTURE_ASPECT);
    for (let column = 0; column < GRID_COLUMNS; column++) {
      const cell = grid[row * GRID_COLUMNS + column]!;
      const weight = rowWeight * columnWeights[column]!;
      even += cell;
      near += weight * cell;
      totalWeight += weight;
    }
  }
  even /= GRID_COLUMNS * GRID_ROWS;
  return gaze ? EVEN_SHARE * even + ((1 - EVEN_SHARE) * near) / totalWeight : even;
}

function bell(distance: number): number {
  return Math.exp(-0.5 * (distance / SPREAD) ** 2);
}
