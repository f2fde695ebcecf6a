// Sparse pyramidal Lucas-Kanade flow (Bouguet, 2000) on small pictures.
import type { Plane, RgbPicture } from './picture.js';

/** A grey picture, then each half as large as the one before. */
export type Pyramid = Plane[];

/** In pixels, right and down. */
export interface Shift {
  shiftX: number;
  shiftY: number;
}

/** How the picture around a point moved. */
export interface Flow extends Shift {
  x: number;
  y: number;
  /** False where there is too little texture to tell movement along that axis. */
  sureOfX: boolean;
  sureOfY: boolean;
}

const RADIUS_PX = 3;
const MOST_LEVELS = 3;
const MOST_STEPS = 5;
const SETTLED_PX = 0.03;
/** A window's summed squared gradient, below which compression noise would decide the flow. */
const LEAST_TEXTURE = 40;

export function greyPyramid(picture: RgbPicture): Pyramid {
  return pyramidOf(greyPlane(picture), MOST_LEVELS);
}

export function greyPlane({ width, height, rgb }: RgbPicture): Plane {
  const values = new Float32Array(width * height);
  // Made first: V8 compiles the loop while it runs, and would give that up at code which has not run yet.
  const plane = { width, height, values };
  for (let pixel = 0, at = 0; pixel < values.length; pixel++, at += 3) {
    values[pixel] = 0.299 * rgb[at]! + 0.587 * rgb[at + 1]! + 0.114 * rgb[at + 2]!;
  }
  return plane;
}

/** `spare` is a pyramid of the same size that is no longer needed, whose smaller levels are written over. */
export function pyramidOf(plane: Plane, levelCount: number, spare?: Pyramid): Pyramid {
  const levels = [plane];
  while (levels.length < levelCount) levels.push(halve(levels.at(-1)!, spare?.[levels.length]?.values));
  return levels;
}

export function halve(plane: Plane, spare?: Float32Array): Plane {
  const width = plane.width >> 1;
  const height = plane.height >> 1;
  const values = spare ?? new Float32Array(width * height);
  const half = { width, height, values };
  const { values: from, width: stride } = plane;
  for (let row = 0, to = 0; row < height; row++) {
    for (let at = 2 * row * stride, below = at + stride, end = to + width; to < end; at += 2, below += 2) {
      values[to++] = (from[at]! + from[at + 1]! + from[below]! + from[below + 1]!) / 4;
    }
  }
  return half;
}

/** A square window cut from one picture, to be found in others. */
export class Patch {
  sureOfX = false;
  sureOfY = false;
  /** What the last `find` left unexplained, as a share of the window's own variance. 1 or more is no match. */
  mismatch = Infinity;
  private readonly sidePx: number;
  /** For each pixel its grey level, then its gradients along x and y. */
  private readonly pixels: Float32Array;
  private left = 0;
  private top = 0;
  private xx = 0;
  private xy = 0;
  private yy = 0;
  private variance = 0;
  private meanAlongX = 0;
  private meanAlongY = 0;

  /**
   * With `forgivesExposure`, a window that only grew lighter or darker has not moved.
   * A search ends with the first step that is shorter than `settledPx`.
   */
  constructor(
    private readonly radiusPx: number,
    private readonly forgivesExposure = false,
    private readonly settledPx = SETTLED_PX,
  ) {
    this.sidePx = 2 * radiusPx + 1;
    this.pixels = new Float32Array(3 * this.sidePx ** 2);
  }

  /** The summed squared gradient in the window's weaker direction. */
  get texture(): number {
    return weakerGradient(this.xx, this.xy, this.yy);
  }

  /** The variance, in square pixels, that the last mismatch leaves in the least certain direction. */
  get uncertaintyPx2(): number {
    return (this.mismatch * this.variance) / this.texture;
  }

  /** Cuts the window around a whole pixel, or as near to it as fits. False if the plane is too small. */
  take({ width, height, values }: Plane, x: number, y: number): boolean {
    const { sidePx, radiusPx, pixels } = this;
    if (Math.min(width, height) < sidePx + 2) return false;
    const left = (this.left = Math.max(1, Math.min(width - sidePx - 1, x - radiusPx)));
    const top = (this.top = Math.max(1, Math.min(height - sidePx - 1, y - radiusPx)));
    let xx = 0;
    let xy = 0;
    let yy = 0;
    let sumX = 0;
    let sumY = 0;
    let sum = 0;
    let squares = 0;
    for (let row = 0, index = 0; row < sidePx; row++) {
      for (let at = (top + row) * width + left, end = at + sidePx; at < end; at++, index += 3) {
        const level = (pixels[index] = values[at]!);
        const alongX = (pixels[index + 1] = (values[at + 1]! - values[at - 1]!) / 2);
        const alongY = (pixels[index + 2] = (values[at + width]! - values[at - width]!) / 2);
        xx += alongX * alongX;
        xy += alongX * alongY;
        yy += alongY * alongY;
        sumX += alongX;
        sumY += alongY;
        sum += level;
        squares += level * level;
      }
    }
    const count = sidePx * sidePx;
    this.variance = squares / count - (sum / count) ** 2;
    this.meanAlongX = this.forgivesExposure ? sumX / count : 0;
    this.meanAlongY = this.forgivesExposure ? sumY / count : 0;
    // Damping keeps a flat window, or one with a single edge, from running away.
    this.xx = xx - this.meanAlongX * sumX + LEAST_TEXTURE / 4;
    this.yy = yy - this.meanAlongY * sumY + LEAST_TEXTURE / 4;
    this.xy = xy - this.meanAlongX * sumY;
    const determinant = this.xx * this.yy - this.xy * this.xy;
    this.sureOfX = determinant / this.yy > LEAST_TEXTURE;
    this.sureOfY = determinant / this.xx > LEAST_TEXTURE;
    return true;
  }

  /** Improves `shift`, which should already be within a pixel or two of where the window went. */
  find({ width, height, values }: Plane, shift: Shift): void {
    this.mismatch = Infinity;
    if (!this.sureOfX && !this.sureOfY) return;
    const { sidePx, pixels, xx, xy, yy } = this;
    const determinant = xx * yy - xy * xy;
    for (let step = 0; step < MOST_STEPS; step++) {
      const left = Math.floor(this.left + shift.shiftX) | 0;
      const top = Math.floor(this.top + shift.shiftY) | 0;
      const across = this.left + shift.shiftX - left;
      const down = this.top + shift.shiftY - top;
      // Unlike -left, 0 - left is never the float -0, which would make V8 compile this again.
      const firstColumn = Math.max(0, 0 - left);
      const columnCount = Math.min(sidePx, width - 1 - left) - firstColumn;
      const endRow = columnCount > 0 ? Math.min(sidePx, height - 1 - top) : 0;
      let errorX = 0;
      let errorY = 0;
      let sum = 0;
      let squares = 0;
      let count = 0;
      for (let row = Math.max(0, 0 - top); row < endRow; row++, count += columnCount) {
        let at = (top + row) * width + left + firstColumn;
        let index = 3 * (row * sidePx + firstColumn);
        let near = values[at]! + (values[at + width]! - values[at]!) * down;
        for (const end = ++at + columnCount; at < end; at++, index += 3) {
          const far = values[at]! + (values[at + width]! - values[at]!) * down;
          const difference = pixels[index]! - near - (far - near) * across;
          errorX += difference * pixels[index + 1]!;
          errorY += difference * pixels[index + 2]!;
          sum += difference;
          squares += difference * difference;
          near = far;
        }
      }
      errorX -= sum * this.meanAlongX;
      errorY -= sum * this.meanAlongY;
      const stepX = (yy * errorX - xy * errorY) / determinant;
      const stepY = (xx * errorY - xy * errorX) / determinant;
      shift.shiftX += stepX;
      shift.shiftY += stepY;
      this.mismatch =
        2 * count > sidePx * sidePx ? (squares - (sum * sum) / count) / count / this.variance : Infinity;
      if (Math.abs(stepX) + Math.abs(stepY) < this.settledPx) return;
    }
  }
}

/** The smaller eigenvalue of a window's summed gradient products: how much of a corner it is (Shi and Tomasi, 1994). */
export function weakerGradient(xx: number, xy: number, yy: number): number {
  return (xx + yy) / 2 - Math.sqrt(((xx - yy) / 2) ** 2 + xy * xy);
}

/** Improves a guess at how the whole pixel (x, y) moved, from a coarse level down to a fine one. */
export function followDown(
  patch: Patch,
  [before, after]: readonly [Pyramid, Pyramid],
  flow: Shift & { x: number; y: number },
  coarsest: number,
  finest = 0,
): void {
  for (let level = coarsest; level >= finest; level--) {
    if (!patch.take(before[level]!, flow.x >> level, flow.y >> level)) continue;
    flow.shiftX /= 1 << level;
    flow.shiftY /= 1 << level;
    patch.find(after[level]!, flow);
    flow.shiftX *= 1 << level;
    flow.shiftY *= 1 << level;
  }
}

const scratch = new Patch(RADIUS_PX);

/** Follows the point (x, y) of `before` into `after`, up to about 12 pixels away. */
export function flowAt(before: Pyramid, after: Pyramid, x: number, y: number): Flow {
  const flow = { x, y, shiftX: 0, shiftY: 0, sureOfX: false, sureOfY: false };
  scratch.sureOfX = scratch.sureOfY = false;
  followDown(scratch, [before, after], flow, before.length - 1);
  flow.sureOfX = scratch.sureOfX;
  flow.sureOfY = scratch.sureOfY;
  return flow;
}
