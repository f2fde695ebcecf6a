import { type CsvCell, writeCsv } from '../files/csv-writer.js';
import type { Home } from '../files/home.js';
import { refuseToOverwrite } from '../files/overwrite.js';
import type { PupilUnit } from '../gaze/sample.js';
import { Audience } from '../lstm/audience.js';
import { type ForecastOptions, forecastViewings } from '../lstm/forecast-viewings.js';
import type { Forecaster } from '../lstm/forecaster.js';
import { clipAt, type Viewing } from '../lstm/viewing.js';
import { roundedTo } from '../math/scalar.js';
import { type DataOptions, readRecording, readTrainingData } from './data.js';

const ROWS_PER_WRITE = 5000;

export interface ForecastFileOptions extends DataOptions, Pick<ForecastOptions, 'learn'> {
  out: string;
  /** Other viewers' recordings of the same clips. */
  audience?: string[];
  /** This viewer's earlier recordings, in order. They are learnt from, and not written. */
  earlier?: string[];
}

export interface ForecastFileResult {
  out: string;
  forecasts: number;
  unit: PupilUnit;
  /** What the forecasts used beside the pupil. */
  inputs: string[];
  /** The model file's SHA-256. */
  model: string;
  /** The ids of the sessions that were read. */
  sessions: string[];
  warnings: string[];
}

/** Writes a causal forecast for every half second of a recording, with a row for each horizon. */
export async function writeForecasts(
  reference: string,
  forecaster: Forecaster,
  home: Home,
  options: ForecastFileOptions,
): Promise<ForecastFileResult> {
  const { viewings, files, session, warnings } = await readRecording(reference, home, options);
  if (viewings.length === 0) throw tooLittlePupil(reference);
  const { viewer, unit } = viewings[0]!;
  const sessions = session ? [session] : [];
  const [earlier, others] = await Promise.all(
    [options.earlier, options.audience].map(async (references) => {
      if (!references) return [];
      const data = await readTrainingData(references, home, options);
      refuseToOverwrite(options.out, data.files);
      sessions.push(...data.sessions);
      warnings.push(...data.warnings, ...data.skipped.map(({ reason }) => `Skipped: ${reason}`));
      // This recording, or a copy of it, would give away its own future.
      return data.viewings.filter((other) => !viewings.some((own) => isCopy(own, other)));
    }),
  );
  refuseToOverwrite(options.out, files);
  const audience = new Audience(others!.filter((other) => other.viewer !== viewer));
  const present = {
    fixations: viewings.some(({ fixations }) => fixations.size > 0),
    light: viewings.some(({ light }) => light !== null),
    audience: viewings.some((viewing) => audience.traceFor(viewing) !== null),
  };
  const inputs = forecaster.card.inputs.filter((input) => present[input]);
  if (options.audience && !present.audience)
    warnings.push('No other viewer in --audience saw a clip of the same name, so it was not used.');
  for (const input of ['light', 'audience'] as const) {
    if (present[input] && !inputs.includes(input))
      warnings.push(`This model was trained without ${input}, so it ignores it.`);
  }

  const hasClips = viewings.some(({ clips }) => clips.length > 0);
  const wanted = new Set(viewings);
  const all = [...earlier!.map((viewing) => ({ ...viewing, viewer })), ...viewings];
  let forecasts = 0;
  async function* batches(): AsyncGenerator<CsvCell[][]> {
    let rows: CsvCell[][] = [];
    for await (const { viewing, index, forecast } of forecastViewings(forecaster, all, {
      audience,
      learn: options.learn,
    })) {
      if (!wanted.has(viewing)) continue;
      forecasts++;
      const { originS, horizonsS, pupil, low, high } = forecast;
      const clip = hasClips ? [clipAt(viewing, index)] : [];
      horizonsS.forEach((horizonS, at) =>
        rows.push([originS, horizonS, rounded(pupil[at]!), rounded(low[at]!), rounded(high[at]!), ...clip]),
      );
      if (rows.length < ROWS_PER_WRITE) continue;
      yield rows;
      rows = [];
    }
    if (forecasts === 0) throw tooLittlePupil(reference);
    yield rows;
  }
  await writeCsv(
    options.out,
    ['t_s', 'horizon_s', 'pupil', 'low', 'high', ...(hasClips ? ['clip'] : [])],
    batches(),
  );
  return { out: options.out, forecasts, unit, inputs, model: forecaster.hash, sessions, warnings };
}

function rounded(pupil: number): number {
  return roundedTo(pupil, pupil < 1 ? 1e8 : 1e4);
}

function isCopy(a: Viewing, b: Viewing): boolean {
  return (
    a.pupil.length === b.pupil.length && a.pupil.every((value, index) => Object.is(value, b.pupil[index]))
  );
}

function tooLittlePupil(reference: string): Error {
  return new Error(
    `${reference} has too little pupil data. A forecast needs 3 s of it within 10 s, at confidence 0.6 or more, and from 1.5 to 9 if it is in mm.`,
  );
}
