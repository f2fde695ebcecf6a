// Sparse pyramidal Lucas-Kanade flow (Bouguet, 2000) on small pictures.
import { type Plane, type RgbPicture, sampleAt } from './picture.js';

/** A grey picture, then each half as large as the one before. */
export type Pyramid = Plane[];

/** How the picture around a point moved, in pixels. */
export interface Flow {
  x: number;
  y: number;
  shiftX: number;
  shiftY: number;
  /** False where there is too little texture to tell movement along that axis. */
  sureOfX: boolean;
  sureOfY: boolean;
}

const RADIUS_PX = 3;
const SIDE_PX = 2 * RADIUS_PX + 1;
const MOST_LEVELS = 3;
const MOST_STEPS = 5;
const SETTLED_PX = 0.03;
/** A window's summed squared gradient, below which compression noise would decide the flow. */
const LEAST_TEXTURE = 40;

const template = new Float32Array(SIDE_PX ** 2);
const gradientX = new Float32Array(SIDE_PX ** 2);
const gradientY = new Float32Array(SIDE_PX ** 2);

export function greyPyramid({ width, height, rgb }: RgbPicture): Pyramid {
  const values = new Float32Array(width * height);
  for (let pixel = 0, at = 0; pixel < values.length; pixel++, at += 3) {
    values[pixel] = 0.299 * rgb[at]! + 0.587 * rgb[at + 1]! + 0.114 * rgb[at + 2]!;
  }
  const levels = [{ width, height, values }] as Pyramid;
  while (levels.length < MOST_LEVELS) levels.push(halve(levels.at(-1)!));
  return levels;
}

function halve(plane: Plane): Plane {
  const width = plane.width >> 1;
  const height = plane.height >> 1;
  const values = new Float32Array(width * height);
  const from = plane.values;
  for (let row = 0; row < height; row++) {
    for (let column = 0, at = 2 * row * plane.width; column < width; column++, at += 2) {
      const below = at + plane.width;
      values[row * width + column] = (from[at]! + from[at + 1]! + from[below]! + from[below + 1]!) / 4;
    }
  }
  return { width, height, values };
}

/** Follows the point (x, y) of `before` into `after`, up to about 12 pixels away. */
export function flowAt(before: Pyramid, after: Pyramid, x: number, y: number): Flow {
  const flow = { x, y, shiftX: 0, shiftY: 0, sureOfX: false, sureOfY: false };
  for (let level = before.length - 1; level >= 0; level--) {
    flow.shiftX *= 2;
    flow.shiftY *= 2;
    refine(flow, before[level]!, after[level]!, x >> level, y >> level);
  }
  return flow;
}

function refine(flow: Flow, before: Plane, after: Plane, x: number, y: number): void {
  const { width, height, values } = before;
  if (Math.min(width, height) < SIDE_PX + 2) return;
  const left = Math.max(1, Math.min(width - SIDE_PX - 1, x - RADIUS_PX));
  const top = Math.max(1, Math.min(height - SIDE_PX - 1, y - RADIUS_PX));
  let xx = 0;
  let xy = 0;
  let yy = 0;
  for (let row = 0, index = 0; row < SIDE_PX; row++) {
    for (let column = 0, at = (top + row) * width + left; column < SIDE_PX; column++, at++, index++) {
      const alongX = (gradientX[index] = (values[at + 1]! - values[at - 1]!) / 2);
      const alongY = (gradientY[index] = (values[at + width]! - values[at - width]!) / 2);
      template[index] = values[at]!;
      xx += alongX * alongX;
      xy += alongX * alongY;
      yy += alongY * alongY;
    }
  }
  // Damping keeps a flat window, or one with a single edge, from running away.
  xx += LEAST_TEXTURE / 4;
  yy += LEAST_TEXTURE / 4;
  const determinant = xx * yy - xy * xy;
  flow.sureOfX = determinant / yy > LEAST_TEXTURE;
  flow.sureOfY = determinant / xx > LEAST_TEXTURE;
  if (!flow.sureOfX && !flow.sureOfY) return;

  for (let step = 0; step < MOST_STEPS; step++) {
    let errorX = 0;
    let errorY = 0;
    for (let row = 0; row < SIDE_PX; row++) {
      const toY = top + row + flow.shiftY;
      if (toY < 0 || toY >= height - 1) continue;
      for (let column = 0, index = row * SIDE_PX; column < SIDE_PX; column++, index++) {
        const toX = left + column + flow.shiftX;
        if (toX < 0 || toX >= width - 1) continue;
        const difference = template[index]! - sampleAt(after.values, width, toX, toY);
        errorX += difference * gradientX[index]!;
        errorY += difference * gradientY[index]!;
      }
    }
    const stepX = (yy * errorX - xy * errorY) / determinant;
    const stepY = (xx * errorY - xy * errorX) / determinant;
    flow.shiftX += stepX;
    flow.shiftY += stepY;
    if (Math.abs(stepX) + Math.abs(stepY) < SETTLED_PX) return;
  }
}
