import type { Cut } from '../engine/messages.js';
import type { Clip, FootageLookup } from '../fvid/footage.js';
import { frameAt, streamTimeS } from '../queue/segment.js';
import { SegmentList } from '../queue/segment-list.js';
import type { Sight } from '../simulation/watcher.js';
import type { HoldReason, Position } from './state.js';

/** A picture that has not been reported for this long is not known to be moving. */
const REPORT_LASTS_S = 0.5;

/** Where the viewer's player is on the timeline, from the engine's cuts and the player's reports. */
export class Playhead {
  readonly segments = new SegmentList();
  streamS = 0;
  held: HoldReason | null = 'waiting';
  private readonly cuts = new Map<number, Cut>();
  private last: { cut: Cut; timeS: number } | null = null;
  private flat: number | null = null;

  constructor(private readonly footage: FootageLookup) {}

  add(cut: Cut): void {
    this.segments.add(cut.segment);
    this.cuts.set(cut.segment.index, cut);
    for (const index of this.cuts.keys()) if (!this.segments.byIndex(index)) this.cuts.delete(index);
  }

  /** Null if the timeline holds no such frame. `cut` is set when this frame confirms one. */
  shown(segmentIndex: number, frame: number, timeS: number): { position: Position; cut: Cut | null } | null {
    const cut = this.cuts.get(segmentIndex);
    if (!cut || frame < cut.segment.fromFrame || frame >= cut.segment.toFrame) return null;
    const confirms = cut !== this.last?.cut;
    this.last = { cut, timeS };
    this.streamS = streamTimeS(cut.segment, frame);
    this.held = this.flat = null;
    const footage = this.footage(cut.segment.hash);
    const { title, topic } = cut.choice.clip;
    const position = {
      streamS: this.streamS,
      title,
      topic,
      credit: footage.header.credit,
      objects: footage.frame(frame).objects,
    };
    return { position, cut: confirms ? cut : null };
  }

  clipOf(segmentIndex: number): Clip | undefined {
    return this.cuts.get(segmentIndex)?.choice.clip;
  }

  hold(reason: HoldReason, flat: number | null = null): void {
    this.held = reason;
    this.flat = flat;
  }

  sight(timeS: number): Sight | null {
    if (this.flat !== null) return { luminance: this.flat };
    if (this.held || !this.last || timeS - this.last.timeS > REPORT_LASTS_S) return null;
    const { segment, choice } = this.last.cut;
    return { clip: choice.clip, frame: this.footage(segment.hash).frame(frameAt(segment, this.streamS)) };
  }
}
