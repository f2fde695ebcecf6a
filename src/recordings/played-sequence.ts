import type { Cut } from '../engine/messages.js';
import type { Segment } from '../queue/segment.js';
import type { SequenceItem } from '../queue/settings.js';

/** What a session's cuts came to, in the form that `yoked` repeats. */
export function playedSequence(cuts: readonly Cut[]): SequenceItem[] {
  const played: Segment[] = [];
  for (const { segment } of cuts) {
    // A later cut at the same stream time or before it replaced this one, which therefore never played.
    while ((played.at(-1)?.streamStartS ?? -Infinity) >= segment.streamStartS) played.pop();
    played.push(segment);
  }
  return played.map(({ clipId, fromFrame, streamStartS }, index) => {
    const next = played[index + 1];
    return next ? { clipId, fromFrame, lengthS: next.streamStartS - streamStartS } : { clipId, fromFrame };
  });
}
