import { type Level, logLight } from '../interest/forecast-history.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { HORIZON_STEPS } from '../interest/forecast.js';
import { ALIGNED, COMMON, SEQUENCE } from './feature-layout.js';
import { trustIn } from './features-pupil.js';
import { blockMean, BLOCKS, centre, follow, holdGaps, NOW, rateOf, SPAN_STEPS } from './series.js';

const USUAL_LOG_LIGHT = logLight(0.15);
/** The reflex starts about 0.2 s after the light changes. */
const LATENCY_STEPS = 2;
/** Time constants in seconds, for brightening and for darkening. The pupil closes faster than it opens. */
const LAGS = [
  [0.3, 0.3],
  [0.3, 1.5],
  [1, 1],
  [3, 3],
].map(([brightenS, darkenS]) => [rateOf(brightenS!), rateOf(darkenS!)] as const);
const STARTLE_RATE = rateOf(0.4);
/** The lags, then the reflex on a linear scale, then brief responses to brightening and to darkening. */
const FILTERS = LAGS.length + 3;

/** Which aligned and common light feature is the typical reflex. */
export const REFLEX_FILTER = 1;
/** The aligned feature that says how much the light moves between now and then. */
export const LIGHT_UNREST = FILTERS;

const light = new Float64Array(SPAN_STEPS);
const drive = new Float64Array(SPAN_STEPS);
const responses = Array.from({ length: FILTERS }, () => new Float64Array(SPAN_STEPS));

/** False if the window has no light. Light that is not known to change is taken to stay. */
export function writeLightFeatures(request: ForecastRequest, row: Float32Array): boolean {
  if (request.light.every((value) => value === null)) return false;
  holdGaps(request.comingLight ? request.light.concat(request.comingLight) : request.light, light);
  for (let index = 0; index < SPAN_STEPS; index++) {
    drive[index] = 4 * Math.sqrt(Math.max(0, light[index]!));
    light[index] = logLight(Math.max(0, light[index]!));
  }
  const level = centre(light);
  LAGS.forEach(([brighten, darken], filter) => follow(light, brighten, darken, responses[filter]!));
  follow(drive, ...LAGS[REFLEX_FILTER]!, responses[LAGS.length]!);
  [1, -1].forEach((sign, side) => {
    for (let index = 0; index < SPAN_STEPS; index++) {
      drive[index] = Math.sqrt(0.01 + Math.max(0, sign * (light[index]! - responses[2]![index]!)));
    }
    follow(drive, STARTLE_RATE, STARTLE_RATE, responses[LAGS.length + 1 + side]!);
  });
  responses.forEach(centre);

  for (let block = 0; block < BLOCKS; block++) {
    row[block * SEQUENCE.width + SEQUENCE.at.light] = blockMean(responses[0]!, block);
  }
  const common = COMMON.start + COMMON.at.light;
  const now = NOW - LATENCY_STEPS;
  const against = (earlier: Level): number =>
    earlier.logLight === null ? 0 : trustIn(earlier) * (earlier.logLight - level);
  responses.forEach((response, filter) => {
    row[common + filter] = response[now]!;
    row[common + FILTERS + filter] = (response[now - 5]! + response[now - 10]! + response[now - 15]!) / 3;
  });
  const { viewing, viewer } = request.history;
  row.set([1, (level - USUAL_LOG_LIGHT) / 2, against(viewing), against(viewer)], common + 2 * FILTERS);
  HORIZON_STEPS.forEach((ahead, horizon) => {
    const aligned = ALIGNED.start + horizon * ALIGNED.width + ALIGNED.at.light;
    for (let filter = 0; filter < FILTERS; filter++) row[aligned + filter] = responses[filter]![now + ahead]!;
    row[aligned + LIGHT_UNREST] = Math.abs(row[aligned + REFLEX_FILTER]! - row[common + REFLEX_FILTER]!);
  });
  return true;
}
