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
