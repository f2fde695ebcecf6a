import type { Command } from 'commander';
import { GAZE_FORMS, type GazeForm } from '../analysis/activity/names.js';
import { counted } from '../text/counted.js';
import {
  addWindowOptions,
  dispersionOption,
  openWindows,
  parseForms,
  tellNotes,
  type WindowFlags,
  withProgress,
} from './activity-options.js';
import { addCommand, printResult } from './command.js';
import { noteIfSession } from './gaze-argument.js';

interface DrawFlags extends WindowFlags {
  out: string;
  form?: GazeForm[];
  maxDispersionDeg: number;
}

export function register(activity: Command): void {
  const command = addCommand(
    activity,
    'draw',
    'draw each window of gaze as six pictures and two texts',
    'fovea activity draw gaze.csv --out pictures --window 20',
  )
    .option('--out <folder>', 'write <window>-<form>.png and .txt here', 'gaze-pictures')
    .option('--form <list>', `some of ${GAZE_FORMS.join(', ')} (default: all)`, parseForms)
    .addOption(dispersionOption());
  addWindowOptions(command).action(async (reference: string, flags: DrawFlags) => {
    const { out, form: forms, maxDispersionDeg } = flags;
    const [{ file, windows }, { drawWindows }] = await Promise.all([
      openWindows(reference, flags),
      import('../analysis/activity/draw.js'),
    ]);
    if (windows.every(({ problem }) => problem))
      throw new Error(`${reference} has no window to draw. ${windows[0]!.problem}`);
    await noteIfSession(file, [out], flags);
    const drawn = await withProgress('Drawing', (onProgress) =>
      drawWindows(windows, out, { forms, maxDispersionDeg, onProgress }),
    );
    tellNotes(
      drawn.flatMap(({ problem }, index) => (problem ? `Left out window ${index + 1}. ${problem}` : [])),
    );
    const count = drawn.filter(({ problem }) => !problem).length;
    printResult(
      flags,
      { out, windowS: flags.window, windows: drawn, warnings: file.warnings },
      `Drew ${counted(count, 'window')} of ${flags.window} s into ${out}.`,
    );
  });
}
