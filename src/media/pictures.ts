import type { Frame } from 'node-av/lib';
import { FilterChain } from './filter.js';
import type { Size } from './geometry.js';
import { normalisingFilters, normalSize } from './picture-filters.js';
import type { Source } from './source.js';

export interface Span {
  fromS: number;
  durationS: number;
}

/** One of the source's pictures, on a timeline of constant rate. */
export interface Picture {
  /** Whoever takes it frees it. */
  frame: Frame;
  /** How many frames it stays for; at least 1. */
  frameCount: number;
}

export interface PictureOptions {
  fps: number;
  maxHeight: number;
  /** The whole video by default. */
  span?: Span;
}

/** The source's pictures, normalised. Each is filtered once however long it stays, and never if it is dropped. */
export function* normalPictures(source: Source, options: PictureOptions): Generator<Picture> {
  let size: Size | undefined;
  const chain = new FilterChain('1/1', (frame) => {
    size ??= normalSize(source.picture, frame, options.maxHeight);
    return normalisingFilters(source.picture, frame, size);
  });
  // Filters keep the order and number of frames, but a deinterlacer hands them on late.
  const frameCounts: number[] = [];
  const counted = (frame: Frame): Picture => ({ frame, frameCount: frameCounts.shift() ?? 1 });
  for (const { frame, frameCount } of retimedPictures(source, options)) {
    frameCounts.push(frameCount);
    const filtered = chain.push(frame);
    frame.free();
    yield* filtered.map(counted);
  }
  yield* chain.finish().map(counted);
}

function* retimedPictures(source: Source, { fps, span }: PictureOptions): Generator<Picture> {
  const { fromS, durationS: spanS } = span ?? { fromS: 0, durationS: Infinity };
  const lastSlot = Math.round(spanS * fps);
  // The nudge keeps times that fall just between two frames, as 60 fps into 30 does, from jittering.
  const slotAt = (timeS: number): number => Math.min(lastSlot, Math.round((timeS - fromS) * fps - 0.1));
  let held: Frame | null = null;
  let filled = 0;
  let endS = 0;
  for (const { frame, timeS, durationS } of source.frames(source.picture, fromS)) {
    const slot = slotAt(timeS);
    if (held && slot > filled) {
      yield { frame: held, frameCount: slot - filled };
      filled = slot;
    } else {
      held?.free();
    }
    if (filled >= lastSlot) return;
    held = frame.clone()!;
    held.pts = BigInt(filled);
    endS = timeS + durationS;
  }
  if (held && slotAt(endS) > filled) yield { frame: held, frameCount: slotAt(endS) - filled };
  else held?.free();
}
