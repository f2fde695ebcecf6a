import type { Command } from 'commander';
import {
  addCommand,
  type CommonOptions,
  numberFrom,
  parseSeed,
  printResult,
  tell,
  UsageError,
  wholeNumberFrom,
} from './command.js';
import { startDownload } from './download-progress.js';
import { startProgress } from './progress.js';

interface Options extends CommonOptions {
  out?: string;
  seed: number;
  steps?: number;
  holdOut: number;
  ablations?: boolean;
}

export function register(head: Command): void {
  addCommand(
    head,
    'train',
    'train the head forecaster on prepared conversations',
    'fovea head train talks-set --out talks --ablations',
  )
    .argument('<sets...>', 'folders made by "fovea head prepare"')
    .option('--out <name|file>', 'a name for --model, or a file to write (default: a new name in the home)')
    .option(
      '--hold-out <share>',
      'the share of wearers to keep for "fovea head evaluate"',
      numberFrom(0, 0.9),
      0.2,
    )
    .option(
      '--ablations',
      'also train without sound, without language, without the speaker mask, and on vision alone',
    )
    .option(
      '--steps <n>',
      'batches of 64 moments (default: each moment eight times)',
      wholeNumberFrom(1, 1_000_000),
    )
    .option('--seed <n>', 'the same data and seed give the same model', parseSeed, 1)
    .action(train);
}

async function train(folders: string[], options: Options): Promise<void> {
  const [{ locateHome }, { listSets }, { openEncoders }, training, files] = await Promise.all([
    import('../files/home.js'),
    import('../analysis/head/model/examples.js'),
    import('../analysis/head/model/encoders.js'),
    import('../analysis/head/model/train.js'),
    import('../analysis/head/model/model-files.js'),
  ]);
  if (options.out && files.RESERVED_NAMES.includes(options.out)) {
    throw new UsageError(`"${options.out}" names a model that comes with Fovea. Choose another --out.`);
  }
  const home = locateHome(options.home);
  const split = training.holdOut(await listSets(folders), options.holdOut, options.seed);
  training.checkTrainingSet(split.training);
  const warnings = split.training.flatMap(({ name, segments, missing }) => {
    if (segments.length === 0)
      return [`${name} is not used: it has no segment in which the wearer stays in place.`];
    return missing.length > 0 ? [`${name} has no ${missing.join(' and no ')}.`] : [];
  });
  warnings.forEach((warning) => tell(warning));

  const download = startDownload();
  const encoders = await openEncoders({ modelsFolder: home.models, onProgress: download.update }).finally(
    download.stop,
  );
  const [encoding, fitting] = [startProgress('Encoding'), startProgress('Training')];
  const trained = await training
    .trainHeadModel(split.training, encoders, {
      ...options,
      onEncoding: encoding.update,
      onTraining: fitting.update,
    })
    .finally(() => (encoding.stop(), fitting.stop(), encoders.close()));
  const { card } = trained;
  if (card.keptStep === 0) {
    warnings.push(
      'The network learnt nothing that held on unseen moments, so this model forecasts from head motion alone. Give it more video.',
    );
    tell(warnings.at(-1)!);
  }
  const name = options.out ?? `head-${card.trainingId}`;
  const [model, ...ablations] = await files.saveHeadModel(trained, files.headModelPath(name, home));
  const heldOut = training.wearersOf(split.heldOut);
  printResult(
    options,
    { model, ablations, card, heldOut, warnings },
    [
      `Trained for ${card.steps} steps on ${card.minutes} min of ${card.footage} footage; wearers: ${card.wearers.length}, held out: ${heldOut.length}.`,
      `Wrote ${model}${ablations.length > 0 ? ` and ${ablations.length} ablations beside it` : ''}.`,
      `Before you rely on it, measure it: fovea head evaluate ${heldOut.length > 0 ? folders.join(' ') : '<a set of other wearers>'} --model ${name}`,
    ].join('\n'),
  );
}
