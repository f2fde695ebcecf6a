import type { Box } from '../fvid/footage.js';
import { boxFromEdges, edgesOf } from './boxes.js';
import type { Size } from './picture.js';

export interface Blob {
  /** In 0..1 of the mask. */
  box: Box;
  cellCount: number;
}

const SOLID_CELLS = 90;
const WIDEST_GAP = 9;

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
    blobs.push({
      box: boxFromEdges(left / width, top / height, right / width, bottom / height),
      cellCount: cells.length,
    });
  }
  return blobs;
}

/**
 * A plain animal changes the picture only at its head, legs and rump. Such small parts are merged over a
 * gap, whereas two large blobs are two animals unless their boxes touch.
 */
export function mergeNearBlobs(blobs: readonly Blob[], { width, height }: Size): Blob[] {
  const longSide = ({ box }: Blob): number => Math.max(box.width * width, box.height * height);
  const isNear = (a: Blob, b: Blob): boolean => {
    const across = (Math.abs(a.box.x - b.box.x) - (a.box.width + b.box.width) / 2) * width;
    const down = (Math.abs(a.box.y - b.box.y) - (a.box.height + b.box.height) / 2) * height;
    const isSmall = Math.min(a.cellCount, b.cellCount) < SOLID_CELLS;
    const gap = isSmall ? Math.min(WIDEST_GAP, 0.6 * Math.max(longSide(a), longSide(b))) : 0;
    return Math.hypot(Math.max(0, across), Math.max(0, down)) <= gap;
  };
  const merged: Blob[] = [];
  for (let blob of blobs) {
    for (let other; (other = merged.find((candidate) => isNear(candidate, blob)));) {
      const [a, b] = [edgesOf(blob.box), edgesOf(other.box)];
      const box = boxFromEdges(
        Math.min(a[0], b[0]),
        Math.min(a[1], b[1]),
        Math.max(a[2], b[2]),
        Math.max(a[3], b[3]),
      );
      blob = { box, cellCount: blob.cellCount + other.cellCount };
      merged.splice(merged.indexOf(other), 1);
    }
    merged.push(blob);
  }
  return merged;
}
