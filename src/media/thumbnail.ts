import { createCanvas } from '@napi-rs/canvas';
import type { FootageHeader } from '../fvid/footage.js';
import { fitInside, pictureOfHeight } from './geometry.js';
import { canvasOfRgb } from './rgb-canvas.js';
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
  const canvas = createCanvas(picture.width, picture.height);
  const context = canvas.getContext('2d');
  context.fillRect(0, 0, picture.width, picture.height);
  const [left, top] = [(picture.width - size.width) / 2, (picture.height - size.height) / 2];
  context.drawImage(canvasOfRgb({ ...size, rgb }), left, top);
  return canvas.encodeSync('jpeg', JPEG_QUALITY);
}
