import { existsSync } from 'node:fs';
import type { Home } from '../../../files/home.js';
import { openFvid } from '../../../library/fvid-file.js';
import { fvidPath } from '../../../library/store.js';
import type { FrameRun } from '../../messages.js';

/** It ends where the footage does, and is empty if the home does not hold that. */
export function frameRun(home: Home, hash: string, fromFrame: number, count: number): FrameRun {
  const path = fvidPath(home.footage, hash);
  if (!existsSync(path)) return { credit: null, frames: [] };
  const { header, frame } = openFvid(path);
  const frames = Array.from({ length: Math.min(count, header.frameCount - fromFrame) }, (_, at) => {
    const { objects, luminanceGrid } = frame(fromFrame + at);
    return { objects, luminanceGrid: Array.from(luminanceGrid, (cell) => Number(cell.toPrecision(2))) };
  });
  return { credit: header.credit, frames };
}
