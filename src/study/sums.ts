import { STEPS_PER_S } from '../gaze/step.js';

/** The room and the screen's own black, as a share of white. */
export const LIGHT_FLOOR = 0.02;

/** Light as the pupil takes it: in tenfold steps. */
export function lightLevel(luminance: number): number {
  return Math.log10(luminance + LIGHT_FLOOR);
}

/** Running totals over steps of a tenth of a second. They add, so one shape serves a second, a clip and a viewer. */
export class Sums {
  shownSteps = 0;
  luminance = 0;
  lightLevel = 0;
  /** Steps in which the pupil or the gaze was measured, or the eye was known to be blinking. */
  trackedSteps = 0;
  blinks = 0;
  /** Steps in which a blink could have been seen. */
  eyelidSteps = 0;
  /** The pupil is credited to what was shown a second before. `lightPupil` is what light and drift predict. */
  pupilSteps = 0;
  pupil = 0;
  lightPupil = 0;
  gazeSteps = 0;
  awaySteps = 0;
  /** Of the steps with gaze on the picture and an object in it. `chance` is what centred, aimless gaze would hit. */
  objectSteps = 0;
  onObjectSteps = 0;
  chance = 0;

  static of(parts: Iterable<Sums>): Sums {
    const total = new Sums();
    for (const part of parts) for (const field of FIELDS) total[field] += part[field];
    return total;
  }
}

const FIELDS = Object.keys(new Sums()) as (keyof Sums)[];

/** Null is unknown. Pupils are in the stream's unit. */
export interface Measures {
  shownS: number;
  trackedShare: number | null;
  luminance: number | null;
  /** The mean of `lightLevel`. */
  lightLevel: number | null;
  pupil: number | null;
  lightPupil: number | null;
  correctedPupil: number | null;
  awayShare: number | null;
  onObjectShare: number | null;
  /** How much of the room above chance gaze on objects takes: 0 is chance, and 1 is always. */
  objectPull: number | null;
  blinksPerMin: number | null;
}

/** Objects that fill the picture leave no room to look elsewhere, and so say nothing. */
const LEAST_ROOM = 0.1;

export function measuresOf(sums: Sums): Measures {
  const room = sums.objectSteps - sums.chance;
  return {
    shownS: sums.shownSteps / STEPS_PER_S,
    trackedShare: ratio(sums.trackedSteps, sums.shownSteps),
    luminance: ratio(sums.luminance, sums.shownSteps),
    lightLevel: ratio(sums.lightLevel, sums.shownSteps),
    pupil: ratio(sums.pupil, sums.pupilSteps),
    lightPupil: ratio(sums.lightPupil, sums.pupilSteps),
    correctedPupil: ratio(sums.pupil - sums.lightPupil, sums.pupilSteps),
    awayShare: ratio(sums.awaySteps, sums.gazeSteps),
    onObjectShare: ratio(sums.onObjectSteps, sums.objectSteps),
    objectPull: room < LEAST_ROOM * sums.objectSteps ? null : ratio(sums.onObjectSteps - sums.chance, room),
    blinksPerMin: ratio(sums.blinks * 60 * STEPS_PER_S, sums.eyelidSteps),
  };
}

function ratio(total: number, count: number): number | null {
  return count > 0 ? total / count : null;
}
