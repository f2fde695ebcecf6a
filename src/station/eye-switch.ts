import { type EyeSample, MIN_CONFIDENCE, type Point } from '../gaze/sample.js';
import type { LiveSession } from './live-session.js';
import { PointerSource } from './sources/pointer.js';
import type { LiveSource } from './sources/source.js';

const GAZE_EVERY_S = 1 / 60;

export interface EyeListeners {
  onGaze(at: Point): void;
  onAlarm(line: string): void;
}

/** Connects a station's source of eyes to its session, and lets the pointer take over from a simulated viewer. */
export class EyeSwitch {
  private standIn: PointerSource | null = null;
  private session: LiveSession | null = null;
  private gazeSentS = -Infinity;

  constructor(
    /** The source that each session starts with. */
    public own: LiveSource,
    private readonly listeners: EyeListeners,
  ) {}

  get current(): LiveSource {
    return this.standIn ?? this.own;
  }

  connect(session: LiveSession): void {
    this.session = session;
    this.gazeSentS = -Infinity;
    this.current.feed({
      seed: session.plan.seed,
      topics: session.topics,
      timeS: (clockS) => session.timeS(clockS),
      fail: (error) => this.listeners.onAlarm(`The stream goes on without eyes: ${error.message}`),
      addSamples: (samples) => {
        session.addSamples(samples);
        if (this.current.info.gazeSpace === 'picture') this.passGaze(samples);
      },
    });
  }

  disconnect(): void {
    this.current.feed(null);
    this.session = this.standIn = null;
  }

  /** True if the pointer has just taken over. */
  point(at: Point | null, deliberate: boolean): boolean {
    const { current } = this;
    const takesOver = at !== null && deliberate && current.yields === true;
    if (takesOver) this.switchTo(new PointerSource());
    if (this.current instanceof PointerSource) this.current.moveTo(at);
    return takesOver;
  }

  /** The simulated viewer is only the demo's default: real footage, or a study, means a real person. */
  retireSimulated(): void {
    if (this.own.yields && !this.session) this.own = new PointerSource();
  }

  handBack(): void {
    if (this.standIn) this.switchTo(null);
  }

  private switchTo(standIn: PointerSource | null): void {
    const session = this.session!;
    this.current.feed(null);
    this.standIn = standIn;
    this.connect(session);
    session.setStream(this.current.info);
  }

  private passGaze(samples: readonly EyeSample[]): void {
    const gaze = samples.findLast((sample) => sample.kind === 'gaze' && sample.confidence >= MIN_CONFIDENCE);
    if (gaze?.kind !== 'gaze' || Math.abs(gaze.timeS - this.gazeSentS) < GAZE_EVERY_S) return;
    this.gazeSentS = gaze.timeS;
    this.listeners.onGaze({ x: gaze.x, y: gaze.y });
  }
}
