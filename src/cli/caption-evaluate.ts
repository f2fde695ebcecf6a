import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Evaluation } from '../analysis/captions/evaluate.js';
import type { Measure } from '../analysis/captions/retrieval.js';
import { refuseToOverwrite } from '../files/overwrite.js';
import type { Interval } from '../math/interval.js';
import { type CaptionFlags, modelOptions } from './caption-options.js';
import { addCommand, parseSeed, printResult, tell, UsageError } from './command.js';
import { startProgress } from './progress.js';

const NAMES: Record<Measure, string> = {
  recallAt1: 'Recall@1',
  recallAt5: 'Recall@5',
  recallAt10: 'Recall@10',
  mAP: 'mAP',
  mAPAt5: 'mAP@5',
  similarity: 'Similarity',
};
const PER_CASE_FLAGS = ['gaze', 'candidates', 'clip', 'startS'] as const;

type Flags = CaptionFlags & { out?: string; seed: number };

export function registerEvaluate(caption: Command): void {
  const summary = 'compare captions chosen by gaze with random ones from the same pools';
  const command = addCommand(
    caption,
    'evaluate',
    summary,
    'fovea caption evaluate cases.csv --out chosen.csv',
  )
    .argument('<cases>', 'a table with the columns picture, gaze, reference and, if wanted, candidates')
    .option('--out <file.csv>', 'write a row per case, with the caption that gaze chose')
    .option('--seed <n>', 'of the random picks', parseSeed, 1)
    .addHelpText('after', '\nThe options of "fovea caption" that set the view and the models apply here too.')
    .action((table: string) => run(table, command.optsWithGlobals()));
}

async function run(table: string, flags: Flags): Promise<void> {
  if (PER_CASE_FLAGS.some((name) => flags[name] !== undefined))
    throw new UsageError(
      'gaze, candidates, clip and start_s differ from case to case. Give them as columns.',
    );
  const [{ evaluateCaptions }, { writeCsv }, { noteExport }] = await Promise.all([
    import('../analysis/captions/evaluate.js'),
    import('../files/csv-writer.js'),
    import('../study/export-ledger.js'),
  ]);
  const { options, stopDownload } = modelOptions(flags);
  const { out, seed, frames, scene, surface, widthDeg, heightDeg } = flags;
  const progress = startProgress('Scoring');
  const warnings = new Set<string>();
  const { gazeFiles, ...evaluation } = await evaluateCaptions(table, {
    ...options,
    ...{ seed, frames, scene, widthDeg, heightDeg, surface: scene ? null : surface },
    onWarning: (line) => warnings.add(line),
    onChecked: (inputs) => void (out && refuseToOverwrite(out, inputs)),
    onCase: (done, total) => progress.update(done / total),
  }).finally(() => (stopDownload(), progress.stop()));
  warnings.forEach((line) => tell(line));
  if (out) {
    const rows = evaluation.cases.map(({ picture, reference, chosen, pool }) => [
      picture,
      reference,
      chosen,
      pool.length,
    ]);
    await writeCsv(out, ['picture', 'reference', 'chosen', 'pool_size'], [rows]);
    const sessions = gazeFiles
      .filter((path) => path.endsWith('.sqlite'))
      .map((path) => basename(path, '.sqlite'));
    noteExport(options.home, sessions, resolve(out));
  }
  printResult(flags, { ...evaluation, warnings: [...warnings] }, evaluationText(evaluation));
}

export function evaluationText({ count, measures }: Pick<Evaluation, 'count' | 'measures'>): string {
  const row = (name: string, cells: string[]): string =>
    (name.padEnd(12) + cells.map((cell) => cell.padEnd(26)).join('')).trimEnd();
  const rows = Object.entries(measures).map(([measure, { gaze, random, gain }]) => {
    const show = (value: number): string =>
      measure === 'similarity' ? value.toFixed(3) : (100 * value).toFixed(1);
    const cell = ({ mean, low, high }: Interval): string => `${show(mean)} (${show(low!)} to ${show(high!)})`;
    return row(NAMES[measure as Measure], [gaze, random, gain].map(cell));
  });
  return [
    row('', ['chosen by gaze', 'chosen at random', 'gain']),
    ...rows,
    `${count} cases, with 95% intervals. Recall and mAP are in percent.`,
  ].join('\n');
}
