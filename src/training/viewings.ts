// Turns any recorded eyes into viewings. Unlike a live stream, which runs a little behind and looks ahead to
// clean the signal, each step here is made before any later sample has been pushed.
import { EyeStream } from '../gaze/eye-stream.js';
import type { GazeChunk, GazeFile } from '../gaze/recording.js';
import type { EyeSample, PupilUnit, StreamInfo } from '../gaze/sample.js';
import { type Fixation, STEPS_PER_S } from '../gaze/step.js';
import { TimeQueue } from '../gaze/time-queue.js';
import type { ClipRun, Viewing } from '../lstm/viewing.js';
import { MedianPupilSteps } from './pupil-steps.js';

/** A silence this long ends a viewing, and so does a much shorter one between two clips. */
const BREAK_S = 10;
const BREAK_BETWEEN_CLIPS_S = 0.5;
/** A clip this long is a trial of its own, even if the clock runs straight on after it. */
const TRIAL_S = 45;
/** Samples come at most this far out of order. */
const DISORDER_S = 2;
const LIGHT_HOLD_STEPS = 2 * STEPS_PER_S;
const GAMMA = 2.2;

export type RecordedEyes = Pick<GazeFile, 'format' | 'info' | 'chunks' | 'warnings'>;

/** `name` is for messages. */
export async function readViewings(eyes: RecordedEyes, viewer: string, name: string): Promise<Viewing[]> {
  const { pupilUnit } = eyes.info;
  if (pupilUnit === 'none')
    throw new Error(`${name} has no pupil size. A gaze table needs pupil_mm or pupil_px.`);
  const viewings: Viewing[] = [];
  let builder: ViewingBuilder | undefined;
  for await (const chunk of eyes.chunks()) {
    const { shiftS, clip } = chunk;
    let nextLight = 0;
    for (const sample of chunk.samples) {
      const timeS = sample.timeS - shiftS;
      if (builder?.endsBefore(timeS, chunk)) {
        viewings.push(builder.finish(viewer, pupilUnit));
        builder = undefined;
      }
      builder ??= new ViewingBuilder(
        eyes.info,
        eyes.format === 'gaze table' ? new MedianPupilSteps(pupilUnit) : null,
        timeS,
        shiftS,
      );
      builder.add({ ...sample, timeS }, clip);
      for (let light; (light = chunk.light[nextLight]) && light.timeS <= sample.timeS; nextLight++) {
        builder.addLight(light.timeS - shiftS, light.luminance);
      }
    }
    for (const light of chunk.light.slice(nextLight))
      builder?.addLight(light.timeS - shiftS, light.luminance);
  }
  if (builder) viewings.push(builder.finish(viewer, pupilUnit));
  makeLightLinear(viewings, eyes.warnings, name);
  return viewings;
}

const stepOf = (timeS: number): number => Math.ceil(timeS * STEPS_PER_S - 1e-5) + 0;

class ViewingBuilder {
  private readonly stream: EyeStream;
  private readonly waiting = new TimeQueue<EyeSample>();
  private readonly firstStep: number;
  private readonly pupil: number[] = [];
  private readonly lightSums: number[] = [];
  private readonly lightCounts: number[] = [];
  private readonly fixations = new Map<number, Fixation>();
  private readonly clips: ClipRun[] = [];

  constructor(
    private readonly info: StreamInfo,
    /** Without these, the pupil is the live cleaner's, which also merges two eyes. */
    private readonly medians: MedianPupilSteps | null,
    private latestS: number,
    private readonly shiftS: number,
  ) {
    this.stream = new EyeStream(info);
    this.firstStep = stepOf(latestS);
  }

  endsBefore(timeS: number, { clip, shiftS }: GazeChunk): boolean {
    const gapS = timeS - this.latestS;
    if (shiftS !== this.shiftS || gapS > BREAK_S) return true;
    const run = this.clips.at(-1);
    if (!run || run.clip === clip) return false;
    return gapS > BREAK_BETWEEN_CLIPS_S || run.to - run.from >= TRIAL_S * STEPS_PER_S;
  }

  add(sample: EyeSample, clip: string | null): void {
    this.waiting.add(sample);
    this.latestS = Math.max(this.latestS, sample.timeS);
    const index = stepOf(this.latestS) - this.firstStep;
    if (clip !== null) {
      const run = this.clips.at(-1);
      if (run?.clip === clip) run.to = index + 1;
      else this.clips.push({ clip, from: Math.max(index, run?.to ?? 0), to: index + 1, clipStep: 0 });
    }
    this.makeSteps(index - DISORDER_S * STEPS_PER_S);
  }

  addLight(timeS: number, luminance: number): void {
    const index = stepOf(timeS) - this.firstStep;
    if (index < 0 || timeS > this.latestS + BREAK_S) return;
    this.lightSums[index] = (this.lightSums[index] ?? 0) + luminance;
    this.lightCounts[index] = (this.lightCounts[index] ?? 0) + 1;
  }

  finish(viewer: string, unit: PupilUnit): Viewing {
    this.makeSteps(stepOf(this.latestS) - this.firstStep);
    const { firstStep, fixations, clips, lightSums, lightCounts } = this;
    const pupil = Float32Array.from(this.pupil);
    const light =
      lightSums.length > 0 ? pupil.map((_, index) => lightSums[index]! / lightCounts[index]!) : null;
    // Luminance may be written less often than ten times a second.
    for (let index = 0, heldSteps = 0; light && index < light.length; index++) {
      heldSteps = Number.isNaN(light[index]) ? heldSteps + 1 : 0;
      if (heldSteps > 0 && heldSteps < LIGHT_HOLD_STEPS) light[index] = light[index - 1] ?? NaN;
    }
    return { viewer, unit, firstStep, pupil, light, fixations, clips };
  }

  private makeSteps(lastIndex: number): void {
    for (let index = this.pupil.length; index <= lastIndex; index++) {
      const endS = (this.firstStep + index) / STEPS_PER_S;
      for (let sample; (sample = this.waiting.takeThrough(endS + 1e-6));) {
        if (this.medians && sample.kind === 'pupil') this.medians.add(sample);
        else this.stream.push([sample]);
      }
      const step =
        this.medians && this.info.gazeSpace === 'none' ? undefined : this.stream.advanceTo(endS).at(-1);
      this.pupil.push(this.medians?.step() ?? step?.pupil ?? NaN);
      if (step?.endedFixation) this.fixations.set(index, step.endedFixation);
    }
  }
}

/** Luminance should be linear and at most 1, but video tools give grey levels, and photometers cd/m². */
function makeLightLinear(viewings: Viewing[], warnings: string[], name: string): void {
  const lights = viewings.flatMap(({ light }) => (light ? [light] : []));
  if (lights.some((light) => light.some((value) => value < 0))) {
    throw new Error(
      `${name} has negative luminance. It must run from 0 to 1, and be empty where it is unknown.`,
    );
  }
  const most = lights.reduce(
    (top, light) => light.reduce((own, value) => (value > own ? value : own), top),
    0,
  );
  if (most <= 1.001) return;
  const isGreyLevel = most <= 255;
  warnings.push(
    `Luminance goes above 1, so it was read as ${isGreyLevel ? 'grey levels from 0 to 255' : 'linear, in some unit of its own'}.`,
  );
  for (const light of lights)
    light.set(light.map((value) => (isGreyLevel ? (value / 255) ** GAMMA : value / most)));
}
