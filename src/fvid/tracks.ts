import type { Footage, Shot } from './footage.js';

export interface TrackSpan {
  trackId: number;
  label: string;
  fromFrame: number;
  /** Exclusive. */
  toFrame: number;
}

export function tracksOf(footage: Footage, shot: Shot): TrackSpan[] {
  const tracks = new Map<number, TrackSpan>();
  for (let frame = shot.fromFrame; frame < shot.toFrame; frame++) {
    for (const { trackId, label } of footage.frame(frame).objects) {
      const fromFrame = tracks.get(trackId)?.fromFrame ?? frame;
      tracks.set(trackId, { trackId, label, fromFrame, toFrame: frame + 1 });
    }
  }
  return [...tracks.values()];
}
