import { bisectRight } from 'd3-array';
import { creditLine } from '../../fvid/credit.js';
import { type Region, regionsAt } from '../../fvid/regions.js';
import type { SessionOutline, SessionWindow, ShownCut, Traces } from '../../server/messages.js';
import { percent } from '../../text/numbers.js';
import { ActivityPanel } from '../activity-panel.js';
import { api, attempt } from '../api.js';
import { find } from '../dom.js';
import { labelledBox, type Picture, type ShownFrame } from '../picture.js';
import { Recent } from '../recent.js';
import { Transport } from '../transport.js';
import { dotted } from '../words.js';
import { Captions } from './captions.js';
import { Decisions } from './decisions.js';
import { GazeTrail } from './gaze-trail.js';
import { Lanes } from './lanes.js';
import { Notes } from './notes.js';
import { indexAt, Story } from './story.js';
import { clipBars, noteMarks } from './strips.js';

const WINDOW_S = 30;
const KEPT_WINDOWS = 12;
const KEPT_REGIONS = 200;

/** Keeps the picture, gaze, traces, decisions and notes at one instant of a session. */
export class Replay {
  private readonly story: Story;
  private readonly route: string;
  private readonly seek = (timeS: number): void => this.transport.seek(timeS);
  private readonly transport = new Transport(find('transport'), {
    arrowS: 5,
    show: (timeS, rate) => this.show(timeS, rate),
  });
  private readonly gaze = new GazeTrail(find('stage'));
  private readonly windows = new Recent<SessionWindow>(
    KEPT_WINDOWS,
    (fromS) => api(`${this.route}/window/${fromS}/${WINDOW_S}`),
    () => this.transport.refresh(),
  );
  private readonly regions = new Recent<Region[]>(
    KEPT_REGIONS,
    (hash) => api(`regions/${hash}`),
    () => this.picture.redraw(),
  );
  private readonly activity = new ActivityPanel(find('activity'));
  private readonly lanes: Lanes;
  private readonly decisions: Decisions;
  private readonly notes: Notes;
  private readonly captions: Captions;
  private overview: Traces | null = null;
  private isPlaying = false;

  constructor(
    outline: SessionOutline,
    private readonly picture: Picture,
  ) {
    picture.onShown = (shown) => this.drawOver(shown);
    this.route = `sessions/${outline.session.id}`;
    this.story = new Story(outline);
    this.lanes = new Lanes(this.story, this.seek);
    this.decisions = new Decisions(this.story, this.seek);
    this.notes = new Notes(outline.notes, this.seek);
    this.captions = new Captions(outline.session.id, this.seek);
  }

  /** At a session time, or else at the first clip. */
  start(atS: number | null): void {
    const { story, transport } = this;
    const whole = { fromS: 0, toS: story.outline.session.durationS };
    const first = story.showings[0];
    transport.track.append(...clipBars(story, whole, false), ...noteMarks(story, whole));
    find('whole').onchange = () => attempt(this.loadOverview());
    transport.load(whole.toS, first?.cut.segment.fps ?? 30, atS ?? first?.timeS ?? 0);
  }

  private show(timeS: number, rate: number): boolean {
    const window = this.windowAt(timeS);
    this.isPlaying = rate > 0;
    // One at a time, so that a dragged slider does not queue up every window that it passes.
    if (!window && !this.windows.isLoading) this.windows.get(String(this.windowStart(timeS)));
    if (!window) return false;
    if (this.isPlaying) this.windows.get(String(this.windowStart(timeS + WINDOW_S)));

    const screen = this.story.onScreen(window.sights, timeS);
    if (screen.cut) {
      const { segments, streamS } = screen;
      const request = { timeline: this.route, segments, streamS, rate, pageS: timeS };
      this.picture.show(request, window.luminance[stepAt(window, timeS)] ?? 0);
    } else {
      this.picture.showFlat(screen.luminance, screen.caption);
      this.drawGaze(timeS);
      find('credit').textContent = '';
    }
    // A playing picture sets the pace for the rest, however fast it is asked to go.
    if (!this.isPlaying || !screen.cut) this.drawPanels(window, timeS);
    return true;
  }

  private drawPanels(window: SessionWindow, timeS: number): void {
    const [fromS, step] = [this.windowStart(timeS), stepAt(window, timeS)];
    const wantsWhole = find<HTMLInputElement>('whole').checked;
    if (wantsWhole && this.overview)
      this.lanes.draw(this.overview, { fromS: 0, toS: this.transport.durationS });
    else this.lanes.draw(window, { fromS, toS: fromS + WINDOW_S });
    this.lanes.markAt(timeS, window, step);
    this.decisions.markAt(timeS);
    this.notes.markAt(timeS);
    this.activity.follow(`${this.route}/activity/${Math.floor(timeS)}`);
    this.captions.markAt(timeS);
    this.describe(this.story.onScreen(window.sights, timeS).cut, window, step, timeS);
  }

  private windowAt(timeS: number): SessionWindow | null {
    return this.windows.peek(String(this.windowStart(timeS)));
  }

  private windowStart(timeS: number): number {
    return WINDOW_S * Math.floor(Math.min(timeS, this.transport.durationS) / WINDOW_S);
  }

  private async loadOverview(): Promise<void> {
    this.overview ??= await api<Traces>(`${this.route}/overview`);
    this.transport.refresh();
  }

  private describe(cut: ShownCut | null, window: SessionWindow, step: number, timeS: number): void {
    const [movement, lookedAt] = [window.movement[step], window.lookedAt[step]];
    const attention = window.outlooks[indexAt(window.outlooks, timeS)]?.attention ?? 'unknown';
    find('now-playing').textContent = cut && dotted(cut.choice.clip.topic, cut.choice.clip.title);
    find('why').textContent =
      cut && dotted(cut.choice.reason, `chosen with a chance of ${percent(cut.probability)}`);
    find('eyes').textContent = dotted(
      movement && movement !== 'lost' ? movement + (lookedAt ? ` on ${lookedAt.label}` : '') : 'no gaze',
      attention !== 'unknown' && `attention ${attention.replaceAll('-', ' ')}`,
      this.story.streamAt(timeS)?.gazeSpace === 'scene' && 'gaze was not mapped to the picture',
    );
  }

  /** By the time of the frame on show, so that gaze never lies on another frame than it met. */
  private drawOver({ hash, frame, pageS, objects, credit }: ShownFrame): void {
    const window = this.windowAt(pageS);
    const lookedAt = window?.lookedAt[stepAt(window, pageS)];
    this.picture.overlay.replaceChildren(
      ...objects.map((object) =>
        labelledBox(object, object.trackId === lookedAt?.trackId ? 'looked-at' : ''),
      ),
      ...regionsAt(this.regions.get(hash) ?? [], frame).map((box) => labelledBox(box, 'by-hand')),
    );
    find('credit').textContent = credit && creditLine(credit);
    this.drawGaze(pageS);
    if (this.isPlaying && window) this.drawPanels(window, pageS);
  }

  private drawGaze(timeS: number): void {
    const isOnPicture = this.story.streamAt(timeS)?.gazeSpace === 'picture';
    this.gaze.draw((isOnPicture && this.windowAt(timeS)?.gaze) || [], timeS);
  }
}

/** A step covers the tenth of a second that ends at its time. */
function stepAt({ timeS: steps }: Traces, timeS: number): number {
  return bisectRight(steps, timeS);
}
