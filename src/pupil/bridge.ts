import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PupilStatus } from '../gaze/tracker-status.js';
import { type ClockProbe, PupilClock } from './clock.js';
import { Intake, type IntakeListener } from './intake.js';
import { decodeFields, type Fields } from './messages.js';
import { pupilProblem } from './problem.js';
import { parsePort, PupilRemote } from './remote.js';
import { subscribe } from './subscription.js';

export { DEFAULT_PUPIL_PORT, pupilAnswers } from './remote.js';

const REQUEST_TIMEOUT_MS = 1000;
const STATUS_MS = 250;
const POLL_S = 1;
/** After connecting, how long to listen before anything counts as absent. */
const SETTLE_S = 1.5;
const CALIBRATION_START_MS = 10_000;
const CALIBRATION_MS = 180_000;
const RECORDING_MS = 5000;

export interface PupilBridgeOptions extends IntakeListener {
  host: string;
  port: number;
  /** The local clock. Every time that goes in or out is on it. */
  clockS: () => number;
  surfaceName?: string | null;
  /** Called when anything in it changes, four times a second at most. */
  onStatus(status: PupilStatus): void;
}

export interface Outcome {
  ok: boolean;
  /** One line that names the fix, unless `ok`. */
  reason: string | null;
}

/** What is known of one run of Capture. Its publisher's port is new each time that it starts. */
interface Link {
  subPort: number;
  sinceS: number;
  version: string | null;
  unsubscribe(): void;
  runningPlugins: Set<string>;
  calibratedAtS: number | null;
  calibrating: boolean;
  recording: boolean;
}

/** The live link to Pupil Capture or Pupil Service. It waits for them, and reconnects, until it is closed. */
export class PupilBridge {
  private readonly remote: PupilRemote;
  private readonly clock = new PupilClock();
  private readonly intake: Intake;
  private readonly notifications = new EventEmitter();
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
    this.link?.unsubscribe();
    this.link = null;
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

  /** Starting a running plugin resets its settings, so this listens first, and asks once per run of Capture. */
  async startSurfaceTracker(): Promise<Outcome> {
    const { link } = this;
    while (link && link === this.link && !this.intake.hasSeenSurface && !this.hasSettled()) await sleep(50);
    return this.intake.hasSeenSurface
      ? { ok: true, reason: null }
      : this.startPlugin('Surface_Tracker_Online');
  }

  /** Runs Capture's own calibration, and resolves when it ends. */
  async calibrate(): Promise<Outcome> {
    const ended = this.nextNotification(['calibration.successful', 'calibration.failed'], CALIBRATION_MS);
    const started = this.link?.calibrating
      ? Promise.resolve({})
      : this.nextNotification(['calibration.started', 'calibration.failed'], CALIBRATION_START_MS);
    if (!this.link?.calibrating && !(await this.notify('calibration.should_start')))
      return this.unreachable();
    if (!(await Promise.race([started, ended]))) {
      return {
        ok: false,
        reason:
          'The calibration did not start. Press C in Pupil Capture; Pupil Service cannot calibrate on a screen.',
      };
    }
    const result = await ended;
    if (result?.subject === 'calibration.successful') return { ok: true, reason: null };
    const cause =
      typeof result?.reason === 'string'
        ? result.reason.slice(0, 200).replace(/\.$/, '')
        : 'it did not finish';
    return {
      ok: false,
      reason: `The calibration failed: ${cause}. Keep the head still, look at each marker, and try again.`,
    };
  }

  /** Capture stores annotations while it records. Resolves to whether it took this one. */
  async annotate(label: string, timeS: number, fields: Fields = {}): Promise<boolean> {
    if (!this.isConnected()) return false;
    return this.remote.publish('annotation', {
      duration: 0,
      ...fields,
      label,
      timestamp: this.clock.toPupil(timeS),
    });
  }

  async startRecording(name: string): Promise<Outcome> {
    await this.startPlugin('Annotation_Capture');
    // Capture makes a folder of the name, and takes a slash as a path.
    return this.switchRecording('start', { session_name: name.replace(/[^\p{L}\p{N}_-]+/gu, '_') });
  }

  stopRecording(): Promise<Outcome> {
    return this.switchRecording('stop', {});
  }

  status(): PupilStatus {
    const { link, intake, options } = this;
    const { isFlowing, isLate, ...flow } = intake.flow(options.clockS());
    const isSettled = this.hasSettled();
    const status: Omit<PupilStatus, 'problem'> = {
      connection: !this.isConnected() ? 'searching' : isFlowing || !isSettled ? 'connected' : 'stalled',
      address: `${options.host}:${options.port}`,
      version: link?.version ?? null,
      ...flow,
      surface: intake.surface,
      calibratedAtS: link?.calibratedAtS ?? null,
      calibrating: link?.calibrating ?? false,
      recording: link?.recording ?? false,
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
    this.link?.unsubscribe();
    this.notifications.emit('gone');
    this.intake.forgetSurfaces();
    this.link = {
      subPort,
      sinceS: this.options.clockS(),
      version: /^\d[\w.+-]{0,30}$/.test(version ?? '') ? version : null,
      unsubscribe: subscribe(this.options.host, subPort, (batch) => this.take(batch)),
      runningPlugins: new Set(),
      calibratedAtS: null,
      calibrating: false,
      recording: false,
    };
  }

  private take(batch: Buffer[][]): void {
    const nowS = this.options.clockS();
    for (const [topicBytes, payload] of batch) {
      const topic = String(topicBytes);
      if (topic.startsWith('notify.'))
        this.takeNotification(topic.slice('notify.'.length), decodeFields(payload) ?? {}, nowS);
      else this.intake.take(topic, payload, nowS);
    }
    this.intake.flush();
  }

  private takeNotification(subject: string, fields: Fields, nowS: number): void {
    const link = this.link!;
    if (subject.startsWith('calibration.')) link.calibrating = subject === 'calibration.started';
    if (subject.startsWith('recording.')) link.recording = subject === 'recording.started';
    if (subject === 'calibration.successful') link.calibratedAtS = nowS;
    if (subject === 'start_plugin') link.runningPlugins.add(String(fields.name));
    if (subject === 'stop_plugin') link.runningPlugins.delete(String(fields.name));
    this.notifications.emit(subject, { ...fields, subject });
  }

  /** Null if none comes in time, or Capture goes. */
  private async nextNotification(subjects: string[], timeoutMs: number): Promise<Fields | null> {
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, this.closing.signal]);
    const waits = [...subjects, 'gone'].map((subject) => once(this.notifications, subject, { signal }));
    const [fields] = await Promise.race([...waits, sleep(timeoutMs, [], { signal, ref: false })]).catch(
      () => [],
    );
    done.abort();
    return fields ?? null;
  }

  private async startPlugin(name: string): Promise<Outcome> {
    const running = this.link?.runningPlugins;
    if (running?.has(name)) return { ok: true, reason: null };
    running?.add(name);
    if (await this.notify('start_plugin', { name, args: {} })) return { ok: true, reason: null };
    running?.delete(name);
    return this.unreachable();
  }

  private async switchRecording(action: 'start' | 'stop', fields: Fields): Promise<Outcome> {
    if (action === 'start' && this.link?.recording) return { ok: true, reason: null };
    const confirmed = this.nextNotification(
      [action === 'start' ? 'recording.started' : 'recording.stopped'],
      RECORDING_MS,
    );
    if (!(await this.notify(`recording.should_${action}`, fields))) return this.unreachable();
    if (await confirmed) return { ok: true, reason: null };
    return {
      ok: false,
      reason: `Pupil Capture did not ${action} a recording. See its window; Pupil Service cannot record.`,
    };
  }

  private async notify(subject: string, fields?: Fields): Promise<boolean> {
    return this.isConnected() && this.remote.notify(subject, fields);
  }

  private unreachable(): Outcome {
    return { ok: false, reason: pupilProblem({ ...this.status(), connection: 'searching' }, false) };
  }

  /** One missed poll can be this process stalling, so it takes two. */
  private isConnected(): boolean {
    return this.link !== null && this.missedPolls < 2;
  }

  private hasSettled(): boolean {
    return this.link !== null && this.options.clockS() - this.link.sinceS >= SETTLE_S;
  }

  private report(): void {
    if (this.link && !this.isConnected()) this.notifications.emit('gone');
    const status = this.status();
    const text = JSON.stringify(status);
    if (text !== this.lastStatus) this.options.onStatus(status);
    this.lastStatus = text;
  }
}
