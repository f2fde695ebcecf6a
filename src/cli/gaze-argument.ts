import { basename, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { GazeFile, GazeFileOptions } from '../gaze/recording.js';
import { type CommonOptions, numberFrom } from './command.js';

export interface GazeArgumentOptions extends CommonOptions, GazeFileOptions {
  scene?: boolean;
}

/** The options that say how to read `<gaze>`. */
export function addGazeOptions(command: Command): Command {
  const angle = numberFrom(1, 360);
  return command
    .option('--surface <name>', 'take gaze from this surface of a Pupil recording (default: the only one)')
    .addOption(
      new Option('--scene', "take gaze in the scene camera's image, not on a surface").conflicts('surface'),
    )
    .option(
      '--width-deg <n>',
      'the visual angle that x spans (default: 40 for a picture, 90 for the scene camera)',
      angle,
    )
    .option('--height-deg <n>', 'the same for y (default: 23 or 53)', angle);
}

export async function openGazeArgument(reference: string, options: GazeArgumentOptions): Promise<GazeFile> {
  const [{ locateHome }, { openGaze }] = await Promise.all([
    import('../files/home.js'),
    import('../recordings/open-gaze.js'),
  ]);
  const { surface, scene, widthDeg, heightDeg, preferAngles } = options;
  return openGaze(reference, locateHome(options.home), {
    surface: scene ? null : surface,
    widthDeg,
    heightDeg,
    preferAngles,
  });
}

/** Records what was made from a session, so that erasing it can name the copies. */
export async function noteIfSession(
  file: GazeFile,
  outputs: (string | undefined)[],
  options: CommonOptions,
): Promise<void> {
  if (file.format !== 'session') return;
  const [{ locateHome }, { noteExport }] = await Promise.all([
    import('../files/home.js'),
    import('../study/export-ledger.js'),
  ]);
  const ids = file.files.map((path) => basename(path, '.sqlite'));
  for (const output of outputs) if (output) noteExport(locateHome(options.home), ids, resolve(output));
}
