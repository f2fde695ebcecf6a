import type { Size } from './geometry.js';
import { RgbScaler } from './rgb.js';
import { Source } from './source.js';

/** Some frames of a video of constant rate, as packed RGB. Frames past its end are left out. */
export function readStills(path: string, frames: number[], fps: number, size: Size): Map<number, Uint8Array> {
  const source = new Source(path);
  const scaler = new RgbScaler();
  const stills = new Map<number, Uint8Array>();
  try {
    // In order, since reading from the very start does not seek.
    for (const wanted of [...new Set(frames)].sort((a, b) => a - b)) {
      for (const { frame, timeS } of source.frames(source.picture, wanted / fps)) {
        if (Math.round(timeS * fps) < wanted) continue;
        stills.set(wanted, scaler.scale(frame, size).rgb);
        break;
      }
    }
    return stills;
  } finally {
    scaler.close();
    source.close();
  }
}
