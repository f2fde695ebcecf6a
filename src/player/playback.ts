import { type Segment, streamTimeS } from '../queue/segment.js';
import { INSTANT_S } from '../queue/segment-list.js';
import type { HoldReason, Timeline } from '../server/messages.js';
import type { Connection } from './connection.js';
import { CutSoftener } from './sound.js';
import { StreamVideo } from './stream-video.js';

const REPORT_EVERY_MS = 90;

export interface PlaybackListeners {
  onCut(segment: Segment): void;
  onUnsupported(): void;
}

/** Runs and holds the picture, and tells the station exactly what is on screen. */
export class Playback {
  readonly stream: StreamVideo;
  lastFrameMs = -Infinity;
  private readonly softener: CutSoftener;
  private held: HoldReason | null = null;
  private reported = { segmentIndex: -1, displayMs: -Infinity };
  private onScreen: { segment: Segment; frame: number } | null = null;
  private stopAtS: number | null = null;
  private isAtStop = false;

  constructor(
    readonly video: HTMLVideoElement,
    private readonly connection: Connection,
    private readonly listeners: PlaybackListeners,
  ) {
    this.stream = new StreamVideo(video, {
      onFrame: (segment, frame, displayMs) => this.onFrame(segment, frame, displayMs),
      onBroken: (segmentIndex) => connection.report({ type: 'unplayable', segmentIndex }),
      onUnsupported: listeners.onUnsupported,
    });
    this.softener = new CutSoftener(this.stream);
    video.addEventListener('waiting', () => this.hold('waiting'));
    for (const event of ['click', 'keydown']) addEventListener(event, () => this.allowSound());
  }

  join(timeline: Timeline): void {
    if (timeline.key !== this.stream.key) this.leave();
    this.stream.join(timeline);
    // The picture may have run on to the end of the timeline meanwhile, and the station extends it only if told.
    this.reported.displayMs = -Infinity;
    if (this.onScreen) this.reportFrame(this.onScreen.segment, this.onScreen.frame, performance.now());
    this.held = null;
    this.hold('waiting');
    if (this.isAtStop) this.connection.report({ type: 'reached', streamS: this.stopAtS! });
  }

  leave(): void {
    this.stream.leave();
    this.reported = { segmentIndex: -1, displayMs: -Infinity };
    this.onScreen = this.stopAtS = null;
    this.isAtStop = false;
  }

  /** Plays, unless there is a reason not to or the stop has been reached. */
  run(reason: HoldReason | null, stopAtS: number | null): void {
    if (this.isAtStop && stopAtS !== this.stopAtS) {
      this.isAtStop = false;
      // The pause may have come a frame or two late, and the next video is to be seen whole.
      this.video.currentTime = this.stopAtS! + INSTANT_S;
    }
    this.stopAtS = stopAtS;
    const holdsFor = reason ?? (this.isAtStop ? 'rating' : null);
    if (holdsFor) {
      this.video.pause();
      this.hold(holdsFor);
    } else if (this.video.paused) {
      this.play();
    }
  }

  private play(): void {
    this.video.play().catch((error: DOMException) => {
      // After a reload a browser may allow only silent play, until the next click.
      if (error.name !== 'NotAllowedError' || this.video.muted) return;
      this.video.muted = true;
      this.play();
    });
  }

  private allowSound(): void {
    if (navigator.userActivation?.hasBeenActive === false) return;
    this.video.muted = false;
    this.softener.connect();
  }

  private onFrame(segment: Segment, frame: number, displayMs: number): void {
    this.lastFrameMs = performance.now();
    if (this.video.paused) return;
    this.softener.planAhead();
    const stopAtS = (this.stopAtS ?? Infinity) - INSTANT_S;
    if (streamTimeS(segment, frame) < stopAtS) this.reportFrame(segment, frame, displayMs);
    if (streamTimeS(segment, frame + 1) < stopAtS) return;
    this.isAtStop = true;
    this.run(null, this.stopAtS);
    this.connection.report({ type: 'reached', streamS: this.stopAtS! });
  }

  private reportFrame(segment: Segment, frame: number, displayMs: number): void {
    this.onScreen = { segment, frame };
    const isCut = segment.index !== this.reported.segmentIndex;
    if (!isCut && displayMs - this.reported.displayMs < REPORT_EVERY_MS) return;
    this.held = null;
    this.reported = { segmentIndex: segment.index, displayMs };
    const clockS = this.connection.clock.at(displayMs);
    this.connection.report({ type: 'shown', clockS, segmentIndex: segment.index, frame });
    if (isCut) this.listeners.onCut(segment);
  }

  private hold(reason: HoldReason): void {
    if (reason === this.held) return;
    this.held = reason;
    this.connection.report({ type: 'hold', clockS: this.connection.clock.at(), reason });
  }
}
