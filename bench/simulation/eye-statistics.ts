// The same statistics, taken from real recordings and from built-in viewers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { linearRegression, linearRegressionLine, mean, median, rootMeanSquare } from 'simple-statistics';
import { builtInViewer, VIEWER_KINDS } from '../../src/simulation/built-in-viewers.js';
import { LOOKS_PER_S } from '../../src/simulation/viewer.js';

export const LAGS_S = [0.1, 0.5, 1, 2, 5, 10, 20, 40];
const ROWS_PER_S = 30;
const LONGEST_BLINK_S = 0.5;
// CEAP's clips last 60 s and come about two minutes apart. The pupil is still settling for the first 5 s.
const CEAP = { clips: 8, fromS: 5, toS: 59, apartS: 120, lightLagS: 0.5 };

/** One viewer's clips, each at 10 Hz with NaN for what is missing. */
type Clips = number[][];

export function noiseOf(viewers: Clips[]): { sdMm: number; changeMm: number[] } {
  const clips = viewers.flatMap((own) => {
    const level = mean(own.flat().filter(Number.isFinite));
    return own.map((clip) => clip.map((mm) => mm - level));
  });
  const size = (values: number[]): number => rootMeanSquare(values.filter(Number.isFinite));
  const changeOver = (lagS: number): number =>
    size(clips.flatMap((clip) => clip.map((mm, step) => mm - clip[step - Math.round(10 * lagS)]!)));
  return { sdMm: size(clips.flat()), changeMm: LAGS_S.map(changeOver) };
}

/** Each viewer's pupil, less their own straight line on the luminance half a second before. */
export function ceapResiduals(folder: string): Clips[] {
  const light = readCsv(join(folder, 'luminance.csv.gz'));
  const names = [...new Set(light.map(({ clip }) => clip!))];
  const lights = names.map((name) =>
    toSteps(
      light
        .filter(({ clip }) => clip === name)
        .map((row) => [Number(row.t_s) + CEAP.lightLagS, Number(row.luminance_lit || NaN)]),
    ),
  );
  return readdirSync(join(folder, 'samples')).map((file) => {
    const rows = readCsv(join(folder, 'samples', file));
    const pupils = names.map((name) =>
      toSteps(
        rows
          .filter(({ clip }) => clip === name)
          .map((row) => [Number(row.t_s), plausible(Number(row.pupil_mm))]),
      ),
    );
    const pairs = pupils.flatMap((pupil, clip) => pupil.map((mm, step) => [lights[clip]![step]!, mm]));
    const line = linearRegressionLine(linearRegression(pairs.filter((pair) => pair.every(Number.isFinite))));
    return pupils.map((pupil, clip) => pupil.map((mm, step) => mm - line(lights[clip]![step]!)));
  });
}

/** A viewer's pupil before one still grey, so that all of it is noise, sampled as CEAP's is. */
export function simulatedResiduals(seeds: number): Clips[] {
  return Array.from({ length: seeds }, (_, seed) => {
    const rows = stare(seed, CEAP.clips * CEAP.apartS).map(({ pupilMm }) => plausible(pupilMm));
    return Array.from({ length: CEAP.clips }, (_, clip) =>
      toSteps(
        rows
          .slice(clip * CEAP.apartS * ROWS_PER_S, (clip * CEAP.apartS + 60) * ROWS_PER_S)
          .map((mm, row) => [(row + 0.5) / ROWS_PER_S, mm]),
      ),
    );
  });
}

export interface Gaps {
  blinksPerMinute: number;
  medianBlinkS: number;
  dropoutsPerMinute: number;
  lostShare: number;
}

/** Each recording says, 30 times a second, whether the eye was lost. */
export function gapsOf(recordings: boolean[][]): Gaps {
  const gapsS = recordings.flatMap((lost) =>
    [...lost.map(Number).join('').matchAll(/1+/g)].map(([run]) => run.length / ROWS_PER_S),
  );
  const totalS = recordings.reduce((sum, lost) => sum + lost.length, 0) / ROWS_PER_S;
  const blinksS = gapsS.filter((gapS) => gapS <= LONGEST_BLINK_S);
  return {
    blinksPerMinute: (60 * blinksS.length) / totalS,
    medianBlinkS: median(blinksS),
    dropoutsPerMinute: (60 * (gapsS.length - blinksS.length)) / totalS,
    lostShare: (mean(gapsS) * gapsS.length) / totalS,
  };
}

export function diemLost(folder: string): boolean[][] {
  const LEFT_EVENT_COLUMN = 4;
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.gz'))
    .map((name) =>
      readText(join(folder, name))
        .trim()
        .split('\n')
        .map((row) => Number(row.split('\t')[LEFT_EVENT_COLUMN]) <= 0),
    );
}

export function simulatedLost(seeds: number): boolean[][] {
  return Array.from({ length: seeds }, (_, seed) =>
    stare(seed, 120).map(({ confidence }) => confidence < 0.6),
  );
}

function stare(seed: number, durationS: number): { pupilMm: number; confidence: number }[] {
  const viewer = builtInViewer(VIEWER_KINDS['no-preference'], { seed, topics: [] });
  const view = { clipId: null, topic: null, luminance: 0.2, action: 0, objects: [] };
  return Array.from({ length: durationS * LOOKS_PER_S }, (_, look) =>
    viewer.watch({ ...view, timeS: look / LOOKS_PER_S }),
  ).filter((_, look) => look % (LOOKS_PER_S / ROWS_PER_S) === 0);
}

function plausible(pupilMm: number): number {
  return pupilMm >= 1.5 && pupilMm <= 9 ? pupilMm : NaN;
}

/** The median of each tenth of a second. */
function toSteps(rows: [timeS: number, value: number][]): number[] {
  const steps = Array.from({ length: 10 * (CEAP.toS - CEAP.fromS) }, (): number[] => []);
  for (const [timeS, value] of rows)
    if (Number.isFinite(value)) steps[Math.floor(10 * (timeS - CEAP.fromS))]?.push(value);
  return steps.map((values) => (values.length > 0 ? median(values) : NaN));
}

function readText(path: string): string {
  return gunzipSync(readFileSync(path)).toString();
}

function readCsv(path: string): Record<string, string | undefined>[] {
  return Papa.parse<Record<string, string>>(readText(path), { header: true, skipEmptyLines: true }).data;
}
