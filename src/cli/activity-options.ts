import { type Command, InvalidArgumentError, Option } from 'commander';
import type { LabelledRecording } from '../analysis/activity/labelled-folder.js';
import {
  GAZE_FORMS,
  type GazeForm,
  LONGEST_WINDOW_S,
  SHORTEST_WINDOW_S,
} from '../analysis/activity/names.js';
import type { GazeWindow } from '../analysis/activity/windows.js';
import type { GazeFile } from '../gaze/recording.js';
import { numberFrom, parseSeed, tell } from './command.js';
import { addGazeOptions, type GazeArgumentOptions, openGazeArgument } from './gaze-argument.js';
import { startProgress } from './progress.js';

const MOST_NOTES = 8;

export interface WindowFlags extends GazeArgumentOptions {
  window: number;
  step?: number;
}

export interface FolderFlags extends GazeArgumentOptions {
  seed: number;
  useSize?: boolean;
}

export const parseWindow = numberFrom(SHORTEST_WINDOW_S, LONGEST_WINDOW_S);

/** A parser for values with commas between them. */
export function listOf<Value>(parse: (text: string) => Value): (text: string) => Value[] {
  return (text) => [...new Set(text.split(',').map((one) => parse(one.trim())))];
}

export function parseForm(text: string): GazeForm {
  const form = GAZE_FORMS.find((known) => known === text.toLowerCase());
  if (!form) throw new InvalidArgumentError(`The forms are ${GAZE_FORMS.join(', ')}.`);
  return form;
}

export function parseForms(text: string): GazeForm[] {
  return text === 'all' ? [...GAZE_FORMS] : listOf(parseForm)(text);
}

export const dispersionOption = (): Option =>
  new Option('--max-dispersion-deg <n>', "I-DT: a fixation's widest horizontal plus vertical range")
    .argParser(numberFrom(0.01, 90))
    .default(2);

/** `<gaze>`, and how to cut it. */
export function addWindowOptions(command: Command): Command {
  return addGazeOptions(
    command
      .argument('<gaze>', 'a gaze table, Pupil recording folder, Pupil Player export or session id')
      .option(
        '--window <seconds>',
        `the length of a window, ${SHORTEST_WINDOW_S} to ${LONGEST_WINDOW_S}`,
        parseWindow,
        SHORTEST_WINDOW_S,
      )
      .option(
        '--step <seconds>',
        "from one window's start to the next (default: its length)",
        numberFrom(0.5, 3600),
      ),
  );
}

export async function openWindows(
  reference: string,
  flags: WindowFlags,
): Promise<{ file: GazeFile; windows: GazeWindow[] }> {
  const [file, { gazeWindows }] = await Promise.all([
    openGazeArgument(reference, flags),
    import('../analysis/activity/windows.js'),
  ]);
  const windows = await gazeWindows(file, { windowS: flags.window, stepS: flags.step });
  tellNotes(file.warnings);
  return { file, windows };
}

/** `<folder>`, and how to learn from it. */
export function addFolderOptions(command: Command): Command {
  return addGazeOptions(
    command
      .argument('<folder>', 'gaze tables named <person>_<activity>.csv, such as P01_reading.csv')
      .option('--seed <n>', 'the same data and seed give the same result', parseSeed, 1)
      .option('--use-size', 'also learn how large movements are; such a model holds for this set-up only'),
  );
}

export async function openFolder(
  folder: string,
  { widthDeg, heightDeg, surface, scene }: GazeArgumentOptions,
): Promise<{ recordings: LabelledRecording[]; warnings: string[] }> {
  const { readLabelledFolder } = await import('../analysis/activity/labelled-folder.js');
  const read = await withProgress('Reading', (onProgress) =>
    readLabelledFolder(folder, { widthDeg, heightDeg, surface: scene ? null : surface, onProgress }),
  );
  tellNotes(read.warnings);
  return read;
}

export async function withProgress<Result>(
  title: string,
  work: (onProgress: (share: number) => void) => Promise<Result>,
): Promise<Result> {
  const progress = startProgress(title);
  return work(progress.update).finally(progress.stop);
}

export function tellNotes(notes: readonly string[]): void {
  notes.slice(0, MOST_NOTES).forEach((note) => tell(note));
  if (notes.length > MOST_NOTES) tell(`${notes.length - MOST_NOTES} more notes are listed by --json.`);
}
