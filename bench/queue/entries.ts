import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HISTOGRAM_BINS } from '../../src/fvid/footage.js';
import { seededRandom } from '../../src/math/random.js';

const [WIDTH, HEIGHT] = [64, 36];
const FRAME_BYTES = 3 * WIDTH * HEIGHT;

/** Small RGB frames of each video under a folder, read by the system's ffmpeg. */
export function readVideos(folder: string): Buffer[][] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.mp4'),
  );
  return names.sort().map((name) => {
    const output = ['-vf', `fps=10,scale=${WIDTH}:${HEIGHT}`, '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
    const { stdout, status } = spawnSync('ffmpeg', ['-i', join(folder, name), ...output], {
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`ffmpeg could not read ${name}.`);
    return Array.from({ length: stdout.length / FRAME_BYTES }, (_, at) =>
      stdout.subarray(at * FRAME_BYTES, (at + 1) * FRAME_BYTES),
    );
  });
}

/** For each clip, the histograms of one random crop of one video at `length` moments in a row. */
export function cropClips(videos: Buffer[][], count: number, length: number, seed: number): Float32Array[][] {
  const random = seededRandom(seed);
  const below = (limit: number): number => Math.floor(random.uniform() * limit);
  return Array.from({ length: count }, () => {
    const frames = videos[below(videos.length)];
    const [width, height] = [WIDTH - below(0.7 * WIDTH), HEIGHT - below(0.7 * HEIGHT)];
    const [left, top, start] = [below(WIDTH - width + 1), below(HEIGHT - height + 1), below(frames.length)];
    return Array.from({ length }, (_, moment) => {
      const frame = frames[(start + 7 * moment) % frames.length];
      const counts = new Float32Array(3 * HISTOGRAM_BINS);
      for (let y = top; y < top + height; y++) {
        for (let at = 3 * (y * WIDTH + left); at < 3 * (y * WIDTH + left + width); at++) {
          counts[(at % 3) * HISTOGRAM_BINS + (frame[at] >> 3)]++;
        }
      }
      return counts.map((pixels) => pixels / (width * height));
    });
  });
}
