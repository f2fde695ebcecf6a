import { type Segment, streamTimeS } from './segment.js';

/** Stream times this close are the same instant: less than one audio sample, more than a container's rounding. */
export const INSTANT_S = 1e-5;
const KEPT_SEGMENTS = 32;

/** The recent timeline, as those who follow the engine's cuts see it. */
export class SegmentList {
  private segments: Segment[] = [];

  /** Replaces what the timeline held from the segment's start on. False if the segment is not new. */
  add(segment: Segment): boolean {
    if (segment.index <= (this.segments.at(-1)?.index ?? -1)) return false;
    const earlier = this.segments.filter(
      ({ streamStartS }) => streamStartS < segment.streamStartS - INSTANT_S,
    );
    this.segments = [...earlier.slice(1 - KEPT_SEGMENTS), segment];
    return true;
  }

  all(): readonly Segment[] {
    return this.segments;
  }

  byIndex(index: number): Segment | undefined {
    return this.segments.find((segment) => segment.index === index);
  }

  /** The last segment to start by this time. */
  at(streamS: number): Segment | undefined {
    return this.segments.findLast(({ streamStartS }) => streamStartS <= streamS + INSTANT_S);
  }

  after(segment: Segment): Segment | undefined {
    return this.segments.find(({ index }) => index > segment.index);
  }

  endS(segment: Segment): number {
    return Math.min(streamTimeS(segment, segment.toFrame), this.after(segment)?.streamStartS ?? Infinity);
  }
}
