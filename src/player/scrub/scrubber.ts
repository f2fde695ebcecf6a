import { clamp } from '../../math/scalar.js';
import { frameAt, streamTimeS } from '../../queue/segment.js';
import type { ScrubReport, ScrubRequest } from '../../server/messages.js';
import { StreamVideo } from '../stream-video.js';

/** Outside these rates the picture goes from still to still. */
const PLAYED_RATES = { slowest: 0.2, fastest: 4 };
/** In seconds of the page's clock at normal speed. */
const IN_STEP_S = 0.04;
const TOO_FAR_S = 0.7;
const SEEK_PATIENCE_MS = 3000;

/** Follows a page's playhead: by playing when it can, and else by seeking, always to the latest wish. */
export class Scrubber {
  private readonly stream: StreamVideo;
  private wanted: ScrubRequest | null = null;
  /** The request that a seek is under way for. */
  private sought: ScrubRequest | null = null;
  private timeline = '';
  private joins = 0;
  private patience = 0;

  constructor(
    private readonly video: HTMLVideoElement,
    private readonly lastPicture: HTMLCanvasElement,
    private readonly report: (message: ScrubReport) => void,
  ) {
    this.stream = new StreamVideo(video, {
      onFrame: (segment, frame) => {
        if (video.paused || this.sought || !this.wanted) return;
        const pageS = this.wanted.pageS + streamTimeS(segment, frame) - this.wanted.streamS;
        report({ type: 'shown', hash: segment.hash, frame, pageS });
      },
      onBroken: (index) => {
        report({ type: 'missing', hash: this.stream.segments.byIndex(index)!.hash });
        if (this.sought?.segments[0]!.index === index) this.endSeek();
      },
      onUnsupported: () => report({ type: 'unsupported' }),
    });
    for (const event of ['seeked', 'loadeddata']) video.addEventListener(event, () => this.land());
  }

  want(request: ScrubRequest): void {
    this.wanted = request;
    if (!this.sought) this.follow(request);
  }

  private follow(request: ScrubRequest): void {
    const { video, stream } = this;
    const { timeline, segments, streamS, rate } = request;
    const segment = segments[0]!;
    const frame = frameAt(segment, streamS);
    const middleS = streamTimeS(segment, frame + 0.5);
    if (timeline !== this.timeline || !this.isBuffered(middleS)) return this.rejoin(request, middleS);
    for (const each of segments) stream.add(each);

    const behindS = (streamS - video.currentTime) / Math.max(1, rate);
    const plays = rate >= PLAYED_RATES.slowest && rate <= PLAYED_RATES.fastest;
    if (plays && Math.abs(behindS) < TOO_FAR_S) {
      // Catching up by rate, since a seek would freeze the picture.
      video.playbackRate = rate * (Math.abs(behindS) < IN_STEP_S ? 1 : clamp(1 + 2 * behindS, 0.5, 2));
      if (video.paused) video.play().catch(() => {});
    } else if (video.paused && !video.seeking && Math.abs(video.currentTime - middleS) < 0.1 / segment.fps) {
      this.reportStill(request);
    } else {
      this.beginSeek(request);
      video.currentTime = middleS;
    }
  }

  private rejoin(request: ScrubRequest, streamS: number): void {
    const { video, lastPicture } = this;
    // A new buffer starts black, which would flicker under a dragged slider.
    if (video.readyState >= video.HAVE_CURRENT_DATA) {
      Object.assign(lastPicture, { width: video.videoWidth, height: video.videoHeight, hidden: false });
      lastPicture.getContext('2d')!.drawImage(video, 0, 0);
    }
    this.beginSeek(request);
    this.timeline = request.timeline;
    this.stream.join({ key: String(++this.joins), segments: request.segments, streamS });
  }

  private beginSeek(request: ScrubRequest): void {
    this.video.pause();
    this.sought = request;
    // A seek that never lands must not hold up a later wish.
    this.patience = window.setInterval(() => this.wanted !== request && this.endSeek(), SEEK_PATIENCE_MS);
  }

  private land(): void {
    const { video, sought } = this;
    if (video.seeking || video.readyState < video.HAVE_CURRENT_DATA) return;
    this.lastPicture.hidden = true;
    if (!sought) return;
    this.reportStill(sought);
    this.endSeek();
  }

  private endSeek(): void {
    const { sought, wanted } = this;
    clearInterval(this.patience);
    this.sought = null;
    if (wanted && wanted !== sought) this.follow(wanted);
  }

  private reportStill({ segments: [segment], streamS, pageS }: ScrubRequest): void {
    this.report({ type: 'shown', hash: segment!.hash, frame: frameAt(segment!, streamS), pageS });
  }

  private isBuffered(timeS: number): boolean {
    const { buffered } = this.video;
    return Array.from({ length: buffered.length }).some(
      (_, range) => buffered.start(range) <= timeS && timeS < buffered.end(range),
    );
  }
}
