import { frameAt, type Segment, streamTimeS } from '../queue/segment.js';
import { INSTANT_S, type SegmentList } from '../queue/segment-list.js';
import { fragmentOf, type MediaStore, MissingMediaError, piecesToEnter } from './media-store.js';

const AHEAD_S = 8;
const BEHIND_S = 4;
/** Nearer than this, the decoder already holds the frames that a cut replaces. */
const DECODER_LEAD_S = 0.25;
/** Browsers round times to microseconds, and would drop an edge frame. More would let in a sample of sound per join. */
const WINDOW_SLACK_S = 3e-6;
const POLL_MS = 250;
/** An infinite duration would limit seeking to what is buffered. */
const ENDLESS_S = 1e8;

export interface FeederOptions {
  video: HTMLVideoElement;
  segments: SegmentList;
  store: MediaStore;
  startS: number;
  /** Segments that are known not to play. */
  broken: ReadonlySet<number>;
  onMissing(segment: Segment): void;
  onUnsupported(): void;
}

/** Keeps one Media Source buffer filled from the timeline, for a few seconds around the playhead. */
export class Feeder {
  /** The stream time up to which the buffer is complete. */
  fedToS: number;
  /** Whose bytes the browser is parsing, which is whom to blame for an error. */
  appending: Segment | null = null;

  private readonly source = new MediaSource();
  private buffer: SourceBuffer | null = null;
  private mimeType = '';
  private enteredIndex = -1;
  private cutAtS = Infinity;
  private mustFlush = false;
  private closed = false;
  private wake: () => void = () => {};

  constructor(private readonly options: FeederOptions) {
    this.fedToS = options.startS;
    const url = URL.createObjectURL(this.source);
    const open = (): void => {
      URL.revokeObjectURL(url);
      this.source.duration = ENDLESS_S;
      void this.run();
    };
    this.source.addEventListener('sourceopen', open, { once: true });
    options.video.src = url;
    options.video.currentTime = options.startS;
  }

  /** The timeline has changed from this time on. */
  cutAt(streamS: number): void {
    this.cutAtS = Math.min(this.cutAtS, streamS);
    this.wake();
  }

  close(): void {
    this.closed = true;
    this.wake();
  }

  private async run(): Promise<void> {
    while (!this.closed) {
      // The network may come back, and a fault in the media is met by the video's own error event.
      const progressed = await this.work().catch(() => false);
      if (progressed) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, POLL_MS);
      });
    }
  }

  private async work(): Promise<boolean> {
    const { video, segments, broken } = this.options;
    if (this.cutAtS < Infinity) return this.applyCut().then(() => true);
    if (video.buffered.length > 0 && video.buffered.start(0) < video.currentTime - 2 * BEHIND_S) {
      await this.update((buffer) => buffer.remove(0, video.currentTime - BEHIND_S));
    }

    const segment = segments.at(this.fedToS);
    if (!segment || this.fedToS > video.currentTime + AHEAD_S) return false;
    if (broken.has(segment.index) || this.fedToS >= segments.endS(segment) - INSTANT_S) {
      const next = segments.after(segment);
      if (next) this.fedToS = next.streamStartS;
      return next !== undefined || this.cutAtS < Infinity;
    }
    try {
      return await this.feed(segment);
    } catch (error) {
      if (!(error instanceof MissingMediaError)) throw error;
      this.options.onMissing(segment);
      return true;
    }
  }

  private async applyCut(): Promise<void> {
    const atS = this.cutAtS;
    this.cutAtS = Infinity;
    if (!this.buffer) return;
    if (atS < this.fedToS - INSTANT_S && atS < this.options.video.currentTime + DECODER_LEAD_S)
      this.mustFlush = true;
    this.fedToS = Math.min(this.fedToS, atS);
    await this.update((buffer) => buffer.remove(Math.max(0, atS - INSTANT_S), Infinity));
  }

  /** Appends one more fragment. The buffer runs a fragment ahead of `fedToS`, so that sound outlasts picture. */
  private async feed(segment: Segment): Promise<boolean> {
    const { video, segments, store } = this.options;
    const { fragments, mimeType } = (await store.describe(segment.hash)).media;
    const frame = frameAt(segment, this.fedToS);
    const following = fragmentOf(fragments, frame) + 1;
    const entering = this.enteredIndex !== segment.index;
    const names = entering
      ? piecesToEnter(fragments, frame)
      : [following].filter((index) => index in fragments);
    const pieces = await Promise.all(names.map((name) => store.piece(segment.hash, name)));
    if (this.closed || this.cutAtS < Infinity) return true;
    if (entering && !MediaSource.isTypeSupported(mimeType)) {
      this.close();
      this.options.onUnsupported();
      return false;
    }

    const endS = segments.endS(segment);
    if (entering) this.enter(segment, mimeType);
    this.buffer!.appendWindowEnd = endS + WINDOW_SLACK_S;
    this.appending = segment;
    for (const piece of pieces) await this.update((buffer) => buffer.appendBuffer(piece));
    this.appending = null;
    this.enteredIndex = segment.index;
    this.fedToS = Math.min(endS, streamTimeS(segment, fragments[following]?.frame ?? segment.toFrame));

    if (entering && this.mustFlush) {
      this.mustFlush = false;
      video.currentTime += INSTANT_S;
    }
    return true;
  }

  private enter(segment: Segment, mimeType: string): void {
    if (!this.buffer) this.buffer = this.source.addSourceBuffer(mimeType);
    else if (mimeType !== this.mimeType) this.buffer.changeType(mimeType);
    this.mimeType = mimeType;
    // Forgets the rest of a piece that was cut short.
    this.buffer.abort();
    this.buffer.timestampOffset = streamTimeS(segment, 0);
    this.buffer.appendWindowStart = Math.max(0, segment.streamStartS - WINDOW_SLACK_S);
  }

  private update(start: (buffer: SourceBuffer) => void): Promise<void> {
    const buffer = this.buffer!;
    return new Promise((resolve, reject) => {
      buffer.onupdateend = () => resolve();
      buffer.onerror = () => reject(new Error('The media could not be parsed.'));
      start(buffer);
    });
  }
}
