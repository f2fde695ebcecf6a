import { createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import { writeStreamAtomically } from '../files/atomic.js';

/** Lets `draw` paint on a white canvas, and writes the picture atomically. */
export async function savePng(
  path: string,
  widthPx: number,
  heightPx: number,
  draw: (context: SKRSContext2D) => void,
): Promise<void> {
  const canvas = createCanvas(widthPx, heightPx);
  const context = canvas.getContext('2d');
  context.fillStyle = '#fff';
  context.fillRect(0, 0, widthPx, heightPx);
  draw(context);
  await writeStreamAtomically(path, [await canvas.encode('png')]);
}
