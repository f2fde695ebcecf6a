import type { PupilUnit } from '../gaze/sample.js';
import { type EyeStep, type Fixation, STEPS_PER_S } from '../gaze/step.js';
import { CHANGE_LAG_STEPS, type History, LongRun } from './forecast-history.js';
import { stepNumber, WINDOW_STEPS } from './forecast.js';

const MIN_PRESENT_STEPS = 0.3 * WINDOW_STEPS;
const MAX_PUPIL_AGE_STEPS = 2 * STEPS_PER_S;

/** All that a live forecast may know. It holds nothing about other viewers. */
export interface ForecastRequest {
  originS: number;
  unit: PupilUnit;
  /** The last 10 s, oldest step first. Null is missing. */
  pupil: (number | null)[];
  /** Linear luminance, 0..1, of the same steps. */
  light: (number | null)[];
  /** The same for the next 5 s. */
  comingLight: number[] | null;
  /** Those that ended in the window, in order. */
  fixations: Fixation[];
  history: History;
}

/** Keeps one viewer's last 10 s, and long-run means of what came before. */
export class ForecastWindow {
  private readonly pupil: (number | null)[] = new Array(WINDOW_STEPS).fill(null);
  private readonly light: (number | null)[] = new Array(WINDOW_STEPS).fill(null);
  private readonly longRun = new LongRun();
  private fixations: Fixation[] = [];
  private latestStep: number | null = null;
  /** The slot of the oldest step, which the next one takes. */
  private slot = 0;

  constructor(private readonly unit: PupilUnit) {}

  /** Skipped steps count as missing. A step that goes back in time starts a new window. */
  push(step: Pick<EyeStep, 'timeS' | 'pupil' | 'endedFixation'>, light: number | null): void {
    const number = stepNumber(step.timeS);
    const skipped = this.latestStep === null ? 0 : number - this.latestStep - 1;
    if (skipped < 0 || skipped >= WINDOW_STEPS) this.restart();
    else for (let count = 0; count < skipped; count++) this.store(null, null);
    this.latestStep = number;
    this.store(step.pupil !== null && step.pupil > 0 ? step.pupil : null, light);
    if (step.endedFixation) {
      this.fixations = this.fixationsUpTo(step.timeS);
      this.fixations.push(step.endedFixation);
    }
  }

  /** Forgets the window, as between two separate viewings, but not the viewer. */
  restart(): void {
    for (let count = 0; count < WINDOW_STEPS; count++) this.store(null, null);
    this.fixations = [];
    this.latestStep = null;
    this.longRun.startViewing();
  }

  /** `comingLight` holds 50 steps. Null when too little pupil is present. */
  request(comingLight: readonly number[] | null): ForecastRequest | null {
    if (this.latestStep === null) return null;
    const pupil = this.inOrder(this.pupil);
    const presentSteps = pupil.reduce<number>((count, value) => count + (value === null ? 0 : 1), 0);
    const ageSteps = WINDOW_STEPS - 1 - pupil.findLastIndex((value) => value !== null);
    if (presentSteps < MIN_PRESENT_STEPS || ageSteps > MAX_PUPIL_AGE_STEPS) return null;
    const originS = this.latestStep / STEPS_PER_S;
    return {
      originS,
      unit: this.unit,
      pupil,
      light: this.inOrder(this.light),
      comingLight: comingLight && [...comingLight],
      fixations: this.fixationsUpTo(originS),
      history: this.longRun.summary(),
    };
  }

  private store(pupil: number | null, light: number | null): void {
    this.longRun.add(this.pupil[this.slot]!, this.light[this.slot]!);
    for (let lag = 0; pupil !== null && lag < CHANGE_LAG_STEPS.length; lag++) {
      const before = this.pupil[(this.slot + WINDOW_STEPS - CHANGE_LAG_STEPS[lag]!) % WINDOW_STEPS]!;
      if (before !== null) this.longRun.addChange(lag, before, pupil);
    }
    this.pupil[this.slot] = pupil;
    this.light[this.slot] = light;
    this.slot = (this.slot + 1) % WINDOW_STEPS;
  }

  private inOrder(ring: (number | null)[]): (number | null)[] {
    return ring.slice(this.slot).concat(ring.slice(0, this.slot));
  }

  private fixationsUpTo(timeS: number): Fixation[] {
    const windowStartS = timeS - WINDOW_STEPS / STEPS_PER_S;
    return this.fixations.filter(({ startS, durationS }) => startS + durationS > windowStartS);
  }
}
