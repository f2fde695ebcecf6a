import { type Credit, GRID_COLUMNS, GRID_ROWS, type TrackedObject } from '../fvid/footage.js';
import { frameAt } from '../queue/segment.js';
import type { FrameRun, ScrubReport, ScrubRequest } from '../server/messages.js';
import { api } from './api.js';
import { boxElement, make } from './dom.js';
import { Recent } from './recent.js';

const RUN_FRAMES = 120;
const KEPT_RUNS = 24;

/** The frame that is really on show, which can lag the playhead. */
export interface ShownFrame {
  hash: string;
  frame: number;
  pageS: number;
  objects: TrackedObject[];
  credit: Credit | null;
}

export function labelledBox(object: TrackedObject, className = ''): HTMLElement {
  return boxElement(make('div', { className: `box ${className}` }, make('span', {}, object.label)), object);
}

/** Footage at any instant. Where the video has gone, its luminance grid stands in. */
export class Picture {
  /** For the page's boxes. */
  readonly overlay = make('div', { className: 'overlay' });
  private readonly player = make('iframe', { src: '/dashboard/scrub', title: 'The picture', tabIndex: -1 });
  private readonly standIn = make('canvas', {
    className: 'stand-in',
    width: GRID_COLUMNS,
    height: GRID_ROWS,
  });
  private readonly caption = make('p', { className: 'caption' });
  private readonly runs = new Recent<FrameRun>(
    KEPT_RUNS,
    (key) => api(`frames/${key}/${RUN_FRAMES}`),
    () => this.redraw(),
  );
  private readonly missing = new Set<string>();
  private canPlay = true;
  private wanted: { request: ScrubRequest; luminance: number } | null = null;
  private sent: ScrubRequest | null = null;
  private shown: Pick<ShownFrame, 'hash' | 'frame' | 'pageS'> | null = null;

  constructor(
    private readonly host: HTMLElement,
    public onShown?: (shown: ShownFrame) => void,
  ) {
    host.append(this.player, this.standIn, this.overlay, this.caption);
    addEventListener('message', ({ source, data }: MessageEvent<ScrubReport>) => {
      if (source === this.player.contentWindow) this.hear(data);
    });
  }

  /** `luminance` is all that is left to show when the .fvid has gone too. */
  show(request: ScrubRequest, luminance = 0): void {
    this.wanted = { request, luminance };
    const segment = request.segments[0]!;
    if (this.hasVideo(segment.hash)) return this.send(request);
    this.rest();
    this.shown = { hash: segment.hash, frame: frameAt(segment, request.streamS), pageS: request.pageS };
    this.redraw();
  }

  /** A flat grey, in linear luminance, in place of any footage. */
  showFlat(luminance: number, caption: string): void {
    this.rest();
    this.wanted = this.shown = null;
    this.overlay.replaceChildren();
    delete this.host.dataset.frame;
    this.cover(() => luminance, caption);
  }

  redraw(): void {
    if (!this.shown || !this.wanted) return;
    const { hash, frame } = this.shown;
    const fromFrame = frame - (frame % RUN_FRAMES);
    const run = this.runs.get(`${hash}/${fromFrame}`);
    // Ahead of a playing picture.
    if (frame - fromFrame > RUN_FRAMES / 2) this.runs.get(`${hash}/${fromFrame + RUN_FRAMES}`);
    const data = run?.frames[frame - fromFrame];
    const { luminance } = this.wanted;
    if (this.hasVideo(hash)) {
      this.standIn.hidden = true;
      this.caption.textContent = '';
    } else {
      const cause = this.canPlay ? 'The video is not in this home' : 'This browser cannot play the video';
      this.cover((cell) => data?.luminanceGrid[cell] ?? luminance, `${cause}, so its brightness stands in.`);
    }
    this.host.dataset.frame = `${hash}/${frame}`;
    this.onShown?.({ ...this.shown, objects: data?.objects ?? [], credit: run?.credit ?? null });
  }

  private hear(report: ScrubReport): void {
    if (report.type === 'shown') {
      if (!this.wanted || !this.hasVideo(this.wanted.request.segments[0]!.hash)) return;
      this.shown = report;
      return this.redraw();
    }
    if (report.type === 'missing') this.missing.add(report.hash);
    if (report.type === 'unsupported') this.canPlay = false;
    if (this.wanted) this.show(this.wanted.request, this.wanted.luminance);
  }

  private hasVideo(hash: string): boolean {
    return this.canPlay && !this.missing.has(hash);
  }

  private send(request: ScrubRequest): void {
    this.sent = request;
    this.player.contentWindow?.postMessage(request, location.origin);
  }

  /** Stops a video that is about to be covered. */
  private rest(): void {
    if (this.sent?.rate) this.send({ ...this.sent, rate: 0 });
  }

  private cover(luminanceOf: (cell: number) => number, caption: string): void {
    const context = this.standIn.getContext('2d')!;
    for (let cell = 0; cell < GRID_COLUMNS * GRID_ROWS; cell++) {
      const linear = luminanceOf(cell);
      context.fillStyle = `color(srgb-linear ${linear} ${linear} ${linear})`;
      context.fillRect(cell % GRID_COLUMNS, Math.floor(cell / GRID_COLUMNS), 1, 1);
    }
    this.standIn.hidden = false;
    this.caption.textContent = caption;
  }
}
