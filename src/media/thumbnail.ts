import { createCanvas, ImageData } from '@napi-rs/canvas';
import type { FootageHeader } from '../fvid/footage.js';
import { fitInside, pictureOfHeight } from './geometry.js';
import { readStills } from './stills.js';

const JPEG_QUALITY = 80;

/** One frame of normalised footage as a 16:9 JPEG with its bars, so that boxes and gaze fit it. It decodes, and so blocks. */
export function thumbnailJpeg(
  mediaPath: string,
  { fps, media }: Pick<FootageHeader, 'fps' | 'media'>,
  frame: number,
  heightPx = 180,
): Buffer {
  const picture = pictureOfHeight(heightPx);
  const size = fitInside(media, picture, true);
  const rgb = readStills(mediaPath, [frame], fps, size).get(frame);
  if (!rgb) throw new Error(`The footage has no frame ${frame}.`);
  const rgba = new Uint8ClampedArray((rgb.length / 3) * 4).fill(255);
  for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at]!;

  const canvas = createCanvas(picture.width, picture.height);
  const context = canvas.getContext('2d');
  context.fillRect(0, 0, picture.width, picture.height);
  const [left, top] = [(picture.width - size.width) / 2, (picture.height - size.height) / 2];
  context.putImageData(new ImageData(rgba, size.width, size.height), left, top);
  return canvas.encodeSync('jpeg', JPEG_QUALITY);
}
