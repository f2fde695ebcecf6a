import type { Box } from '../fvid/footage.js';
import { boxFromEdges } from './boxes.js';
import type { Size } from './picture.js';

export interface Blob {
  /** In 0..1 of the mask. */
  box: Box;
  /** Indices into the mask. */
  cells: number[];
}

/** Groups a mask's set cells. Cells up to `reach` apart belong together. */
export function findBlobs(mask: Uint8Array, { width, height }: Size, reach: number): Blob[] {
  const open = mask.slice();
  const blobs: Blob[] = [];
  for (let start = 0; start < open.length; start++) {
    if (!open[start]) continue;
    open[start] = 0;
    const cells = [start];
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (const cell of cells) {
      const x = cell % width;
      const y = (cell - x) / width;
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x + 1);
      bottom = Math.max(bottom, y + 1);
      for (let row = Math.max(0, y - reach); row <= Math.min(height - 1, y + reach); row++) {
        for (let column = Math.max(0, x - reach); column <= Math.min(width - 1, x + reach); column++) {
          if (!open[row * width + column]) continue;
          open[row * width + column] = 0;
          cells.push(row * width + column);
        }
      }
    }
    blobs.push({ box: boxFromEdges(left / width, top / height, right / width, bottom / height), cells });
  }
  return blobs;
}
