import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Frame } from 'node-av/lib';
import { defragment } from './defragment.js';
import { FilterChain } from './filter.js';
import { fitInside, type Size } from './geometry.js';
import { Mp4Writer } from './mp4-writer.js';
import { SAMPLE_RATE } from './sound.js';
import { Source } from './source.js';

const KEYFRAME_EVERY_S = 2;

/** A stretch of normalised footage. */
export interface Excerpt {
  path: string;
  fps: number;
  fromFrame: number;
  /** Exclusive. */
  toFrame: number;
}

export interface JoinOptions extends Size {
  fps: number;
  /** `share` is 0..1. */
  onProgress?(share: number): void;
}

type Placed = Excerpt & { startFrame: number; frameCount: number };

/** Writes excerpts one after another as one MP4, with bars where a shape differs. It appears whole or not at all. */
export async function joinExcerpts(
  path: string,
  excerpts: readonly Excerpt[],
  options: JoinOptions,
): Promise<void> {
  const { width, height, fps } = options;
  let elapsedS = 0;
  const placed = excerpts.map((excerpt) => {
    const startFrame = Math.round(elapsedS * fps);
    elapsedS += (excerpt.toFrame - excerpt.fromFrame) / excerpt.fps;
    return { ...excerpt, startFrame, frameCount: Math.round(elapsedS * fps) - startFrame };
  });
  await mkdir(dirname(path), { recursive: true });
  const [partPath, wholePath] = [`${path}.${randomUUID()}.part`, `${path}.${randomUUID()}.part`];
  try {
    const sound = joinedSound(placed, fps);
    const writer = new Mp4Writer(partPath, { width, height, fps, sound, preset: 'superfast', crf: 20 });
    try {
      for (const excerpt of placed) {
        await writePictures(writer, excerpt, options);
        options.onProgress?.((excerpt.startFrame + excerpt.frameCount) / (elapsedS * fps));
      }
      writer.finish();
    } finally {
      writer.close();
    }
    defragment(partPath, wholePath);
    await rename(wholePath, path);
  } finally {
    for (const draft of [partPath, wholePath]) await rm(draft, { force: true });
  }
}

async function writePictures(
  writer: Mp4Writer,
  excerpt: Placed,
  { width, height, fps }: JoinOptions,
): Promise<void> {
  const { path, fromFrame, toFrame, frameCount } = excerpt;
  const source = new Source(path);
  const chain = new FilterChain('1/1', (frame) => {
    const size = fitInside(frame, { width, height }, true);
    return [`scale=${size.width}:${size.height}`, `pad=${width}:${height}:-1:-1`, 'setsar=1'];
  });
  let written = 0;
  const wantedFrame = (): number =>
    Math.min(toFrame - 1, fromFrame + Math.floor((written * excerpt.fps) / fps + 1e-6));
  try {
    for (const { frame, timeS } of source.frames(source.picture, fromFrame / excerpt.fps)) {
      const index = Math.round(timeS * excerpt.fps);
      if (index < wantedFrame()) continue;
      const fitted = chain.push(frame)[0]!;
      while (written < frameCount && wantedFrame() <= index) {
        writer.write(fitted, written++ % Math.ceil(KEYFRAME_EVERY_S * fps) === 0);
      }
      fitted.free();
      if (written === frameCount) return;
      await setImmediate();
    }
    throw new Error(`${path} is cut short. Ingest its source again.`);
  } finally {
    chain.finish();
    source.close();
  }
}

/** Each excerpt gives exactly the samples that its pictures last, so that sound never drifts from them. */
function* joinedSound(excerpts: readonly Placed[], fps: number): Generator<Frame> {
  const sampleAt = (frame: number): number => Math.round((frame / fps) * SAMPLE_RATE);
  for (const excerpt of excerpts) {
    const samples = sampleAt(excerpt.startFrame + excerpt.frameCount) - sampleAt(excerpt.startFrame);
    const fromS = excerpt.fromFrame / excerpt.fps;
    const source = new Source(excerpt.path);
    const chain = new FilterChain(`1/${SAMPLE_RATE}`, () => [
      'aresample=async=1:first_pts=0',
      `apad=whole_len=${samples}`,
      `atrim=end_sample=${samples}`,
    ]);
    try {
      // The packet that holds the first sample lies before the keyframe.
      for (const { frame, timeS } of source.frames(source.sound!, Math.max(0, fromS - 0.1))) {
        frame.pts = BigInt(Math.round((timeS - fromS) * SAMPLE_RATE));
        if (frame.pts >= samples) break;
        if (Number(frame.pts) + frame.nbSamples > 0) yield* chain.push(frame);
      }
      yield* chain.finish();
    } finally {
      source.close();
    }
  }
}
