import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { IngestOptions, IngestResult } from '../library/ingest.js';
import { FPS, HEIGHT } from '../library/recipe.js';
import { counted } from '../text/counted.js';
import { addCommonOptions, type CommonOptions, numberFrom, printResult, wholeNumberFrom } from './command.js';

export type IngestFlags = CommonOptions &
  Pick<IngestOptions, 'detector' | 'labels' | 'height' | 'fps' | 'root' | 'jobs'>;

export function register(command: Command): void {
  addCommonOptions(command, 'fovea ingest clips --labels "red panda,surfer"').argument(
    '<paths...>',
    'videos, folders (a sub-folder names the topic), or .fvid files made elsewhere',
  );
  addFootageOptions(command)
    .option('--root <folder>', 'the folder whose sub-folders name the topics, when giving single files')
    .option('--jobs <n>', 'videos to work on at once (default: one per two cores)', wholeNumberFrom(1, 64))
    .action(async (paths: string[], flags: IngestFlags) => {
      const result = await ingestWithProgress(paths, flags);
      printResult(flags, result, describeIngest(result));
      if (result.clips.length + result.skipped.length + result.removed.length === 0) {
        throw new Error(`Found no video in ${paths.join(', ')}.`);
      }
    });
}

/** The options that say how footage is made. */
export function addFootageOptions(command: Command): Command {
  return command
    .option('--detector <name>', 'a pretrained model by name or folder, or "motion", which needs none')
    .option('--labels <list>', 'more things to name, with commas between', (text, earlier: string[] = []) => [
      ...earlier,
      ...text
        .split(/[,;]/)
        .map((label) => label.trim())
        .filter(Boolean),
    ])
    .option(
      '--height <rows>',
      `the most rows that a picture keeps (default: ${HEIGHT.default})`,
      wholeNumberFrom(HEIGHT.lowest, HEIGHT.highest),
    )
    .option(
      '--fps <rate>',
      `frames per second (default: ${FPS.default})`,
      numberFrom(FPS.lowest, FPS.highest),
    );
}

export async function ingestWithProgress(paths: string[], flags: IngestFlags): Promise<IngestResult> {
  const [{ ingest }, { startProgress }] = await Promise.all([
    import('../library/ingest.js'),
    import('./progress.js'),
  ]);
  const bars = { download: startProgress('Downloading'), ingest: startProgress('Ingesting') };
  return ingest(paths, {
    ...flags,
    home: locateHome(flags.home),
    onProgress: ({ stage, share, detail }) => bars[stage].update(share, detail),
  }).finally(() => Object.values(bars).forEach((bar) => bar.stop()));
}

export function describeIngest({ clips, skipped, unchangedFiles, removed }: IngestResult): string {
  const topics = new Map<string, number[]>();
  for (const { topic, durationS } of clips) {
    if (!topics.has(topic)) topics.set(topic, []);
    topics.get(topic)!.push(durationS);
  }
  const videos = new Set(clips.map(({ source }) => source)).size;
  return [
    `${counted(clips.length, 'clip')} from ${counted(videos, 'video')}` +
      (unchangedFiles > 0 ? ` (${counted(unchangedFiles, 'file')} unchanged)` : ''),
    ...[...topics].sort().map(([topic, durationsS]) => {
      const totalS = durationsS.reduce((total, durationS) => total + durationS);
      return `  ${topic}: ${counted(durationsS.length, 'clip')}, ${Math.round(totalS)} s`;
    }),
    ...skipped.map(({ source, reason }) => `Skipped ${source}: ${reason}`),
    ...removed.map((source) => `Gone: ${source}`),
  ].join('\n');
}
