import { type Command, Option } from 'commander';
import type { EventOptions } from '../recordings/events.js';
import { addCommonOptions, numberFrom, printResult, tell, UsageError } from './command.js';
import {
  addGazeOptions,
  type GazeArgumentOptions,
  noteIfSession,
  openGazeArgument,
} from './gaze-argument.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea events gaze.csv --out labels.csv --fixations fixations.csv')
    .argument('<gaze>', 'a gaze table, Pupil recording folder, Pupil Player export or session id')
    .option('--out <file.csv>', 'write a row per input sample, with its label')
    .addOption(
      new Option('--classifier <name>', 'how to label')
        .choices(['rules', 'nslr-hmm', 'idt'])
        .default('rules'),
    )
    .option('--fixations <file.csv>', 'write a row per I-DT fixation')
    .option(
      '--max-dispersion-deg <n>',
      "I-DT: a fixation's widest horizontal plus vertical range",
      numberFrom(0.01, 90),
      2,
    )
    .option('--min-duration-s <n>', 'I-DT: the shortest fixation', numberFrom(0.001, 10), 0.1);
  addGazeOptions(command).action(async (reference: string, options: EventOptions & GazeArgumentOptions) => {
    if (!options.out && !options.fixations)
      throw new UsageError('Name a file to write with --out or --fixations.');
    const [file, { writeEvents }] = await Promise.all([
      openGazeArgument(reference, { ...options, preferAngles: true }),
      import('../recordings/events.js'),
    ]);
    const result = await writeEvents(file, options);
    await noteIfSession(file, [options.out, options.fixations], options);
    const warnings = [...file.warnings];
    if (file.info.gazeSpace === 'none')
      warnings.push('There is no gaze, so each pupil sample is labelled blink or lost.');
    warnings.forEach(tell);

    const shares = Object.entries(result.labels).map(
      ([label, count]) => `${label} ${((100 * count) / result.samples).toFixed(1)}%`,
    );
    const lines = [
      ...(options.out ? [`Wrote ${result.samples} samples to ${options.out}: ${shares.join(', ')}.`] : []),
      ...(options.fixations ? [`Wrote ${result.fixations} fixations to ${options.fixations}.`] : []),
    ];
    const { widthDeg, heightDeg } = file.info;
    printResult(
      options,
      { out: options.out ?? null, classifier: options.classifier, widthDeg, heightDeg, ...result, warnings },
      lines.join('\n'),
    );
  });
}
