import type { Traits } from '../interest/taste.js';
import type { Listing } from './listing.js';
import type { Played } from './policy.js';
import { frameAt, type Segment, streamTimeS } from './segment.js';

/** A player may still report a segment for a moment after it was replaced. */
const REMEMBERED_SEGMENTS = 64;

/** A segment with what the queue knew when it chose it. */
export interface Slot {
  segment: Segment;
  listing: Listing;
  traits: Traits;
  /** Its length was set when it was chosen, so the policy is not asked whether it stays. */
  timed: boolean;
  /** It belongs to the opening, whose lengths may be trimmed for a smoother cut. */
  opens: boolean;
}

/** The committed segments, in order. */
export class Timeline {
  readonly history: Played[] = [];
  readonly slots: Slot[] = [];
  private readonly recent = new Map<number, Slot>();
  nextIndex = 0;
  /** Where the next segment starts if nothing is cut short. */
  endS = 0;

  append(slot: Slot): void {
    const { segment, listing } = slot;
    const { streamStartS, fromFrame, toFrame } = segment;
    this.slots.push(slot);
    this.history.push({ clip: listing.clip, streamStartS, lengthS: (toFrame - fromFrame) / segment.fps });
    listing.showings.push({ streamStartS, fromFrame, toFrame });
    this.recent.set(segment.index, slot);
    this.recent.delete(segment.index - REMEMBERED_SEGMENTS);
    this.nextIndex = segment.index + 1;
    this.endS = streamTimeS(segment, toFrame);
  }

  /** Drops all from the first frame at or after this time. */
  truncate(streamS: number): void {
    while (this.slots.length > 0 && this.slots.at(-1)!.segment.streamStartS >= streamS - 1e-6) {
      const { segment, listing } = this.slots.pop()!;
      this.history.pop();
      listing.showings.pop();
      this.endS = segment.streamStartS;
    }
    const last = this.slots.at(-1);
    if (!last || streamS >= this.endS) return;
    const { segment, listing } = last;
    const toFrame = segment.fromFrame + Math.ceil((streamS - segment.streamStartS) * segment.fps - 1e-6);
    this.endS = streamTimeS(segment, toFrame);
    this.history.at(-1)!.lengthS = this.endS - segment.streamStartS;
    listing.showings.at(-1)!.toFrame = toFrame;
  }

  find(segmentIndex: number): Slot | null {
    return this.recent.get(segmentIndex) ?? null;
  }

  /** What plays at a stream time. Null past the end. */
  at(streamS: number): { slot: Slot; frame: number } | null {
    if (streamS >= this.endS) return null;
    const slot = this.slots.findLast(({ segment }) => segment.streamStartS <= streamS + 1e-6);
    return slot ? { slot, frame: frameAt(slot.segment, streamS) } : null;
  }
}
