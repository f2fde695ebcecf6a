// The measuring protocol, written apart from the product's own readers so that it can judge them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { median } from 'simple-statistics';

export const TARGET_STEPS = [5, 10, 20, 30, 40, 50];
export const FOLDS = 4;

export type SetName = 'ceap' | 'diem' | 'edvam';

/** One viewer on one clip. Index k is step k, and NaN is missing. */
export interface Trace {
  viewer: string;
  clip: string;
  file: string;
  pupil: number[];
  held: number[];
  origins: number[];
}

export function readRows(file: string, separator = ','): string[][] {
  const bytes = readFileSync(file);
  const text = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(separator));
}

export function readTraces(set: SetName, root: string): Trace[] {
  const filesIn = (...parts: string[]) =>
    readdirSync(join(root, ...parts))
      .sort()
      .map((name) => ({ viewer: name.split('.')[0], file: join(root, ...parts, name) }));
  if (set === 'ceap') {
    return filesIn('ceap-360vr', 'samples').flatMap(({ viewer, file }) => {
      const rows = readRows(file).slice(1);
      return [...new Set(rows.map(([clip]) => clip))].map((clip) => {
        const own = rows.filter((row) => row[0] === clip);
        return trace(
          file,
          viewer,
          clip,
          own.map(([, t, mm]) => [+t, +mm >= 1.5 && +mm <= 9 ? +mm : NaN]),
        );
      });
    });
  }
  if (set === 'diem') {
    return readdirSync(join(root, 'diem')).flatMap((clip) =>
      filesIn('diem', clip, 'event_data').map(({ viewer, file }) => {
        const rows = readRows(file, '\t').map((row) => row.map(Number));
        const valid = (area: number, event: number) => (event >= 1 && area > 0 ? Math.sqrt(area) : NaN);
        return trace(
          file,
          viewer,
          clip,
          rows.map(([frame, , , area, event]) => [(frame - 1) / 30, valid(area, event)]),
        );
      }),
    );
  }
  return filesIn('edvam', 'samples').map(({ viewer, file }) => {
    const valid = (px: number, confidence: number) => (confidence >= 0.6 && px >= 40 && px <= 250 ? px : NaN);
    return trace(
      file,
      viewer,
      '',
      readRows(file)
        .slice(1)
        .map(([t, , , px, confidence]) => [+t, valid(+px, +confidence)]),
    );
  });
}

/** Index mod 4, over the names sorted as text. */
export function foldsOf(names: string[]): Map<string, number> {
  return new Map([...new Set(names)].sort().map((name, index) => [name, index % FOLDS]));
}

export function windowMean(held: number[], origin: number): number {
  return held.slice(origin - 99, origin + 1).reduce((sum, value) => sum + value) / 100;
}

function trace(file: string, viewer: string, clip: string, samples: number[][]): Trace {
  const timed = samples.map(([timeS, value]) => ({ ms: Math.round(timeS * 1000), value }));
  const valid = timed.filter(({ value }) => !Number.isNaN(value));
  const steps: number[][] = Array.from({ length: Math.ceil(timed.at(-1).ms / 100) + 1 }, () => []);
  let from = 0;
  valid.forEach(({ ms, value }, index) => {
    while (valid[from].ms <= ms - 500) from++;
    const usual = median(valid.slice(from, index + 1).map((sample) => sample.value));
    if (Math.abs(value - usual) <= 0.15 * usual) steps[Math.ceil(ms / 100)].push(value);
  });
  const pupil = steps.map((values) => (values.length > 0 ? median(values) : NaN));
  let latest = pupil.find((value) => !Number.isNaN(value));
  const held = pupil.map((value) => (latest = Number.isNaN(value) ? latest : value));
  const origins = [];
  for (let k = 100; 100 * (k + 50) <= timed.at(-1).ms; k += 5) {
    const present = pupil.slice(k - 99, k + 1).filter((value) => !Number.isNaN(value)).length;
    if (!Number.isNaN(pupil[k]) && present >= 50) origins.push(k);
  }
  return { viewer, clip, file, pupil, held, origins };
}
