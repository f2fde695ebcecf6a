import { readdir } from 'node:fs/promises';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, parseSeed, printResult, tell, UsageError } from './command.js';
import { startDownload } from './download-progress.js';
import { startProgress } from './progress.js';

interface Options extends CommonOptions {
  model?: string;
  details?: boolean;
  seed: number;
}

export function register(head: Command): void {
  addCommand(
    head,
    'evaluate',
    'measure head forecasts on wearers not trained on, beside baselines and ablations',
    'fovea head evaluate talks-set --model talks',
  )
    .argument('<folders...>', 'prepared sets, or one folder of head traces')
    .option('--model <name|file>', 'for prepared sets (default: rendered, which comes with Fovea)')
    .option('--details', 'give the error at each horizon in every situation, as --json does')
    .option('--seed <n>', 'for fitting to head traces', parseSeed, 1)
    .action(async (folders: string[], options: Options) => {
      await ((await holdsTraces(folders[0]!)) ? onTraces(folders, options) : onSets(folders, options));
    });
}

async function holdsTraces(folder: string): Promise<boolean> {
  const [{ PREPARED_EXTENSION }, { isTraceFolder }] = await Promise.all([
    import('../analysis/head/prepare/prepared-set.js'),
    import('../analysis/head/motion/read-trace.js'),
  ]);
  const names = await readdir(folder).catch(() => null);
  return names !== null && !names.some((name) => name.endsWith(PREPARED_EXTENSION)) && isTraceFolder(folder);
}

async function onTraces([folder, ...others]: string[], options: Options): Promise<void> {
  if (others.length > 0)
    throw new UsageError('Give one folder of head traces, with a file or a sub-folder for each wearer.');
  if (options.model) {
    throw new UsageError(
      `${folder} holds head traces, without the pictures and sound that --model needs. Leave it out.`,
    );
  }
  const { evaluateTraces } = await import('../analysis/head/motion/evaluate.js');
  const { document, lines } = await evaluateTraces(folder!, options);
  document.warnings.forEach((warning) => tell(warning));
  printResult(options, document, lines.join('\n'));
}

async function onSets(folders: string[], options: Options): Promise<void> {
  const [
    { locateHome },
    { listSets },
    { openEncoders },
    files,
    { evaluateHeadModel, unseenVideos },
    { evaluationText },
  ] = await Promise.all([
    import('../files/home.js'),
    import('../analysis/head/model/examples.js'),
    import('../analysis/head/model/encoders.js'),
    import('../analysis/head/model/model-files.js'),
    import('../analysis/head/forecast/evaluate.js'),
    import('../analysis/head/forecast/evaluation-text.js'),
  ]);
  const home = locateHome(options.home);
  const videos = await listSets(folders);
  if (options.model === files.MOTION_MODEL)
    throw new UsageError('Every evaluation has a row for head motion. Leave --model out.');
  const path = files.headModelPath(options.model ?? files.SHIPPED_MODEL, home);
  const model = await files.openHeadModel(path);
  unseenVideos(videos, model.contents.card);
  const ablations = await files.openAblations(path, model);
  const download = startDownload();
  const encoders = await openEncoders({ modelsFolder: home.models, onProgress: download.update }).finally(
    download.stop,
  );
  const progress = startProgress('Evaluating');
  const evaluation = await evaluateHeadModel(videos, model, encoders, {
    ablations,
    onProgress: progress.update,
  }).finally(progress.stop);
  printResult(options, evaluation, evaluationText(evaluation, options.details));
}
