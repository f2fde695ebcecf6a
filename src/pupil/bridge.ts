import { setTimeout as sleep } from 'node:timers/promises';
import type { PupilStatus } from '../gaze/tracker-status.js';
import { CaptureRun, DONE, failed, type Outcome } from './capture-run.js';
import { type ClockProbe, PupilClock } from './clock.js';
import { Intake, type IntakeListener } from './intake.js';
import { decodeFields, type Fields } from './messages.js';
import { pupilProblem } from './problem.js';
import { parsePort, PupilRemote } from './remote.js';
import { subscribe } from './subscription.js';

export type { Outcome };
export { DEFAULT_PUPIL_PORT, pupilAnswers } from './remote.js';

const REQUEST_TIMEOUT_MS = 1000;
const STATUS_MS = 250;
const POLL_S = 1;
/** After connecting, how long to listen before anything counts as absent. */
const SETTLE_S = 1.5;

export interface PupilBridgeOptions extends IntakeListener {
  host: string;
  port: number;
  /** The local clock. Every time that goes in or out is on it. */
  clockS: () => number;
  surfaceName?: string | null;
  /** Called when anything in it changes, four times a second at most. */
  onStatus(status: PupilStatus): void;
}

/** Capture's publisher has a new port each time that it starts. */
interface Link {
  subPort: number;
  sinceS: number;
  run: CaptureRun;
  hasHeard: boolean;
  unsubscribe(): void;
}

/** The live link to Pupil Capture or Pupil Service. It waits for them, and reconnects, until it is closed. */
export class PupilBridge {
  private readonly remote: PupilRemote;
  private readonly clock = new PupilClock();
  private readonly intake: Intake;
  private readonly closing = new AbortController();
  private link: Link | null = null;
  private missedPolls = 0;
  private lastStatus = '';
  private statusTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: PupilBridgeOptions) {
    this.remote = new PupilRemote(options.host, options.port, REQUEST_TIMEOUT_MS);
    this.intake = new Intake(this.clock, options);
    this.intake.chosenSurface = options.surfaceName ?? null;
  }

  start(): void {
    if (this.statusTimer || this.closing.signal.aborted) return;
    this.statusTimer = setInterval(() => this.report(), STATUS_MS);
    void this.keepConnected();
  }

  close(): void {
    this.closing.abort();
    clearInterval(this.statusTimer);
    this.unlink();
    this.remote.close();
  }

  setScreenAngles(widthDeg: number, heightDeg: number): void {
    if (!(widthDeg > 0 && heightDeg > 0)) throw new RangeError('widthDeg and heightDeg must be above 0.');
    this.intake.screenAngles = { widthDeg, heightDeg };
    if (this.link) this.intake.declare();
  }

  /** By its exact name. Null goes back to the only one seen. */
  selectSurface(name: string | null): void {
    this.intake.chosenSurface = name;
    if (this.link) this.intake.declare();
  }

  /** Starting a running plugin resets its settings, so this first listens for a surface. */
  async startSurfaceTracker(): Promise<Outcome> {
    while (this.isConnected() && !this.intake.hasSeenSurface && !this.hasSettled()) await sleep(50);
    return this.intake.hasSeenSurface
      ? DONE
      : this.request((run) => run.startPlugin('Surface_Tracker_Online'));
  }

  /** Runs Capture's own calibration, and resolves when it ends. */
  calibrate(): Promise<Outcome> {
    return this.request((run) => run.calibrate());
  }

  /** Capture stores annotations while it records. Resolves to whether it took this one. */
  async annotate(label: string, timeS: number, fields: Fields = {}): Promise<boolean> {
    return this.isConnected() && this.link!.run.annotate(label, this.clock.toPupil(timeS), fields);
  }

  /** Starts Capture's own recording, which holds video of the eyes and the scene. */
  startRecording(name: string): Promise<Outcome> {
    return this.request((run) => run.startRecording(name));
  }

  stopRecording(): Promise<Outcome> {
    return this.request((run) => run.stopRecording());
  }

  status(): PupilStatus {
    const { link, intake, options } = this;
    const { isFlowing, isLate, ...flow } = intake.flow(options.clockS());
    const isSettled = this.hasSettled();
    const status: Omit<PupilStatus, 'problem'> = {
      connection: !this.isConnected() ? 'searching' : isFlowing || !isSettled ? 'connected' : 'stalled',
      address: `${options.host}:${options.port}`,
      version: link?.run.version ?? null,
      ...flow,
      surface: intake.surface,
      calibratedAtS: link?.run.calibratedAtS ?? null,
      calibrating: link?.run.calibrating ?? false,
      recording: link?.run.recording ?? false,
      ...intake.counts,
    };
    return { ...status, problem: this.isConnected() && !isSettled ? null : pupilProblem(status, isLate) };
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      this.missedPolls = (await this.poll()) ? 0 : this.missedPolls + 1;
      for (
        let waitedS = 0;
        waitedS < (this.missedPolls > 0 ? 0.1 : POLL_S) && !signal.aborted;
        waitedS += 0.1
      ) {
        await sleep(100, null, { signal }).catch(() => {});
        if (this.clock.isInDoubt) break;
      }
    }
  }

  private async poll(): Promise<boolean> {
    const subPort = parsePort(await this.remote.ask('SUB_PORT'));
    if (subPort === null) return false;
    const isNew = subPort !== this.link?.subPort;
    const probes: ClockProbe[] = [];
    while (probes.length < (isNew ? 10 : 2)) {
      const probe = await this.remote.readClock(this.options.clockS);
      if (!probe) return false;
      probes.push(probe);
    }
    this.clock.measure(probes);
    if (isNew) this.connect(subPort, await this.remote.ask('v'));
    return true;
  }

  private connect(subPort: number, version: string | null): void {
    if (this.closing.signal.aborted) return;
    this.unlink();
    this.intake.forgetSurfaces();
    const run = new CaptureRun(this.remote, /^\d[\w.+-]{0,30}$/.test(version ?? '') ? version : null);
    this.link = {
      subPort,
      sinceS: this.options.clockS(),
      run,
      hasHeard: false,
      unsubscribe: subscribe(this.options.host, subPort, (batch) => this.take(batch)),
    };
  }

  private take(batch: Buffer[][]): void {
    const link = this.link!;
    link.hasHeard = true;
    const nowS = this.options.clockS();
    for (const [topicBytes, payload] of batch) {
      const topic = String(topicBytes);
      if (topic.startsWith('notify.'))
        link.run.take(topic.slice('notify.'.length), decodeFields(payload) ?? {}, nowS);
      else this.intake.take(topic, payload, nowS);
    }
    this.intake.flush();
  }

  private unlink(): void {
    this.link?.unsubscribe();
    this.link?.run.abandon();
    this.link = null;
  }

  private async request(send: (run: CaptureRun) => Promise<Outcome>): Promise<Outcome> {
    // A new subscription takes a moment, and would miss the notification that confirms the request.
    while (this.isConnected() && !this.link!.hasHeard && !this.hasSettled()) await sleep(20);
    return this.isConnected() ? send(this.link!.run) : failed(this.status().problem!);
  }

  /** One missed poll can be this process stalling, so it takes two. */
  private isConnected(): boolean {
    return this.link !== null && this.missedPolls < 2;
  }

  private hasSettled(): boolean {
    return this.link !== null && this.options.clockS() - this.link.sinceS >= SETTLE_S;
  }

  private report(): void {
    if (!this.isConnected()) this.link?.run.abandon();
    const status = this.status();
    const text = JSON.stringify(status);
    if (text !== this.lastStatus) this.options.onStatus(status);
    this.lastStatus = text;
  }
}
