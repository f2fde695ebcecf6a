import type { Box } from '../fvid/footage.js';
import { clamp } from '../math/scalar.js';

/** A box that a detector saw in one picture. */
export interface Detection extends Box {
  label: string;
  /** Higher is surer; 0..1 from Fovea's own detectors. */
  score: number;
}

export function boxFromEdges(left: number, top: number, right: number, bottom: number): Box {
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

export function edgesOf({ x, y, width, height }: Box): [number, number, number, number] {
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

export function areaOf({ width, height }: Box): number {
  return width * height;
}

export function sharedArea(a: Box, b: Box): number {
  const across = Math.min(a.width, b.width, (a.width + b.width) / 2 - Math.abs(a.x - b.x));
  const down = Math.min(a.height, b.height, (a.height + b.height) / 2 - Math.abs(a.y - b.y));
  return Math.max(0, across) * Math.max(0, down);
}

/** Intersection over union. */
export function overlap(a: Box, b: Box): number {
  const shared = sharedArea(a, b);
  return shared === 0 ? 0 : shared / (areaOf(a) + areaOf(b) - shared);
}

/** The part of a box in 0..1 that lies inside the picture. */
export function insidePicture(box: Box): Box {
  const [left, top, right, bottom] = edgesOf(box).map((edge) => clamp(edge, 0, 1));
  return boxFromEdges(left!, top!, right!, bottom!);
}

/** `share` of the way from one box to another. */
export function blendBoxes(from: Box, to: Box, share: number): Box {
  return {
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
    width: from.width + (to.width - from.width) * share,
    height: from.height + (to.height - from.height) * share,
  };
}

export const WHOLE_PICTURE: Box = { x: 0.5, y: 0.5, width: 1, height: 1 };

/** The box alone, without what else its object carries. */
export function bareBox({ x, y, width, height }: Box): Box {
  return { x, y, width, height };
}
