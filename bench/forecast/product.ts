// The product's side: each data set goes in through the readers and the loop behind `fovea forecast`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { locateHome } from '../../src/files/home.js';
import type { Forecast } from '../../src/interest/forecast.js';
import { type ForecastOptions, forecastViewings } from '../../src/lstm/forecast-viewings.js';
import type { Forecaster } from '../../src/lstm/forecaster.js';
import type { Viewing } from '../../src/lstm/viewing.js';
import { readRecording } from '../../src/training/data.js';
import type { Predict } from './baselines.js';
import { readRows, type SetName, TARGET_STEPS, type Trace } from './protocol.js';

/** A viewing, with the protocol's trace of the same recording. */
export type Traced = Viewing & { trace: Trace };

/** By trace, then by the step of the origin. */
export type Forecasts = Map<Trace, Forecast[]>;

export async function readAsProduct(
  set: SetName,
  traces: Trace[],
  root: string,
  scratch: string,
): Promise<Traced[]> {
  const traced: Traced[] = [];
  for (const file of new Set(traces.map((trace) => trace.file))) {
    const own = traces.filter((trace) => trace.file === file);
    const table = set === 'ceap' ? writeCeapTable(own[0].viewer, file, root, scratch) : file;
    for (const viewing of (await readRecording(table, locateHome(scratch))).viewings) {
      const trace = own.find(({ clip }) => clip === (viewing.clips[0]?.clip ?? ''));
      traced.push({ ...viewing, viewer: trace.viewer, trace });
    }
  }
  return traced;
}

export const withoutLight = (viewings: Traced[]): Traced[] =>
  viewings.map((viewing) => ({ ...viewing, light: null }));

export async function forecastAll(
  forecaster: Forecaster,
  viewings: Traced[],
  options: ForecastOptions = {},
): Promise<Forecasts> {
  const forecasts: Forecasts = new Map();
  for await (const { viewing, index, forecast } of forecastViewings(forecaster, viewings, options)) {
    const { trace } = viewing as Traced;
    if (!forecasts.has(trace)) forecasts.set(trace, []);
    forecasts.get(trace)[viewing.firstStep + index] = forecast;
  }
  return forecasts;
}

/** Where the product declines to forecast, it is scored as if it had repeated its last forecast. */
export function forecastAt(forecasts: Forecasts, trace: Trace, origin: number): Forecast {
  const own = forecasts.get(trace);
  return own[origin] ?? own.findLast((forecast, step) => forecast && step < origin);
}

export function predictFrom(forecasts: Forecasts): Predict {
  return (trace, origin) =>
    TARGET_STEPS.map((ahead) => forecastAt(forecasts, trace, origin).pupil[ahead / 5 - 1]);
}

let luminanceAt: Map<string, string> | undefined;

/** One viewer's gaze table, with the clips in the order of watching. */
export function writeCeapTable(viewer: string, samples: string, root: string, scratch: string): string {
  const folder = join(root, 'ceap-360vr');
  luminanceAt ??= new Map(
    readRows(join(folder, 'luminance.csv.gz')).map(([clip, timeS, , lit]) => [`${clip} ${+timeS}`, lit]),
  );
  const order = new Map(
    readRows(join(folder, 'ratings.csv'))
      .filter(([code]) => code === viewer)
      .map(([, clip, place]) => [clip, +place]),
  );
  const rows = readRows(samples)
    .slice(1)
    .sort((a, b) => order.get(a[0]) - order.get(b[0]));
  const lines = rows.map(([clip, timeS, mm]) =>
    [clip, timeS, mm, luminanceAt.get(`${clip} ${+timeS}`)].join(),
  );
  const table = join(scratch, basename(samples, '.gz'));
  mkdirSync(scratch, { recursive: true });
  writeFileSync(table, ['clip,t_s,pupil_mm,luminance', ...lines, ''].join('\n'));
  return table;
}
