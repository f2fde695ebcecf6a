import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { MediaLayout } from '../fvid/footage.js';

/** Finds the byte ranges of a fragmented MP4 that has one fragment for each of `keyframes`. */
export function readMp4Layout(
  path: string,
  keyframes: number[],
): Pick<MediaLayout, 'initByteLength' | 'fragments'> {
  const file = openSync(path, 'r');
  try {
    const fileBytes = fstatSync(file).size;
    const starts: number[] = [];
    const boxHeader = Buffer.alloc(8);
    let offset = 0;
    for (; readSync(file, boxHeader, 0, 8, offset) === 8; offset += Math.max(8, boxHeader.readUInt32BE(0))) {
      if (boxHeader.toString('latin1', 4) === 'moof') starts.push(offset);
    }
    if (offset !== fileBytes || starts.length !== keyframes.length) {
      throw new Error('could not write the video: it came out incomplete');
    }
    return {
      initByteLength: starts[0]!,
      fragments: starts.map((byteOffset, index) => ({
        frame: keyframes[index]!,
        byteOffset,
        byteLength: (starts[index + 1] ?? fileBytes) - byteOffset,
      })),
    };
  } finally {
    closeSync(file);
  }
}
