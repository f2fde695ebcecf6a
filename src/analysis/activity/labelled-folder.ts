import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { rollup } from 'd3-array';
import { type GazeFileOptions, openGazeFile } from '../../recordings/gaze-file.js';
import { checkClassNames } from './label.js';
import { type GazeTrack, readGazeTrack } from './windows.js';

const TABLE_NAME = /^([^._].*_.*[^_])\.(?:csv|tsv)(?:\.gz)?$/i;
const MOST_FILES = 5000;

/** One person doing one thing. */
export interface LabelledRecording {
  person: string;
  activity: string;
  track: GazeTrack;
}

export interface LabelledFolder {
  recordings: LabelledRecording[];
  warnings: string[];
}

/** Reads each `<person>_<activity>.csv` in a folder and below it. Letter case makes no difference. */
export async function readLabelledFolder(
  folder: string,
  { onProgress, ...options }: GazeFileOptions & { onProgress?(share: number): void } = {},
): Promise<LabelledFolder> {
  if (!(await stat(folder).catch(() => null))?.isDirectory())
    throw new Error(`There is no folder ${folder}.`);
  const tables = (await readdir(folder, { recursive: true }))
    .filter((path) => /\.(csv|tsv)(\.gz)?$/i.test(path) && !/(^|[\\/])\./.test(path))
    .sort();
  const paths = tables.filter((path) => TABLE_NAME.test(basename(path)));
  if (paths.length === 0)
    throw new Error(`${folder} has no file named <person>_<activity>.csv, such as P01_reading.csv.`);
  if (paths.length > MOST_FILES) throw new Error(`${folder} has over ${MOST_FILES} recordings.`);
  const warnings = tables
    .filter((path) => !TABLE_NAME.test(basename(path)))
    .map((path) => `Left out ${path}, which is not named <person>_<activity>.csv.`);

  const labels = splitNames(paths.map((path) => TABLE_NAME.exec(basename(path))![1]!));
  checkClassNames([...new Set(labels.map(({ activity }) => activity))], folder);
  const recordings: LabelledRecording[] = [];
  for (const [at, path] of paths.entries()) {
    const file = await openGazeFile(join(folder, path), options);
    const track = await readGazeTrack(file);
    warnings.push(...file.warnings);
    const windows = track.windows();
    if (windows.some(({ problem }) => !problem)) recordings.push({ ...labels[at]!, track });
    else warnings.push(`Left out ${path}, which has no window with enough gaze. ${windows[0]!.problem}`);
    onProgress?.((at + 1) / paths.length);
  }
  return { recordings, warnings };
}

/** Either part may hold a `_`, as in `P01_web_search` or `sub_01_read`. Activities are what people share. */
function splitNames(names: string[]): Omit<LabelledRecording, 'track'>[] {
  const splitAt = (find: 'indexOf' | 'lastIndexOf'): Omit<LabelledRecording, 'track'>[] =>
    names.map((written) => {
      const name = written.normalize().toLowerCase();
      return {
        person: name.slice(0, name[find]('_')).trim(),
        activity: name.slice(name[find]('_') + 1).trim(),
      };
    });
  const atFirst = splitAt('indexOf');
  const people = rollup(
    atFirst,
    (files) => new Set(files.map(({ person }) => person)).size,
    ({ activity }) => activity,
  );
  const isNumbered = atFirst.every(({ activity }) => /^\d+_/.test(activity));
  return !isNumbered && [...people.values()].some((count) => count > 1) ? atFirst : splitAt('lastIndexOf');
}
