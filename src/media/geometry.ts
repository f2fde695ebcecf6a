import { PICTURE_ASPECT } from '../fvid/footage.js';

export interface Size {
  width: number;
  height: number;
}

/** Shrinks a size to fit a box, in proportion, to even numbers. `enlarge` lets it grow as well. */
export function fitInside(size: Size, box: Size, enlarge = false): Size {
  const scale = Math.min(box.width / size.width, box.height / size.height, enlarge ? Infinity : 1);
  const even = (length: number): number => Math.max(2, 2 * Math.round(length * scale * 0.5 - 0.01));
  return { width: even(size.width), height: even(size.height) };
}

export function pictureOfHeight(height: number): Size {
  return { width: 2 * Math.ceil((height * PICTURE_ASPECT) / 2), height };
}

/**
 * The filters that do what a display matrix asks, to the nearest quarter turn.
 * The matrix maps a stored point (p, q) to (a·p + c·q, b·p + d·q), with y downwards.
 */
export function uprightFilters(matrix: Buffer | null): { filters: string[]; swapsAxes: boolean } {
  if (!matrix) return { filters: [], swapsAxes: false };
  const [a, b, c, d] = [0, 1, 3, 4].map((index) => matrix.readInt32LE(4 * index)) as Quartet;
  if (Math.abs(b) > Math.abs(a)) {
    const turn = c < 0 ? (b < 0 ? 'clock_flip' : 'clock') : b < 0 ? 'cclock' : 'cclock_flip';
    return { filters: [`transpose=${turn}`], swapsAxes: true };
  }
  return { filters: [...(a < 0 ? ['hflip'] : []), ...(d < 0 ? ['vflip'] : [])], swapsAxes: false };
}

type Quartet = [number, number, number, number];
