/** A stretch of one clip on the stream's timeline. It plays until the next segment starts. */
export interface Segment {
  /** Counts up from 0 within a session. */
  index: number;
  clipId: string;
  hash: string;
  fps: number;
  /** A keyframe. */
  fromFrame: number;
  /** Exclusive: the furthest that it may play. The next segment starts there or at an earlier frame. */
  toFrame: number;
  /** Stream time, which stands still while the player does. */
  streamStartS: number;
}

/** The stream time at which a frame of this segment appears. */
export function streamTimeS(segment: Segment, frame: number): number {
  return segment.streamStartS + (frame - segment.fromFrame) / segment.fps;
}

/** The frame of this segment that is on screen at a stream time. */
export function frameAt(segment: Segment, streamS: number): number {
  // Media clocks round to microseconds, and can land just before a frame's start.
  const frame = segment.fromFrame + Math.floor((streamS - segment.streamStartS) * segment.fps + 0.05);
  return Math.max(segment.fromFrame, Math.min(segment.toFrame - 1, frame));
}
