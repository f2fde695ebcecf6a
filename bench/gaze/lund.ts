// Lund2013 (Andersson et al. 2017), labelled sample by sample by two coders. It is read here only to measure.
import { join } from 'node:path';
import { openTable } from '../../src/files/table.js';
import type { ClassifierName } from '../../src/gaze/classifiers.js';
import { Labeller } from '../../src/gaze/labeller.js';
import type { GazeSample, StreamInfo } from '../../src/gaze/sample.js';
import { MOVEMENTS } from '../../src/gaze/trace.js';

export interface Trial {
  name: string;
  stimulus: string;
  rateHz: number;
  /** Every other viewer in alphabetical order. No threshold was chosen on these. */
  isHeldOut: boolean;
  samples: GazeSample[];
  /** For each coder, an index into `MOVEMENTS` per sample. */
  coders: number[][];
}

const LUND_INFO: StreamInfo = {
  source: 'recording',
  pupilUnit: 'none',
  gazeSpace: 'scene',
  widthDeg: 1,
  heightDeg: 1,
};

export async function readLund(dataFolder: string): Promise<Trial[]> {
  const folder = join(dataFolder, 'eye-movements', 'lund2013');
  const index = await readRows(join(folder, 'index.csv'), 'trial');
  const viewers = [...new Set(index.map((cells) => cells[1]))].sort();
  const trials: Trial[] = [];
  for (const [name, viewer, stimulus, rateHz] of index as [string, string, string, string][]) {
    const rows = await readRows(join(folder, 'samples', `${name}.csv.gz`), 't_s');
    trials.push({
      name,
      stimulus,
      rateHz: Number(rateHz),
      isHeldOut: viewers.indexOf(viewer) % 2 === 1,
      samples: rows.map(([timeS, x, y]) => toDegrees(Number(timeS), parseFloat(x!), parseFloat(y!))),
      coders: [5, 6]
        .filter((column) => rows.some((cells) => cells[column]))
        .map((column) => rows.map((cells) => Number(cells[column] || 6) - 1)),
    });
  }
  return trials;
}

/** Gaze that is missing, or over 100 px off the 1024×768 screen, is lost. */
function toDegrees(timeS: number, xPx: number, yPx: number): GazeSample {
  const degrees = (metres: number): number => (Math.atan(metres / 0.67) * 180) / Math.PI;
  const isSeen = Math.abs(xPx - 512) <= 612 && Math.abs(yPx - 384) <= 484;
  if (!isSeen) return { kind: 'gaze', timeS, x: 0, y: 0, confidence: 0 };
  return {
    kind: 'gaze',
    timeS,
    x: degrees(((xPx - 512) * 0.38) / 1024),
    y: degrees(((yPx - 384) * 0.3) / 768),
    confidence: 1,
  };
}

async function readRows(path: string, firstColumn: string): Promise<string[][]> {
  const table = await openTable(path, {
    expected: 'part of Lund2013',
    isHeader: ([first]) => first === firstColumn,
  });
  const rows: string[][] = [];
  for await (const batch of table.rows()) for (const { cells } of batch) rows.push(cells);
  return rows;
}

/** What `fovea events` says of each sample. */
export function offlineLabels(trial: Trial, classifier: ClassifierName): number[] {
  const labeller = new Labeller(LUND_INFO, classifier);
  const rows = [...labeller.push(trial.samples, undefined), ...labeller.finish()];
  return rows.map(({ label }) => MOVEMENTS.indexOf(label));
}

/** The trial as a slower tracker would have sampled it. */
export function atRate(trial: Trial, rateHz: number): Trial {
  const keep = <Value>(values: Value[]): Value[] =>
    values.filter(
      (_, index) =>
        Math.floor((index * rateHz) / trial.rateHz) > Math.floor(((index - 1) * rateHz) / trial.rateHz),
    );
  return { ...trial, samples: keep(trial.samples), coders: trial.coders.map(keep) };
}

/**
 * Cohen's kappa for fixation, saccade, PSO and pursuit, each against the rest. It pools the samples to which
 * every coder gave one of those labels, and averages over the first and the last coder.
 */
export function kappas(trials: Trial[], labelsOf: (trial: Trial) => ArrayLike<number>): number[] {
  const tables = [0, -1].map(() => [0, 1, 2, 3].map(() => ({ both: 0, ours: 0, theirs: 0 })));
  let total = 0;
  for (const trial of trials) {
    const labels = labelsOf(trial);
    const pair = [trial.coders[0]!, trial.coders.at(-1)!];
    for (let index = 0; index < trial.samples.length; index++) {
      if (pair[0]![index]! > 3 || pair[1]![index]! > 3) continue;
      total++;
      for (let coder = 0; coder < 2; coder++) {
        const [ours, theirs, table] = [labels[index]!, pair[coder]![index]!, tables[coder]!];
        table[theirs]!.theirs++;
        if (ours <= 3) table[ours]!.ours++;
        if (ours === theirs) table[ours]!.both++;
      }
    }
  }
  const kappa = ({ both, ours, theirs }: { both: number; ours: number; theirs: number }): number =>
    (2 * (both - (ours * theirs) / total)) / (ours + theirs - (2 * ours * theirs) / total);
  return [0, 1, 2, 3].map((label) => (kappa(tables[0]![label]!) + kappa(tables[1]![label]!)) / 2);
}
