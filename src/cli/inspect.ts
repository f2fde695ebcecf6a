import type { Command } from 'commander';
import { addCommonOptions, fileEnding } from './command.js';
import { addGazeOptions, type GazeArgumentOptions } from './gaze-argument.js';
import type { InspectOptions } from './inspect-footage.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea inspect recordings/2024_01_25/000 --plot eyes.png')
    .argument(
      '<path>',
      'a video, .fvid, gaze table, Pupil recording folder, Pupil Player export or session id',
    )
    .option(
      '--plot <file.png>',
      'draw it: for eyes, the raw and cleaned pupil, gaze, events and quality',
      fileEnding('.png'),
    )
    .option('--frames', "with --json, for footage: every frame's data too");
  addGazeOptions(command).action(async (path: string, options: InspectOptions & GazeArgumentOptions) => {
    const { inspectFootage, isFootagePath } = await import('./inspect-footage.js');
    if (isFootagePath(path)) return inspectFootage(path, options);
    const { inspectGaze } = await import('./inspect-gaze.js');
    return inspectGaze(path, options);
  });
}
