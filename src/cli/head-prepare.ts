import { availableParallelism } from 'node:os';
import { type Command, Option } from 'commander';
import type { PrepareResult } from '../analysis/head/prepare/prepare-set.js';
import type { Missing } from '../analysis/head/prepare/prepared-video.js';
import { locateHome } from '../files/home.js';
import { counted } from '../text/counted.js';
import { addCommand, type CommonOptions, printResult, UsageError, wholeNumberFrom } from './command.js';
import { addLensOptions, type LensArguments } from './head-label.js';

export interface SenseArguments {
  detector?: string;
  speechModel?: string;
  language: string;
  threads: number;
}

interface PrepareFlags extends CommonOptions, LensArguments, SenseArguments {
  out: string;
  wearer?: string;
  wearers?: string;
}

export const MISSING_WORDS: Record<Missing, string> = {
  sound: 'no sound, so no speakers or words',
  speech: 'no speech in its sound',
  people: 'no people',
  faces: 'no faces, so no speech is tied to a person',
  texture: 'too little texture to measure angles in most frames',
};
/** The models are small, and more threads only wait for each other. */
const MOST_USEFUL_THREADS = 4;

export function register(head: Command): void {
  const command = addCommand(
    head,
    'prepare',
    'make a training set from first-person videos: head angles, people, words and speakers',
    'fovea head prepare videos --fov 100 --out set',
  )
    .argument('<videos...>', 'videos, Pupil recording folders, or folders of either')
    .requiredOption('--out <folder>', 'the set; videos that it already holds are not prepared again')
    .option('--wearer <id>', "who wore the camera in all of them (default: the name of each one's folder)")
    .addOption(
      new Option('--wearers <file.csv>', 'a table with the columns video and wearer').conflicts('wearer'),
    );
  addSenseOptions(addLensOptions(command)).action(prepare);
}

/** The options that choose the models behind perception. Their names are those of `SenseOptions`. */
export function addSenseOptions(command: Command): Command {
  return command
    .option('--language <code>', 'the language spoken, such as nl', 'en')
    .option('--speech-model <name>', 'whisper-tiny, whisper-base (the default), whisper-small, or a folder')
    .option('--detector <name>', 'a DETR model by name or folder')
    .option(
      '--threads <n>',
      'for each model',
      wholeNumberFrom(1, 64),
      Math.min(MOST_USEFUL_THREADS, availableParallelism()),
    );
}

async function prepare(paths: string[], flags: PrepareFlags): Promise<void> {
  if (flags.fov === undefined && flags.lens !== 'auto') throw new UsageError('--lens needs --fov.');
  if (flags.wearer?.trim() === '') throw new UsageError('--wearer is empty.');
  const [{ prepareSet }, { UnknownLens }, { startProgress }, { startDownload }] = await Promise.all([
    import('../analysis/head/prepare/prepare-set.js'),
    import('../analysis/head/label/lens.js'),
    import('./progress.js'),
    import('./download-progress.js'),
  ]);
  const bars = { download: startDownload(), prepare: startProgress('Preparing') };
  const stopBars = (): void => Object.values(bars).forEach((bar) => bar.stop());
  const result = await prepareSet(paths, flags.out, {
    ...flags,
    home: locateHome(flags.home),
    fovDeg: flags.fov,
    wearerTable: flags.wearers,
    onDownload: bars.download.update,
    onProgress: bars.prepare.update,
  })
    .catch((error: unknown) => {
      throw error instanceof UnknownLens ? new UsageError(error.message) : error;
    })
    .finally(stopBars);
  printResult(flags, { out: flags.out, ...result }, describe(result, flags.out));
  if (result.videos.length === 0) throw new Error(`Found no usable video in ${paths.join(', ')}.`);
}

function describe({ videos, skipped }: PrepareResult, out: string): string {
  const wearers = [...new Set(videos.map(({ wearer }) => wearer))].sort();
  const tally = (some: typeof videos): string =>
    `${counted(some.flatMap(({ segments }) => segments).length, 'segment')} from ${counted(some.length, 'video')}`;
  const reusedCount = videos.filter(({ isReused }) => isReused).length;
  return [
    `${tally(videos)} of ${counted(wearers.length, 'wearer')} in ${out}${reusedCount > 0 ? ` (${reusedCount} prepared before)` : ''}`,
    ...wearers.map((wearer) => `  ${wearer}: ${tally(videos.filter((video) => video.wearer === wearer))}`),
    ...videos.flatMap(({ source, missing, segments, warnings }) => {
      const lacks = missing
        .filter((kind) => kind !== 'faces' || !missing.includes('people'))
        .map((kind) => MISSING_WORDS[kind]);
      if (segments.length === 0 && !missing.includes('texture'))
        lacks.push('no 5 s in which the wearer stays in place (a --fov that is far off looks like walking)');
      return [...warnings, ...(lacks.length > 0 ? [`${source} has ${lacks.join('; ')}.`] : [])];
    }),
    ...skipped.map(({ source, reason }) => `Skipped ${source}: ${reason}`),
  ].join('\n');
}
