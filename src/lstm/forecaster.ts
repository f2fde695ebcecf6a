import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Home, locateHome } from '../files/home.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { type Forecast, HORIZONS_S } from '../interest/forecast.js';
import { openSession } from '../models/runtime.js';
import { type ModelCard, readCard } from './card.js';
import { readCues } from './cues.js';
import { HORIZONS, LINEAR_PATTERNS, PER_MEAN, ROW_WIDTH } from './feature-layout.js';
import { writeFeatures } from './features.js';
import { LIVE, type RecordedContext } from './recorded-context.js';

export const SHIPPED_MODEL = fileURLToPath(new URL('../../models/forecast.onnx', import.meta.url));
const MAX_MODEL_BYTES = 16 * 2 ** 20;
/** No forecast or interval goes below this share of the window's mean. */
const MIN_SHARE = 0.2;

export interface Forecaster {
  /** SHA-256 of the model file, in hexadecimal. */
  hash: string;
  card: ModelCard;
  /** `context` is for work on recordings only. */
  forecast(request: ForecastRequest, context?: RecordedContext): Promise<Forecast>;
  close(): Promise<void>;
}

/** `model` is a path, or the name of a model in the home. The default is the shipped model. */
export async function openForecaster(
  model: string = SHIPPED_MODEL,
  home: Home = locateHome(),
): Promise<Forecaster> {
  const places = [model, join(home.models, model), join(home.models, `${model}.onnx`)];
  const path = places.find((place) => existsSync(place) && statSync(place).isFile());
  if (!path)
    throw new Error(
      `There is no model at ${model}, nor by that name in ${home.models}. \`fovea train\` makes one.`,
    );
  if (statSync(path).size > MAX_MODEL_BYTES)
    throw new Error(`${path} is over 16 MB, so it is not a forecast model.`);
  return forecasterFrom(await readFile(path), path);
}

/** `name` is for messages. */
export async function forecasterFrom(model: Uint8Array, name = 'The model'): Promise<Forecaster> {
  const card = readCard(model, name);
  // A model this small spends a tenth of its time on the arena's bookkeeping.
  const session = await openSession(model, { arena: false });
  // Allocating a row takes a good part of a forecast's time. Calls may overlap, so each borrows its own.
  const spareRows: Float32Array[] = [];
  return {
    hash: createHash('sha256').update(model).digest('hex'),
    card,
    async forecast(request, context = LIVE) {
      const features = spareRows.pop()?.fill(0) ?? new Float32Array(ROW_WIDTH + LINEAR_PATTERNS);
      const summary = writeFeatures(request, context, features);
      features[ROW_WIDTH + (summary.pattern % LINEAR_PATTERNS)] = 1;
      const { data } = (await session.run({ features: { data: features, dims: [1, features.length] } }))
        .forecast!;
      const forecast: Forecast = {
        originS: request.originS,
        unit: request.unit,
        horizonsS: [...HORIZONS_S],
        pupil: inUnit(data, 0, summary.mean),
        low: inUnit(data, 1, summary.mean),
        high: inUnit(data, 2, summary.mean),
        cues: readCues(features, summary, data),
      };
      spareRows.push(features);
      return forecast;
    },
    close: () => session.close(),
  };
}

function inUnit(outputs: Float32Array, outputRow: number, mean: number): number[] {
  const values: number[] = [];
  for (let at = outputRow * HORIZONS; values.length < HORIZONS; at++) {
    values.push(mean * Math.max(MIN_SHARE, 1 + outputs[at]! / PER_MEAN));
  }
  return values;
}
