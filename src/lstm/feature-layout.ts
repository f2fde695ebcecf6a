// One window as one row of numbers, each of a size near 1 and zero when unknown:
//   sequence  for each of the 12 blocks, what the LSTM reads
//   common    about the window as a whole
//   aligned   for each of the 10 horizons, about that moment
// A change here changes what a model means, so raise MODEL_VERSION with it.
import { HORIZON_STEPS } from '../interest/forecast.js';
import { BLOCKS } from './series.js';

/** The inputs that may be absent, as bits. A `pattern` is the sum of those present. */
export const LIGHT = 1;
export const AUDIENCE = 2;
export const GAZE = 4;
export const PLACE = 8;
/** Gaze and the place in a known film enter only the network, so the linear path has a fit for each pattern of the other two. */
export const LINEAR_PATTERNS = 4;

/** Pupil features and targets are in tenths of the window's mean pupil. */
export const PER_MEAN = 10;
export const HORIZONS = HORIZON_STEPS.length;

/** How many numbers each input puts in each part. */
const WIDTHS = {
  sequence: { pupil: 2, light: 1, audience: 1, gaze: 4, place: 0 },
  common: { pupil: 32, light: 21, audience: 10, gaze: 0, place: 12 },
  aligned: { pupil: 0, light: 11, audience: 6, gaze: 0, place: 0 },
};

export interface Part {
  start: number;
  width: number;
  /** Where each input's numbers start within one repeat. */
  at: { pupil: number; light: number; audience: number; gaze: number; place: number };
  /** For each number, the input that it needs. */
  needs: number[];
}

function part(start: number, { pupil, light, audience, gaze, place }: Part['at']): Part {
  const needs = [pupil, light, audience, gaze, place].flatMap((count, input) =>
    new Array<number>(count).fill([0, LIGHT, AUDIENCE, GAZE, PLACE][input]!),
  );
  const [toAudience, toGaze] = [pupil + light, pupil + light + audience];
  const at = { pupil: 0, light: pupil, audience: toAudience, gaze: toGaze, place: toGaze + gaze };
  return { start, width: needs.length, at, needs };
}

export const SEQUENCE = part(0, WIDTHS.sequence);
export const COMMON = part(BLOCKS * SEQUENCE.width, WIDTHS.common);
export const ALIGNED = part(COMMON.start + COMMON.width, WIDTHS.aligned);
export const ROW_WIDTH = ALIGNED.start + HORIZONS * ALIGNED.width;

/** For each number of a row, the input that it needs. */
export const ROW_NEEDS = Uint8Array.from([
  ...new Array<number[]>(BLOCKS).fill(SEQUENCE.needs).flat(),
  ...COMMON.needs,
  ...new Array<number[]>(HORIZONS).fill(ALIGNED.needs).flat(),
]);

/** Whether `pattern` holds all the inputs of `needed`. */
export function holds(pattern: number, needed: number): boolean {
  return (pattern & needed) === needed;
}
