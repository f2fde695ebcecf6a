import { frameAt, type Segment } from '../queue/segment.js';
import { SegmentList } from '../queue/segment-list.js';
import type { Timeline } from '../server/messages.js';
import { Feeder } from './feeder.js';
import { MediaStore } from './media-store.js';

const WATCH_MS = 250;
const GAP_AFTER_MS = 500;
const BROKEN_AFTER_MS = 6000;
/** A decode error comes about this long before its frame is due. */
const DECODE_AHEAD_S = 0.4;

export interface StreamListeners {
  /** `displayMs` is on the page's `performance` clock. */
  onFrame?(segment: Segment, frame: number, displayMs: number): void;
  onBroken?(segmentIndex: number): void;
  onUnsupported(): void;
}

export function browserCanPlay(): boolean {
  return (
    'MediaSource' in window &&
    'requestVideoFrameCallback' in HTMLVideoElement.prototype &&
    MediaSource.isTypeSupported('video/mp4; codecs="avc1.640028,mp4a.40.2"')
  );
}

/** Plays a session's timeline in one video element, and gets past whatever stops it. */
export class StreamVideo {
  readonly store = new MediaStore();
  segments = new SegmentList();
  /** The session that it plays. */
  key: string | null = null;
  private feeder: Feeder | null = null;
  private broken = new Set<number>();
  /** Of the last frame shown. After an error, `currentTime` may be at the end of the endless duration. */
  private positionS = 0;
  private lastTimeS = -1;
  private stuckMs = 0;

  constructor(
    readonly video: HTMLVideoElement,
    private readonly listeners: StreamListeners,
  ) {
    for (const event of ['error', 'ended']) video.addEventListener(event, () => this.recover());
    setInterval(() => this.watch(), WATCH_MS);
    const onFrame: VideoFrameRequestCallback = (_now, { mediaTime, expectedDisplayTime }) => {
      video.requestVideoFrameCallback(onFrame);
      this.positionS = mediaTime;
      const segment = this.segments.at(mediaTime);
      if (segment) listeners.onFrame?.(segment, frameAt(segment, mediaTime), expectedDisplayTime);
    };
    video.requestVideoFrameCallback(onFrame);
  }

  /** Joins a session, or catches up with the one that it plays. */
  join(timeline: Timeline): void {
    const isNew = timeline.key !== this.key;
    if (isNew) this.leave();
    this.key = timeline.key;
    for (const segment of timeline.segments) this.add(segment);
    if (isNew) this.restartAt(timeline.streamS);
    for (const index of this.broken) if (this.segments.byIndex(index)) this.listeners.onBroken?.(index);
  }

  leave(): void {
    this.feeder?.close();
    this.feeder = null;
    this.key = null;
    this.segments = new SegmentList();
    this.broken = new Set();
    this.video.removeAttribute('src');
    this.video.load();
  }

  add(segment: Segment): void {
    if (this.segments.add(segment)) this.feeder?.cutAt(segment.streamStartS);
  }

  /** Starts a new buffer at this time. */
  restartAt(startS: number): void {
    const wasPlaying = !this.video.paused || this.video.ended;
    this.positionS = startS;
    this.feeder?.close();
    this.feeder = new Feeder({
      video: this.video,
      segments: this.segments,
      store: this.store,
      startS,
      broken: this.broken,
      onMissing: (segment) => this.giveUp(segment),
      onUnsupported: this.listeners.onUnsupported,
    });
    // A pause can overtake this, and is then what was wanted.
    if (wasPlaying) this.video.play().catch(() => {});
  }

  private giveUp(segment: Segment | undefined): void {
    if (!segment || this.broken.has(segment.index)) return;
    this.broken.add(segment.index);
    this.listeners.onBroken?.(segment.index);
  }

  /** An error ends a Media Source for good. */
  private recover(): void {
    if (!this.feeder) return;
    this.giveUp(this.feeder.appending ?? this.segments.at(this.positionS + DECODE_AHEAD_S));
    this.restartAt(this.positionS);
  }

  private watch(): void {
    const { currentTime, paused, buffered } = this.video;
    this.stuckMs = this.feeder && !paused && currentTime === this.lastTimeS ? this.stuckMs + WATCH_MS : 0;
    this.lastTimeS = currentTime;
    if (this.stuckMs < GAP_AFTER_MS) return;

    const starts = Array.from({ length: buffered.length }, (_, range) => buffered.start(range));
    const beyondGapS = starts.find((startS) => startS > currentTime);
    if (beyondGapS !== undefined) {
      this.video.currentTime = this.positionS = beyondGapS;
    } else if (this.stuckMs >= BROKEN_AFTER_MS && this.feeder!.fedToS > currentTime + DECODE_AHEAD_S) {
      this.stuckMs = 0;
      this.recover();
    }
  }
}
