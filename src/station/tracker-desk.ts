import type { Cut } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { Outcome } from '../pupil/bridge.js';
import { qualityAlarms } from './setup/tracker-checks.js';
import type { LiveSession } from './live-session.js';
import { SetupGuide } from './setup/guide.js';
import { TrackerSource } from './sources/tracker.js';
import { SteadyAlarms } from './steady-alarms.js';
import type { TrackerAddress } from './station-spec.js';
import type { CheckRecord, OperatorAction } from './state.js';
import {
  type PictureSize,
  pictureSize,
  readStationFile,
  type StationFile,
  updateStationFile,
  USUAL_SCREEN,
} from './station-file.js';

const UNCALIBRATED =
  "This viewer has not calibrated, so gaze may rest on someone else's calibration. Run the set-up.";

export interface TrackerDeskOptions {
  home: Home;
  pupil: TrackerAddress;
  /** The surface to use, in place of the one last chosen. */
  surface?: string;
  /** Start and stop Capture's own recording with each recorded session. */
  recordCapture?: boolean;
  clockS(): number;
  onChange(): void;
  onAlarm(line: string): void;
}

/** All that a station does because it has a tracker: the set-up, the calibration flag, and telling Capture of cuts. */
export class TrackerDesk {
  readonly source: TrackerSource;
  guide: SetupGuide | null = null;
  checks: CheckRecord[] = [];
  private file: StationFile;
  private pictureShare = 1;
  private session: LiveSession | null = null;
  /** A calibration before this was the last viewer's. */
  private viewerSinceS = -Infinity;
  private readonly steady = new SteadyAlarms();
  private isCalibrated = false;
  private isReady = false;
  private startedRecording = false;

  constructor(private readonly options: TrackerDeskOptions) {
    this.file = readStationFile(options.home);
    this.source = new TrackerSource(options.pupil, options.clockS, options.surface ?? this.file.surface);
    this.source.on('stream', (info) => this.session?.setStream(info));
    this.source.on('status', () => this.onStatus());
    this.fitPicture(1);
  }

  begin(session: LiveSession): void {
    this.session = session;
    this.onStatus();
  }

  async end(): Promise<void> {
    if (!this.session) return;
    this.guide?.quit();
    const { startedRecording } = this;
    this.session = null;
    this.checks = [];
    this.isCalibrated = this.isReady = this.startedRecording = false;
    this.viewerSinceS = this.options.clockS();
    if (startedRecording) await this.ask("stop Capture's recording", this.source.bridge.stopRecording());
  }

  alarms(): string[] {
    const { status, info } = this.source;
    const problems = status?.problem
      ? [status.problem]
      : qualityAlarms(this.session?.outlook?.quality, info.gazeSpace === 'picture');
    const isUnproven = this.session && status?.gazeFlows && !this.isCalibrated && !this.guide;
    return [
      ...this.steady.of(problems, status?.connection === 'connected', this.options.clockS()),
      ...(isUnproven ? [UNCALIBRATED] : []),
    ];
  }

  /** Call when a cut's first frame is on screen. */
  annotate({ segment, choice, phase }: Cut, clockS: number): void {
    const fields = {
      segment: segment.index,
      clip_id: segment.clipId,
      topic: choice.clip.topic,
      from_frame: segment.fromFrame,
      phase,
    };
    void this.source.bridge.annotate('cut', clockS, fields);
  }

  fitPicture(pictureShare: number): void {
    this.pictureShare = pictureShare;
    const { widthDeg, heightDeg } = this.picture();
    this.source.bridge.setScreenAngles(widthDeg, heightDeg);
  }

  act(action: OperatorAction): void {
    switch (action.name) {
      case 'setup-begin':
        return this.beginSetup();
      case 'setup-next':
        return this.guide?.next();
      case 'setup-skip':
        return this.guide?.skip();
      case 'setup-quit':
        return this.guide?.quit();
      case 'setup-screen':
        return this.guide?.askScreenSize();
      case 'setup-calibrate':
        return this.guide?.calibrateAgain();
      case 'screen':
        this.save({ screen: action.size });
        this.fitPicture(this.pictureShare);
        return this.guide?.screenSizeGiven(action.size);
      case 'surface':
        this.save({ surface: action.surface });
        return this.source.bridge.selectSurface(action.surface);
    }
  }

  private beginSetup(): void {
    const { session } = this;
    if (!session || this.guide) return;
    const { onChange } = this.options;
    this.guide = new SetupGuide({
      tracker: this.source,
      picture: () => this.picture(),
      screen: () => this.file.screen,
      lightSlope: () => session.outlook?.lightSlope ?? null,
      onChange,
      onResult: (record) => {
        this.checks = [...this.checks.filter(({ step }) => step !== record.step), record];
        session.record.note({
          kind: 'check',
          step: record.step,
          outcome: record.outcome,
          detail: record.detail,
        });
      },
      onDone: () => {
        this.guide = null;
        onChange();
      },
    });
    this.guide.start();
  }

  private onStatus(): void {
    const { session, source } = this;
    const isConnected = source.status?.connection === 'connected';
    if (session && isConnected && !this.isReady) this.readyCapture(session);
    // Capture may come back as a new process, with its plugins and recording off.
    this.isReady =
      session !== null && (isConnected || (this.isReady && source.status?.connection === 'stalled'));
    if (session && !this.isCalibrated && (source.status?.calibratedAtS ?? -Infinity) > this.viewerSinceS) {
      this.isCalibrated = true;
      session.record.note({ kind: 'calibrated' });
    }
    this.options.onChange();
  }

  private readyCapture({ record }: LiveSession): void {
    const { bridge, status } = this.source;
    // If this fails, the status says that no surface is in view.
    void bridge.startSurfaceTracker();
    if (!this.options.recordCapture || !record.isRecording || status?.recording) return;
    this.startedRecording = true;
    void this.ask("start Capture's recording", bridge.startRecording(`fovea-${record.id}`));
  }

  private async ask(purpose: string, request: Promise<Outcome>): Promise<void> {
    const { ok, reason } = await request;
    if (!ok) this.options.onAlarm(`Fovea could not ${purpose}. ${reason}`);
  }

  private picture(): PictureSize {
    return pictureSize(this.file.screen ?? USUAL_SCREEN, this.pictureShare);
  }

  private save(change: Partial<StationFile>): void {
    this.file = { ...this.file, ...change };
    try {
      updateStationFile(this.options.home, change);
    } catch (error) {
      this.options.onAlarm(
        `That holds until Fovea stops, but could not be saved: ${(error as Error).message}`,
      );
    }
  }
}
