import { lagRate } from '../gaze/step.js';
import { type Level, logLight } from '../interest/forecast-history.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { HORIZON_STEPS, WINDOW_STEPS } from '../interest/forecast.js';
import { ALIGNED, COMMON, HORIZONS, SEQUENCE } from './feature-layout.js';
import { trustIn } from './features-pupil.js';
import { blockMean, BLOCKS, centre, follow, holdGaps, meanOf, NOW, SPAN_STEPS } from './series.js';

/** The reflex starts about 0.2 s after the light changes. */
const LATENCY_STEPS = 2;
/** A change in log light of this size gives half of the largest saturating response. */
const HALF_SATURATION = 0.3;

const light = new Float64Array(SPAN_STEPS);
const saturated = new Float64Array(SPAN_STEPS);
const coded = new Float64Array(SPAN_STEPS);
const brightening = new Float64Array(SPAN_STEPS);
const darkening = new Float64Array(SPAN_STEPS);

interface Filter {
  input: Float64Array;
  riseRate: number;
  fallRate: number;
  output: Float64Array;
}

/** Time constants are in seconds. The pupil closes faster than it opens. */
function filter(input: Float64Array, riseS: number, fallS: number): Filter {
  return { input, riseRate: lagRate(riseS), fallRate: lagRate(fallS), output: new Float64Array(SPAN_STEPS) };
}

const quick = filter(light, 0.3, 0.3);
const reflex = filter(light, 0.3, 1.5);
const adapted = filter(light, 1, 1);
const startle = filter(brightening, 0.4, 0.4);
const FILTERS = [
  ...[quick, reflex, adapted, filter(light, 3, 3), filter(coded, 0.3, 1.5)],
  ...[filter(saturated, 0.3, 0.3), filter(saturated, 0.5, 2)],
  ...[startle, filter(darkening, 0.4, 0.4)],
];
const LATER_FILTERS = FILTERS.filter((other) => other !== adapted);

/** Filter n gives aligned light feature n, and its value now is common light feature 2n. */
export const STARTLE_FILTER = FILTERS.indexOf(startle);
/** The aligned feature that says how much the light moves between now and then. */
export const LIGHT_UNREST = FILTERS.length;

/** False if the window has no light. Light that is not known to change is taken to stay. */
export function writeLightFeatures(request: ForecastRequest, row: Float32Array): boolean {
  if (request.light.every((value) => value === null)) return false;
  holdGaps(request.light, light, request.comingLight);
  for (let index = 0; index < SPAN_STEPS; index++) {
    const luminance = Math.max(0, light[index]!);
    coded[index] = 4 * Math.sqrt(luminance);
    light[index] = logLight(luminance);
  }
  const level = centre(light);
  follow(light, adapted.riseRate, adapted.fallRate, adapted.output);
  for (let index = 0; index < SPAN_STEPS; index++) {
    const change = light[index]! - adapted.output[index]!;
    saturated[index] = saturate(light[index]!);
    brightening[index] = Math.sqrt(0.01 + Math.max(0, change));
    darkening[index] = Math.sqrt(0.01 + Math.max(0, -change));
  }

  for (let index = 0; index < LATER_FILTERS.length; index += 2)
    followBoth(LATER_FILTERS[index]!, LATER_FILTERS[index + 1]!);

  const common = COMMON.start + COMMON.at.light;
  const aligned = ALIGNED.start + ALIGNED.at.light;
  const now = NOW - LATENCY_STEPS;
  for (let index = 0; index < FILTERS.length; index++) {
    const { output } = FILTERS[index]!;
    const mean = meanOf(output, 0, WINDOW_STEPS);
    row[common + 2 * index] = output[now]! - mean;
    row[common + 2 * index + 1] = (output[now - 5]! + output[now - 10]! + output[now - 15]!) / 3 - mean;
    for (let horizon = 0; horizon < HORIZONS; horizon++) {
      row[aligned + horizon * ALIGNED.width + index] = output[now + HORIZON_STEPS[horizon]!]! - mean;
    }
  }
  HORIZON_STEPS.forEach((ahead, horizon) => {
    const at = aligned + horizon * ALIGNED.width + LIGHT_UNREST;
    row[at] = Math.abs(reflex.output[now + ahead]! - reflex.output[now]!);
    row[at + 1] = saturate(quick.output[now + ahead]! - quick.output[now]!);
  });
  centre(quick.output);
  for (let block = 0; block < BLOCKS; block++) {
    row[block * SEQUENCE.width + SEQUENCE.at.light] = blockMean(quick.output, block);
  }
  const against = (earlier: Level): number =>
    earlier.logLight === null ? 0 : trustIn(earlier) * (earlier.logLight - level);
  row.set(
    [1, against(request.history.viewing), against(request.history.viewer)],
    common + 2 * FILTERS.length,
  );
  return true;
}

/** Each step of a lag waits for the last, so two run together in the time of one. */
function followBoth(first: Filter, second: Filter): void {
  const { input: inputA, riseRate: riseA, fallRate: fallA, output: outputA } = first;
  const { input: inputB, riseRate: riseB, fallRate: fallB, output: outputB } = second;
  let a = inputA[0]!;
  let b = inputB[0]!;
  for (let index = 0; index < SPAN_STEPS; index++) {
    const gapA = inputA[index]! - a;
    const gapB = inputB[index]! - b;
    outputA[index] = a += gapA * (gapA > 0 ? riseA : fallA);
    outputB[index] = b += gapB * (gapB > 0 ? riseB : fallB);
  }
}

function saturate(change: number): number {
  return change / (HALF_SATURATION + Math.abs(change));
}
