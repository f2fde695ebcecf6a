import { STEPS_PER_S } from '../gaze/step.js';

const VIEWING_MEMORY_S = 40;
const VIEWER_MEMORY_S = 600;
/** The pupil takes this long to adapt to a screen, and says little of its usual size meanwhile. */
const SETTLING_STEPS = 3 * STEPS_PER_S;
export const CHANGE_LAG_STEPS = [1, 5, 15, 50];
const CHANGE_MEMORY_STEPS = 120 * STEPS_PER_S;
/** Even a black screen leaves some light in the eye. */
const STRAY_LIGHT = 0.01;

/** Fading means of the steps that have left the window. */
export interface Level {
  /** How many steps the means rest on. */
  steps: number;
  pupil: number;
  /** Null if light was never known. */
  logLight: number | null;
}

export interface History {
  /** Since the last break in the recording. */
  viewing: Level;
  viewer: Level;
  /** The mean size of this viewer's pupil changes over each of `CHANGE_LAG_STEPS`, as a share of the pupil. */
  changes: number[];
}

/** Light on the scale to which the pupil responds. */
export function logLight(luminance: number): number {
  return Math.log(luminance + STRAY_LIGHT);
}

class FadingLevel {
  private readonly kept: number;
  private steps = 0;
  private pupilSum = 0;
  private litSteps = 0;
  private logLightSum = 0;

  constructor(memoryS: number) {
    this.kept = 1 - 1 / (memoryS * STEPS_PER_S);
  }

  add(pupil: number, light: number | null): void {
    this.steps = this.steps * this.kept + 1;
    this.pupilSum = this.pupilSum * this.kept + pupil;
    if (light === null) return;
    this.litSteps = this.litSteps * this.kept + 1;
    this.logLightSum = this.logLightSum * this.kept + light;
  }

  summary(): Level {
    return {
      steps: this.steps,
      pupil: this.steps > 0 ? this.pupilSum / this.steps : 0,
      logLight: this.litSteps > 0 ? this.logLightSum / this.litSteps : null,
    };
  }
}

/** The sizes to which this viewer's pupil tends to return, and the light in which it had them. */
export class LongRun {
  private viewing = new FadingLevel(VIEWING_MEMORY_S);
  private readonly viewer = new FadingLevel(VIEWER_MEMORY_S);
  private readonly changes = CHANGE_LAG_STEPS.map(() => 0);
  private readonly changeCounts = CHANGE_LAG_STEPS.map(() => 0);
  private stepsSeen = 0;

  startViewing(): void {
    this.viewing = new FadingLevel(VIEWING_MEMORY_S);
    this.stepsSeen = 0;
  }

  add(pupil: number | null, luminance: number | null): void {
    if (pupil === null || ++this.stepsSeen <= SETTLING_STEPS) return;
    const light = luminance === null ? null : logLight(luminance);
    this.viewing.add(pupil, light);
    this.viewer.add(pupil, light);
  }

  addChange(lagIndex: number, before: number, after: number): void {
    const count = Math.min(CHANGE_MEMORY_STEPS, ++this.changeCounts[lagIndex]!);
    const change = (2 * Math.abs(after - before)) / (after + before);
    this.changes[lagIndex]! += (change - this.changes[lagIndex]!) / count;
  }

  summary(): History {
    return { viewing: this.viewing.summary(), viewer: this.viewer.summary(), changes: [...this.changes] };
  }
}
