import { group } from 'd3-array';
import type { PupilUnit } from '../gaze/sample.js';
import { type EyeStep, type Fixation, STEPS_PER_S } from '../gaze/step.js';
import { type ForecastRequest, ForecastWindow } from '../interest/forecast-window.js';
import { COMING_STEPS, FORECAST_EVERY_STEPS } from '../interest/forecast.js';

/** Steps `from` up to `to` of a viewing showed this clip, starting `clipStep` steps into it. */
export interface ClipRun {
  clip: string;
  from: number;
  to: number;
  clipStep: number;
}

/** One unbroken stretch of one person's eyes, ten steps a second. NaN is missing. */
export interface Viewing {
  viewer: string;
  unit: PupilUnit;
  /** The number of the step at index 0, in the input's own time. */
  firstStep: number;
  pupil: Float32Array;
  /** Linear luminance, 0..1. */
  light: Float32Array | null;
  /** By the index of the step in which each was known to have ended. */
  fixations: Map<number, Fixation>;
  clips: ClipRun[];
}

export type ForecastStep = Pick<EyeStep, 'timeS' | 'pupil' | 'endedFixation'>;

export interface Visit {
  viewing: Viewing;
  index: number;
  step: ForecastStep;
  /** Every half second, where there is enough pupil. */
  request: ForecastRequest | null;
}

/** Takes one viewer's viewings, in the order of watching, through the same window as a live session. */
export function* visitSteps(viewings: readonly Viewing[]): Generator<Visit> {
  const windows = { mm: new ForecastWindow('mm'), px: new ForecastWindow('px') };
  for (const viewing of viewings) {
    const window = windows[viewing.unit];
    window.restart();
    for (let index = 0; index < viewing.pupil.length; index++) {
      const number = viewing.firstStep + index;
      const step = {
        timeS: number / STEPS_PER_S,
        pupil: known(viewing.pupil[index]),
        endedFixation: viewing.fixations.get(index) ?? null,
      };
      window.push(step, known(viewing.light?.[index]));
      const due = number % FORECAST_EVERY_STEPS === 0;
      yield { viewing, index, step, request: due ? window.request(comingLight(viewing, index)) : null };
    }
  }
}

/** Each viewer's viewings in their given order, with the viewers sorted by code. */
export function byViewer(viewings: readonly Viewing[]): Viewing[][] {
  const groups = group(viewings, ({ viewer }) => viewer);
  return [...groups.keys()].sort().map((viewer) => groups.get(viewer)!);
}

export function clipAt(viewing: Viewing, index: number): string | null {
  return viewing.clips.findLast(({ from, to }) => from <= index && index < to)?.clip ?? null;
}

function comingLight({ light }: Viewing, index: number): number[] | null {
  let latest = known(light?.[index]);
  if (!light || latest === null) return null;
  const coming: number[] = [];
  for (let ahead = 1; ahead <= COMING_STEPS; ahead++) {
    latest = known(light[index + ahead]) ?? latest;
    coming.push(latest);
  }
  return coming;
}

function known(value: number | undefined): number | null {
  return value === undefined || Number.isNaN(value) ? null : value;
}
