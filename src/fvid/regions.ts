import { clamp } from '../math/scalar.js';
import type { Box, TrackedObject } from './footage.js';

export interface RegionKey extends Box {
  frame: number;
}

/** Something that a user boxed by hand. It moves evenly between its keys, and rests before and after them. */
export interface Region {
  label: string;
  fromFrame: number;
  /** Exclusive. */
  toFrame: number;
  /** At least one, in order. */
  keys: RegionKey[];
}

/** Track ids count down from -1, so they never meet a detector's. */
export function regionsAt(regions: readonly Region[], frame: number): TrackedObject[] {
  return regions.flatMap((region, index) =>
    frame >= region.fromFrame && frame < region.toFrame
      ? [{ ...regionBox(region, frame), label: region.label, trackId: -1 - index }]
      : [],
  );
}

export function regionBox({ keys }: Region, frame: number): Box {
  const before = keys.findLast((key) => key.frame <= frame) ?? keys[0]!;
  const after = keys.find((key) => key.frame > frame) ?? before;
  const share = clamp((frame - before.frame) / (after.frame - before.frame || 1), 0, 1);
  const between = (side: keyof Box): number => before[side] + share * (after[side] - before[side]);
  return { x: between('x'), y: between('y'), width: between('width'), height: between('height') };
}

/** Sets the box at a frame, and lengthens the region to include that frame. */
export function withKey(region: Region, key: RegionKey): Region {
  return {
    ...region,
    fromFrame: Math.min(region.fromFrame, key.frame),
    toFrame: Math.max(region.toFrame, key.frame + 1),
    keys: [...region.keys.filter(({ frame }) => frame !== key.frame), key].sort((a, b) => a.frame - b.frame),
  };
}

/** The same moments at another frame rate. `ratio` is the new rate over the old. */
export function retimeRegion(region: Region, ratio: number): Region {
  const retime = (frame: number): number => Math.round(frame * ratio);
  const keys = new Map(region.keys.map((key) => [retime(key.frame), key]));
  const fromFrame = retime(region.fromFrame);
  return {
    label: region.label,
    fromFrame,
    toFrame: Math.max(fromFrame + 1, retime(region.toFrame)),
    keys: [...keys].map(([frame, key]) => ({ ...key, frame })),
  };
}
