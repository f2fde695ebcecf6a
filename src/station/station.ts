import { randomInt } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { EngineOutput } from '../engine/messages.js';
import type { FootageHeader } from '../fvid/footage.js';
import { type EyeSample, MIN_CONFIDENCE, type Point } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import type { Forecaster } from '../lstm/forecaster.js';
import type { Policy } from '../queue/policy.js';
import type { Settings } from '../queue/settings.js';
import type { ClipFeed } from './clip-feed.js';
import { describeStation } from './describe.js';
import { LiveSession } from './live-session.js';
import { PointerSource } from './sources/pointer.js';
import { SimulatedSource } from './sources/simulated.js';
import type { LiveSource } from './sources/source.js';
import type { Consent, OperatorAction, PlayerReport, Position, StationState, Timeline } from './state.js';
import { TrackerDesk, type TrackerDeskOptions } from './tracker-desk.js';

const GAZE_EVERY_S = 1 / 30;
/** A frame is reported just before it is displayed. */
const REPORT_LEAD_S = 0.1;

export interface StationParts extends Pick<
  TrackerDeskOptions,
  'home' | 'pupil' | 'surface' | 'recordCapture'
> {
  feed: ClipFeed;
  forecaster: Forecaster;
  settings: Settings;
  policy?: Policy;
  /** By default each session draws its own. */
  seed?: number;
  /** Offered to the first viewer. */
  participant?: string;
}

interface StationEvents {
  state: [StationState];
  /** One has begun or ended. */
  session: [];
  output: [EngineOutput];
  position: [Position];
  /** On the picture, as it arrives. */
  gaze: [Point];
}

/** One screen and one pair of eyes at a time: it runs a session for each viewer who agrees to one. */
export class Station extends EventEmitter<StationEvents> {
  private session: LiveSession | null = null;
  private desk: TrackerDesk | null = null;
  private ownSource!: LiveSource;
  /** Set while the pointer has taken over from a simulated viewer. */
  private standIn: PointerSource | null = null;
  private participant: string | null;
  private readonly faults = new Set<string>();
  private readonly pastKeys = new Set<string>();
  private readonly ticker: NodeJS.Timeout;
  private seed = 0;
  private gazeSentS = -Infinity;
  private stateIsDue = false;

  constructor(
    private readonly parts: StationParts,
    source: LiveSource | 'tracker',
  ) {
    super();
    this.participant = parts.participant ?? null;
    if (source === 'tracker') this.useTracker();
    else this.ownSource = source;
    parts.feed.on('progress', () => this.changed());
    parts.feed.on('clips', (added, removedIds) => {
      this.session?.feed({ type: 'library', added, removedIds });
      this.changed();
    });
    this.ticker = setInterval(() => this.tick(), 1000 / STEPS_PER_S);
  }

  clockS = (): number => performance.now() / 1000;

  /** Switches to Pupil Core, unless someone is watching who agreed to something else. */
  useTracker(): boolean {
    if (this.session) return false;
    const onAlarm = (line: string): void => this.raise(line);
    this.desk = new TrackerDesk({
      ...this.parts,
      clockS: this.clockS,
      onChange: () => this.changed(),
      onAlarm,
    });
    this.ownSource = this.desk.source;
    this.changed();
    return true;
  }

  state(): StationState {
    const { session, desk, source, participant, faults } = this;
    return describeStation({
      ...this.parts,
      session,
      desk,
      source,
      participant,
      faults,
      ownSource: this.ownSource,
    });
  }

  timeline(): Timeline | null {
    const { session } = this;
    return (
      session && {
        key: session.key,
        segments: session.playhead.segments.all(),
        streamS: session.playhead.streamS,
      }
    );
  }

  hasRun(key: string): boolean {
    return this.pastKeys.has(key);
  }

  get library() {
    return this.parts.feed.library;
  }

  /** Ends any session, and starts one for this viewer. */
  begin(consent: Consent): Timeline {
    void this.end();
    this.faults.clear();
    this.participant = null;
    this.seed = this.parts.seed ?? randomInt(2 ** 31);
    const { feed } = this.parts;
    const session = (this.session = new LiveSession({
      ...this.parts,
      consent,
      seed: this.seed,
      footage: (hash) => feed.library.footage(hash),
      clockS: this.clockS,
      onOutput: (output) => this.pass(output),
      onAlarm: (line) => this.raise(line),
      onFailure: (error) => this.abandon(error),
    }));
    this.pastKeys.add(session.key);
    this.emit('session');
    session.start(this.source.info, feed.clips);
    if (this.session) {
      this.feedFrom(this.source, session);
      this.desk?.begin(session);
      if (consent.setUp) this.desk?.act({ name: 'setup-begin' });
    }
    this.changed();
    return { key: session.key, segments: session.playhead.segments.all(), streamS: 0 };
  }

  async end(): Promise<void> {
    if (!this.session) return;
    this.source.feed(null);
    const captureStopped = this.desk?.end();
    this.session.end();
    this.session = this.standIn = null;
    this.emit('session');
    this.changed();
    await captureStopped;
  }

  report(report: PlayerReport): void {
    const { session, desk } = this;
    if (!session) return;
    if (report.type === 'layout') return desk?.fitPicture(report.pictureShare);
    if (report.type === 'pointer') return this.point(report.at, report.deliberate, session);
    if (report.type === 'unplayable') return this.dropSegment(report.segmentIndex, session);

    const { playhead } = session;
    const heldBefore = playhead.held;
    const clockS = Math.min(report.clockS, this.clockS() + REPORT_LEAD_S);
    const timeS = session.timeS(clockS);
    if (report.type === 'shown') {
      const seen = playhead.shown(report.segmentIndex, report.frame, timeS);
      if (!seen) return;
      session.feed({ type: 'shown', timeS, segmentIndex: report.segmentIndex, frame: report.frame });
      this.emit('position', seen.position);
      if (seen.cut) desk?.annotate(seen.cut, clockS);
    } else if (report.type === 'flat') {
      playhead.hold('set-up', report.luminance);
      session.feed({ type: 'flat', timeS, luminance: report.luminance });
    } else {
      playhead.hold(report.reason);
      session.feed({ type: 'hold', timeS });
      if (report.reason === 'hidden' || report.reason === 'gone') desk?.guide?.interrupt();
    }
    if (playhead.held !== heldBefore) this.changed();
  }

  act(action: OperatorAction): void {
    if (action.name === 'end') void this.end();
    else if (action.name === 'hand-back') this.standInFor(null);
    else if (action.name === 'skip' || 'clipId' in action) this.session?.command(action);
    else this.desk?.act(action);
    this.changed();
  }

  async close(): Promise<void> {
    clearInterval(this.ticker);
    // The pages hear no more, so that they take up the stream again if the server returns.
    this.removeAllListeners();
    await this.end();
    this.desk?.source.bridge.close();
    await Promise.all([this.parts.feed.close(), this.parts.forecaster.close()]);
  }

  private get source(): LiveSource {
    return this.standIn ?? this.ownSource;
  }

  private tick(): void {
    const { session } = this;
    if (!session) return;
    const timeS = session.timeS();
    this.source.tick?.(timeS, session.playhead.sight(timeS));
    session.tick();
  }

  private feedFrom(source: LiveSource, session: LiveSession): void {
    source.feed({
      seed: this.seed,
      topics: [...new Set(this.parts.feed.clips.map(({ topic }) => topic))].sort(),
      timeS: (clockS) => session.timeS(clockS),
      fail: (error) => this.raise(`The stream goes on without eyes: ${error.message}`),
      addSamples: (samples) => {
        session.addSamples(samples);
        if (source.info.gazeSpace === 'picture') this.sendGaze(samples);
      },
    });
  }

  private sendGaze(samples: readonly EyeSample[]): void {
    const gaze = samples.findLast((sample) => sample.kind === 'gaze' && sample.confidence >= MIN_CONFIDENCE);
    if (gaze?.kind !== 'gaze' || this.clockS() - this.gazeSentS < GAZE_EVERY_S) return;
    this.gazeSentS = this.clockS();
    this.emit('gaze', { x: gaze.x, y: gaze.y });
  }

  private point(at: Point | null, deliberate: boolean, session: LiveSession): void {
    const { source } = this;
    if (at && deliberate && source instanceof SimulatedSource && source.yields)
      this.standInFor(new PointerSource());
    if (session === this.session && this.source instanceof PointerSource) this.source.moveTo(at);
  }

  private standInFor(pointer: PointerSource | null): void {
    const { session } = this;
    if (!session || pointer === this.standIn) return;
    this.source.feed(null);
    this.standIn = pointer;
    session.setStream(this.source.info);
    this.feedFrom(this.source, session);
    this.changed();
  }

  private dropSegment(segmentIndex: number, session: LiveSession): void {
    const clipId = session.playhead.segments.byIndex(segmentIndex)?.clipId;
    if (clipId === undefined) return;
    session.brokenIds.add(clipId);
    session.feed({ type: 'unplayable', segmentIndex });
    this.changed();
  }

  private pass(output: EngineOutput): void {
    if (output.type === 'outlook' && this.desk) this.desk.lightSlope = output.lightSlope;
    this.emit('output', output);
  }

  private abandon(error: Error): void {
    this.raise(`The session stopped: ${error.message}`);
    void this.end();
  }

  private raise(line: string): void {
    this.faults.add(line);
    this.changed();
  }

  /** Many changes in one turn make one event. */
  private changed(): void {
    if (this.stateIsDue) return;
    this.stateIsDue = true;
    setImmediate(() => {
      this.stateIsDue = false;
      this.emit('state', this.state());
    });
  }
}
