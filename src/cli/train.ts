import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { ModelCard } from '../lstm/card.js';
import { addCommonOptions, parseSeed, printResult, tell, wholeNumberFrom } from './command.js';
import { addGazeOptions, type GazeArgumentOptions } from './gaze-argument.js';

interface TrainOptions extends GazeArgumentOptions {
  out?: string;
  seed: number;
  maxEpochs: number;
  simulateLight?: boolean;
  licence?: string;
  viewerPattern?: RegExp;
}

const MAX_NOTES = 8;

export function register(command: Command): void {
  addCommonOptions(command, 'fovea train recordings/ --out my-lab')
    .argument(
      '<data...>',
      'gaze tables, Pupil recordings, session ids, or folders of them, of DIEM or of Actions in the Eye',
    )
    .option(
      '--out <name|file.onnx>',
      'a name for --model, or a file to write (default: a new name in the home)',
    )
    .option('--seed <n>', 'the same data and seed give the same model', parseSeed, 1)
    .option('--max-epochs <n>', 'stop here even if the error still falls', wholeNumberFrom(1, 1000), 20)
    .option('--simulate-light', 'also train on simulated responses to light, for data without luminance')
    .option('--licence <text>', "the licence to state in the model's card (default: the data's)")
    .option(
      '--viewer-pattern <regex>',
      "finds the viewer's code in each path, such as P\\d+ (default: each file is a viewer)",
      parsePattern,
    );
  addGazeOptions(command).action(async (references: string[], options: TrainOptions) => {
    const [{ locateHome }, { readTrainingData }, { trainModel }, { saveModel }, { startProgress }] =
      await Promise.all([
        import('../files/home.js'),
        import('../training/data.js'),
        import('../lstm/train.js'),
        import('../lstm/save-model.js'),
        import('./progress.js'),
      ]);
    const home = locateHome(options.home);
    const reading = startProgress('Reading');
    const surface = options.scene ? null : options.surface;
    const data = await readTrainingData(references, home, {
      ...options,
      surface,
      onProgress: reading.update,
    }).finally(reading.stop);
    const notes = [...data.skipped.map(({ reason }) => `Skipped: ${reason}`), ...data.warnings];
    notes.slice(0, MAX_NOTES).forEach((note) => tell(note));
    if (notes.length > MAX_NOTES) tell(`${notes.length - MAX_NOTES} more notes are listed by --json.`);

    const training = startProgress('Training');
    const trained = await trainModel(data.viewings, {
      ...options,
      data: data.credits,
      sessions: data.sessions,
      onProgress: training.update,
    }).finally(training.stop);
    const { model, cardFile } = await saveModel(trained, home, options.out);
    if (data.sessions.length > 0) {
      const { noteExport } = await import('../study/export-ledger.js');
      noteExport(home, data.sessions, resolve(model));
    }
    const { card } = trained;
    printResult(
      options,
      { model, cardFile, card, skipped: data.skipped, warnings: data.warnings },
      [...describe(card), `Wrote ${model} and its card. Choose it with --model.`].join('\n'),
    );
  });
}

function describe({ viewers, minutes, inputs, licence, error }: ModelCard): string[] {
  const digits = error.unit === 'mm' ? 3 : 2;
  const row = (title: string, cells: string[]): string =>
    title.padEnd(14) + cells.map((cell) => cell.padStart(7)).join('');
  const errors = (title: string, values: number[]): string =>
    row(
      title,
      values.map((value) => value.toFixed(digits)),
    );
  return [
    `Trained on ${minutes} min from ${viewers} viewers, with ${['pupil', ...inputs].join(', ')}. Licence: ${licence}.`,
    `Root mean squared error on held-out viewers, in ${error.unit}:`,
    row(
      '',
      error.horizonsS.map((horizonS) => `${horizonS} s`),
    ),
    errors('This model', error.model),
    errors('Ridge', error.ridge),
    errors('Persistence', error.persistence),
    errors('Running mean', error.runningMean),
  ];
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new InvalidArgumentError('It must be a regular expression.');
  }
}
