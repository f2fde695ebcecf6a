import { STEPS_PER_S } from '../gaze/step.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { AUDIENCE, COMMON, GAZE, LIGHT, PLACE } from './feature-layout.js';
import { writeAudienceFeatures } from './features-audience.js';
import { writeFixationFeatures } from './features-fixation.js';
import { writeLightFeatures } from './features-light.js';
import { writePupilFeatures } from './features-pupil.js';
import type { FilmPlace } from './films.js';
import type { RecordedContext } from './recorded-context.js';

/** Keeps an artefact, or light far outside the training data, from throwing the forecast. */
const MAX_FEATURE = 8;
const PLACE_PERIODS_S = [110, 32, 12];
/** Turns per film, chosen so that neighbours in the list get unlike codes. */
const FILM_TURNS = [0.382, 0.135, 0.27];

export interface WindowSummary {
  /** The window's mean pupil. */
  mean: number;
  /** Which of the optional inputs were present. */
  pattern: number;
}

/** Fills a zeroed row. */
export function writeFeatures(
  request: ForecastRequest,
  { audience, place }: RecordedContext,
  row: Float32Array,
): WindowSummary {
  const mean = writePupilFeatures(request, row);
  let pattern = 0;
  if (writeLightFeatures(request, row)) pattern |= LIGHT;
  if (writeFixationFeatures(request, row)) pattern |= GAZE;
  if (audience && writeAudienceFeatures(audience, row)) pattern |= AUDIENCE;
  if (place) {
    row.set(placeCode(place), COMMON.start + COMMON.at.place);
    pattern |= PLACE;
  }
  for (let index = 0; index < row.length; index++) {
    if (Math.abs(row[index]!) > MAX_FEATURE) row[index] = MAX_FEATURE * Math.sign(row[index]!);
  }
  return { mean, pattern };
}

function placeCode({ film, step }: FilmPlace): number[] {
  const turns = [
    ...FILM_TURNS.map((turn) => turn * film),
    ...PLACE_PERIODS_S.map((periodS) => step / STEPS_PER_S / periodS),
  ];
  return turns.flatMap((turn) => [Math.sin(2 * Math.PI * turn), Math.cos(2 * Math.PI * turn)]);
}
