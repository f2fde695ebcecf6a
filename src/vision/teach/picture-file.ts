import { readFile } from 'node:fs/promises';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import type { RgbPicture, Size } from '../picture.js';

const LONGEST_SIDE_PX = 1280;

/** Upright, and reduced if it is large. `original` is its size before that. */
export async function readPicture(path: string): Promise<RgbPicture & { original: Size }> {
  const image = await loadImage(await readFile(path));
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const context = createCanvas(width, height).getContext('2d');
  context.imageSmoothingQuality = 'high';
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  const rgb = new Uint8Array(width * height * 3);
  for (let at = 0; at < rgb.length; at++) rgb[at] = data[at + Math.floor(at / 3)]!;
  return { width, height, rgb, original: { width: image.width, height: image.height } };
}
