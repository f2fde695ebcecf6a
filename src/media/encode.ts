import { setImmediate } from 'node:timers/promises';
import { AV_PIX_FMT_RGBA } from 'node-av/constants';
import { Frame } from 'node-av/lib';
import { writeAtomically } from '../files/atomic.js';
import { FilterChain } from './filter.js';
import type { Size } from './geometry.js';
import { Mp4Writer } from './mp4-writer.js';
import { TO_BT709 } from './picture-filters.js';
import { soundFromSamples } from './sound.js';

export interface DrawnVideo extends Size {
  fps: number;
  /** RGBA. One buffer may be drawn over and given again. */
  frames: Iterable<Uint8Array | Uint8ClampedArray>;
  /** Mono at 48 kHz, or frames from `levelledSound`. */
  sound?: Float32Array | Iterable<Frame>;
}

/** Writes drawn frames as an MP4, quickly and nearly losslessly. The file appears whole or not at all. */
export async function writeVideo(path: string, video: DrawnVideo): Promise<void> {
  const { width, height, fps } = video;
  if (width % 2 !== 0 || height % 2 !== 0) {
    throw new Error(`A video's width and height must be even, and these are ${width} and ${height}.`);
  }
  const sound = video.sound instanceof Float32Array ? soundFromSamples(video.sound) : (video.sound ?? []);
  await writeAtomically(path, async (draftPath) => {
    const writer = new Mp4Writer(draftPath, { width, height, fps, sound, preset: 'ultrafast', crf: 16 });
    await writeFrames(writer, video).finally(() => writer.close());
  });
}

async function writeFrames(writer: Mp4Writer, { width, height, fps, frames }: DrawnVideo): Promise<void> {
  const chain = new FilterChain('1/1', () => [`scale=${TO_BT709}:flags=fast_bilinear`, 'format=yuv420p']);
  let index = 0;
  for (const pixels of frames) {
    if (pixels.length !== width * height * 4) {
      throw new Error(`Frame ${index} has ${pixels.length} bytes, which is not ${width}×${height} RGBA.`);
    }
    const bytes = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.byteLength);
    const drawn = Frame.fromVideoBuffer(bytes, { width, height, format: AV_PIX_FMT_RGBA });
    const frame = chain.push(drawn)[0]!;
    writer.write(frame, index++ % Math.ceil(2 * fps) === 0);
    frame.free();
    drawn.free();
    await setImmediate();
  }
  chain.finish();
  writer.finish();
}
