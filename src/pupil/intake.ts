import {
  DEFAULT_PICTURE_ANGLES,
  type EyeSample,
  type GazeSample,
  SCENE_ANGLES,
  type StreamInfo,
} from '../gaze/sample.js';
import { surfaceToPicture } from '../gaze/tags.js';
import type { PupilStatus } from '../gaze/tracker-status.js';
import type { PupilClock } from './clock.js';
import { decodeFields, type PupilMessage, pupilSample, readMessage } from './messages.js';

/** What has not come for this long has stopped. */
const FLOWING_S = 1.5;
/** Pixels are used only after this long with no millimetres, since a frame's 2d message comes before its 3d. */
const WAIT_FOR_MM_S = 0.5;
const MAX_SURFACES = 64;

export interface IntakeListener {
  onSamples(samples: EyeSample[]): void;
  onStream(info: StreamInfo): void;
}

/** Turns live messages into samples of one unit and one gaze space, and keeps track of what flows. */
export class Intake {
  chosenSurface: string | null = null;
  screenAngles = DEFAULT_PICTURE_ANGLES;
  readonly counts = { messages: 0, skipped: 0, stale: 0 };

  private info: StreamInfo | null = null;
  private unit: StreamInfo['pupilUnit'] = 'none';
  private samples: EyeSample[] = [];
  /** Pixel frames since the last frame with millimetres. */
  private awaitingMm: (PupilMessage & { kind: 'pupil' })[] = [];
  private readonly eyes = ([0, 1] as const).map((eye) => ({
    eye,
    confidence: NaN,
    frameS: NaN,
    seenS: -Infinity,
  }));
  private readonly surfacesSeenS = new Map<string, number>();
  private gazeSeenS = -Infinity;
  private freshS = -Infinity;
  private staleS = -Infinity;

  constructor(
    private readonly clock: PupilClock,
    private readonly listener: IntakeListener,
  ) {}

  /** The chosen surface, else the only one seen. */
  get surface(): string | null {
    return this.chosenSurface ?? (this.surfacesSeenS.size === 1 ? [...this.surfacesSeenS.keys()][0]! : null);
  }

  get hasSeenSurface(): boolean {
    return this.surfacesSeenS.size > 0;
  }

  take(topic: string, payload: Uint8Array | undefined, nowS: number): void {
    this.counts.messages++;
    const message = readMessage(topic, decodeFields(payload));
    if (!message) return void this.counts.skipped++;
    if (message.kind === 'other' || message.kind === 'fixation') return;
    if (message.kind !== 'blink') this.clock.observe(message.timeS, nowS);
    const timeS = this.clock.toLocal(message.timeS, nowS);
    if (timeS === null) {
      this.staleS = nowS;
      return void this.counts.stale++;
    }
    this.freshS = nowS;
    if (message.kind === 'pupil') this.takePupil({ ...message, timeS }, nowS);
    else if (message.kind === 'surface') this.takeSurface(message.name, message.gaze, nowS);
    else if (message.kind === 'blink') this.samples.push({ ...message, timeS });
    else this.takeSceneGaze({ ...message, timeS }, nowS);
  }

  /** Hands over the samples so far. */
  flush(): void {
    if (this.samples.length === 0) return;
    if (!this.info) this.declare();
    this.listener.onSamples(this.samples.splice(0));
  }

  /** Tells the listener if the stream has changed, after the samples of the old one. */
  declare(): void {
    const gazeSpace = this.surface !== null ? 'picture' : this.gazeSeenS > -Infinity ? 'scene' : 'none';
    const { widthDeg, heightDeg } = gazeSpace === 'scene' ? SCENE_ANGLES : this.screenAngles;
    const info: StreamInfo = { source: 'pupil', pupilUnit: this.unit, gazeSpace, widthDeg, heightDeg };
    if (JSON.stringify(info) === JSON.stringify(this.info)) return;
    if (this.info) this.flush();
    this.listener.onStream((this.info = info));
  }

  /** After Capture restarts, its surfaces may be others. */
  forgetSurfaces(): void {
    this.surfacesSeenS.clear();
  }

  flow(
    nowS: number,
  ): Pick<PupilStatus, 'eyes' | 'gazeFlows' | 'surfaces'> & { isFlowing: boolean; isLate: boolean } {
    const flows = (seenS: number): boolean => nowS - seenS < FLOWING_S;
    return {
      eyes: this.eyes
        .filter(({ seenS }) => flows(seenS))
        .map(({ eye, confidence }) => ({ eye, confidence: +confidence.toFixed(2) })),
      gazeFlows: flows(this.gazeSeenS),
      surfaces: [...this.surfacesSeenS]
        .filter(([, seenS]) => flows(seenS))
        .map(([name]) => name)
        .sort(),
      isFlowing: flows(this.freshS),
      isLate: flows(this.staleS) && !flows(this.freshS),
    };
  }

  private takePupil(message: PupilMessage & { kind: 'pupil' }, nowS: number): void {
    this.eyes[message.eye]!.seenS = nowS;
    if (message.diameterMm === null && this.unit !== 'px') {
      this.awaitingMm.push(message);
      if (message.timeS - this.awaitingMm[0]!.timeS < WAIT_FOR_MM_S && this.awaitingMm.length < 1000) return;
      this.setUnit('px');
      for (const frame of this.awaitingMm.splice(0)) this.addFrame(frame);
      return;
    }
    if (message.diameterMm !== null) {
      this.awaitingMm.length = 0;
      this.setUnit('mm');
    }
    this.addFrame(message);
  }

  private addFrame(message: PupilMessage & { kind: 'pupil' }): void {
    const eye = this.eyes[message.eye]!;
    const sample = pupilSample(message, this.unit === 'mm' ? 'mm' : 'px');
    if (!sample || sample.timeS === eye.frameS) return;
    const weight = Math.min(1, Math.abs(sample.timeS - eye.frameS));
    eye.confidence =
      weight < 1 ? eye.confidence + weight * (sample.confidence - eye.confidence) : sample.confidence;
    eye.frameS = sample.timeS;
    this.samples.push(sample);
  }

  private setUnit(unit: 'mm' | 'px'): void {
    if (unit === this.unit) return;
    this.unit = unit;
    this.declare();
  }

  private takeSceneGaze(sample: GazeSample, nowS: number): void {
    this.gazeSeenS = nowS;
    if (this.surface !== null) return;
    if (this.info?.gazeSpace !== 'scene') this.declare();
    this.samples.push(sample);
  }

  private takeSurface(name: string, gaze: GazeSample[], nowS: number): void {
    const isNew = !this.surfacesSeenS.has(name);
    if (!isNew || this.surfacesSeenS.size < MAX_SURFACES) this.surfacesSeenS.set(name, nowS);
    if (gaze.length > 0) this.gazeSeenS = nowS;
    if (isNew) this.declare();
    if (name !== this.surface) return;
    for (const sample of gaze) {
      const timeS = this.clock.toLocal(sample.timeS, nowS);
      if (timeS !== null)
        this.samples.push({ ...sample, ...surfaceToPicture([sample.x, 1 - sample.y]), timeS });
    }
  }
}
