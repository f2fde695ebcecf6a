import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { ForecastFileOptions } from '../training/forecast.js';
import { addCommonOptions, printResult, tell } from './command.js';
import { addGazeOptions, type GazeArgumentOptions } from './gaze-argument.js';

type Options = GazeArgumentOptions & ForecastFileOptions & { model?: string };

export function register(command: Command): void {
  addCommonOptions(command, 'fovea forecast gaze.csv --out forecast.csv')
    .argument('<gaze>', 'a gaze table, Pupil recording folder, Pupil Player export or session id')
    .requiredOption(
      '--out <file.csv>',
      'write rows of t_s, horizon_s, pupil, and the 80% interval as low and high',
    )
    .option('--model <name|file>', 'a model from "fovea train" (default: the shipped one)')
    .option('--audience <data...>', "other viewers' recordings of the same clips")
    .option('--earlier <data...>', "this viewer's earlier recordings, to learn from first")
    .addOption(
      new Option(
        '--learn <what>',
        'what to learn of the viewer: long-run means and a correction, the means only, or nothing',
      )
        .choices(['all', 'means', 'nothing'])
        .default('all'),
    );
  addGazeOptions(command).action(async (reference: string, options: Options) => {
    const [{ locateHome }, { openForecaster }, { writeForecasts }] = await Promise.all([
      import('../files/home.js'),
      import('../lstm/forecaster.js'),
      import('../training/forecast.js'),
    ]);
    const home = locateHome(options.home);
    const forecaster = await openForecaster(options.model, home);
    const surface = options.scene ? null : options.surface;
    const result = await writeForecasts(reference, forecaster, home, { ...options, surface }).finally(
      forecaster.close,
    );
    if (result.sessions.length > 0) {
      const { noteExport } = await import('../study/export-ledger.js');
      noteExport(home, result.sessions, resolve(result.out));
    }
    result.warnings.forEach((warning) => tell(warning));
    const { forecasts, unit, out, inputs } = result;
    printResult(
      options,
      result,
      `Wrote ${forecasts} forecasts in ${unit} to ${out}, from ${['pupil', ...inputs].join(', ')}.`,
    );
  });
}
