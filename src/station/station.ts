import { EventEmitter } from 'node:events';
import type { EngineOutput } from '../engine/messages.js';
import type { Point } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { AlarmLog } from './alarm-log.js';
import type { ClipFeed } from './clip-feed.js';
import { describeStation } from './describe.js';
import { EyeSwitch } from './eye-switch.js';
import { LiveSession } from './live-session.js';
import type { Programme } from './programme.js';
import type { LiveSource } from './sources/source.js';
import type {
  Consent,
  NextViewer,
  OperatorAction,
  PlayerReport,
  Position,
  RecentGaze,
  ScreenReport,
  SessionEnd,
  StationState,
  Timeline,
} from './state.js';
import { TrackerDesk, type TrackerDeskOptions } from './tracker-desk.js';

const NOBODY: NextViewer = { participant: null, group: null };

export interface StationParts extends Pick<
  TrackerDeskOptions,
  'home' | 'pupil' | 'surface' | 'recordCapture'
> {
  name: string;
  feed: ClipFeed;
  programme: Programme;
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
  readonly name: string;
  private programme: Programme;
  private session: LiveSession | null = null;
  private desk: TrackerDesk | null = null;
  private readonly eyes: EyeSwitch;
  private readonly alarms = new AlarmLog();
  private next: NextViewer;
  private last: SessionEnd | null = null;
  private readonly pastKeys = new Set<string>();
  private readonly ticker: NodeJS.Timeout;
  private stateIsDue = false;

  constructor(
    private readonly parts: StationParts,
    source: LiveSource | 'tracker',
  ) {
    super();
    ({ name: this.name, programme: this.programme } = parts);
    this.next = { ...NOBODY, participant: parts.participant ?? null };
    this.eyes = new EyeSwitch(source === 'tracker' ? this.openDesk().source : source, {
      onGaze: (at) => this.emit('gaze', at),
      onAlarm: this.raise,
    });
    parts.feed.on('progress', this.changed);
    parts.feed.on('clips', (added, removedIds) => {
      if (!this.session?.plan.clips) this.session?.changeLibrary(added, removedIds);
      this.changed();
    });
    this.ticker = setInterval(() => this.tick(), 1000 / STEPS_PER_S);
  }

  clockS = (): number => performance.now() / 1000;

  /** Switches to Pupil Core, unless someone is watching who agreed to something else. */
  useTracker(): boolean {
    if (this.session) return false;
    this.eyes.own = this.openDesk().source;
    this.changed();
    return true;
  }

  /** Holds from the next viewer on. */
  run(programme: Programme): void {
    this.programme = programme;
    this.next = { ...this.next, group: null };
    this.changed();
  }

  state(): StationState {
    const { parts, session, desk, eyes, next, last, programme } = this;
    const { faults } = this.alarms;
    return describeStation({ ...parts, session, desk, eyes, next, last, programme, faults });
  }

  /** The study that the next session will be part of. */
  get studyId(): string | null {
    return this.programme.study?.id ?? null;
  }

  get recordingId(): string | null {
    return this.session?.recordingId ?? null;
  }

  recentGaze(): RecentGaze | null {
    return this.session?.recentGaze() ?? null;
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

  /** Ends any session, and starts one for this viewer. Null, with an alarm, if it could not start. */
  begin(consent: Consent): Timeline | null {
    void this.end();
    this.alarms.clear();
    this.next = NOBODY;
    this.last = null;
    try {
      this.open(consent);
    } catch (error) {
      this.abandon(error as Error);
    }
    this.changed();
    return this.timeline();
  }

  async end(): Promise<void> {
    const { session, desk } = this;
    if (!session) return;
    const checks = desk?.checks ?? [];
    this.eyes.disconnect();
    const captureStopped = desk?.end();
    session.end();
    this.last = { ...session.outcome(), checks, alarms: this.alarms.seen() };
    this.session = null;
    this.emit('session');
    this.changed();
    await captureStopped;
  }

  report(report: PlayerReport): void {
    const { session, desk } = this;
    if (!session) return;
    switch (report.type) {
      case 'shown':
      case 'flat':
      case 'hold':
        return this.follow(report, session);
      case 'layout':
        return desk?.fitPicture(report.pictureShare);
      case 'pointer':
        if (!this.eyes.point(report.at, report.deliberate)) return;
        break;
      case 'unplayable':
        session.dropSegment(report.segmentIndex);
        break;
      case 'reached':
        session.script?.reached(report.streamS);
        break;
      case 'answer':
        session.script?.answer(report.key, report.value);
    }
    this.changed();
  }

  act(action: OperatorAction): void {
    const { session } = this;
    this.changed();
    const isSteering = action.name === 'skip' || 'clipId' in action;
    if (isSteering && session?.script?.showsClipsWhole) return;
    if (action.name === 'note') return session?.record.note({ kind: 'note', text: action.text });
    session?.record.note({
      kind: 'control',
      name: action.name,
      clipId: 'clipId' in action ? action.clipId : null,
    });

    if (action.name === 'skip' || 'clipId' in action) session?.command(action);
    else if (action.name === 'end') void this.end();
    else if (action.name === 'next-viewer') {
      void this.end();
      this.last = null;
      this.alarms.clear();
      this.next = action.viewer ?? this.next;
    } else if (action.name === 'hand-back') this.eyes.handBack();
    else if (session && (action.name === 'pause' || action.name === 'resume'))
      session.paused = action.name === 'pause';
    else this.desk?.act(action);
  }

  async close(): Promise<void> {
    clearInterval(this.ticker);
    // The pages hear no more, so that they take up the stream again if the server returns.
    this.removeAllListeners();
    await this.end();
    this.desk?.source.bridge.close();
  }

  private openDesk(): TrackerDesk {
    return (this.desk = new TrackerDesk({
      ...this.parts,
      clockS: this.clockS,
      onChange: this.changed,
      onAlarm: this.raise,
    }));
  }

  private open(consent: Consent): void {
    const { home, feed } = this.parts;
    const plan = this.programme.plan(consent);
    const session = (this.session = new LiveSession(plan, {
      home,
      stationName: this.name,
      footage: (hash) => feed.library.footage(hash),
      clockS: this.clockS,
      onAlarm: this.raise,
      onFailure: (error) => this.abandon(error),
      onOutput: (output) => {
        this.emit('output', output);
        if (output.type === 'cut' || output.type === 'outlook') this.changed();
      },
    }));
    this.pastKeys.add(session.key);
    this.emit('session');
    session.start(consent.record, this.eyes.current, plan.clips ?? feed.clips);
    if (session !== this.session) return;
    this.eyes.connect(session);
    this.desk?.begin(session);
    if (consent.setUp) this.desk?.act({ name: 'setup-begin' });
  }

  private tick(): void {
    const { session } = this;
    if (!session) return;
    const timeS = session.timeS();
    this.eyes.current.tick?.(timeS, session.playhead.sight(timeS));
    session.tick();
    if (session === this.session && session.isOver) void this.end();
  }

  private follow(report: ScreenReport, session: LiveSession): void {
    const heldBefore = session.playhead.held;
    const seen = session.follow(report);
    if (seen) this.emit('position', seen.position);
    if (seen?.cut) this.desk?.annotate(seen.cut, report.clockS);
    if (report.type === 'hold' && ['hidden', 'gone'].includes(report.reason)) this.desk?.guide?.interrupt();
    if (session.playhead.held !== heldBefore) this.changed();
  }

  /** A fault ends one session, and not the server with all its stations. */
  private abandon(error: Error): void {
    const line = `The session stopped: ${error.message}`;
    this.raise(line);
    this.alarms.observe([line], this.session?.record);
    void this.end();
  }

  private raise = (line: string): void => {
    this.alarms.faults.add(line);
    this.changed();
  };

  /** Many changes in one turn make one event. */
  private changed = (): void => {
    if (this.stateIsDue) return;
    this.stateIsDue = true;
    setImmediate(() => {
      this.stateIsDue = false;
      if (this.programme.study || !this.parts.feed.isDemo) this.eyes.retireSimulated();
      const state = this.state();
      if (this.session && !state.setup) this.alarms.observe(state.alarms, this.session.record);
      this.emit('state', state);
    });
  };
}
