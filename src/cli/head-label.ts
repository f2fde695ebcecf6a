import { type Command, Option } from 'commander';
import type { HeadLabel, Missing } from '../analysis/head/label/head-label.js';
import type { Doubt, Gap } from '../analysis/head/label/gaps.js';
import type { LensKind } from '../analysis/head/label/lens.js';
import type { SceneVideo } from '../analysis/head/label/scene-video.js';
import type { CsvCell } from '../files/csv-writer.js';
import { addCommand, type CommonOptions, numberFrom, printResult, tell, UsageError } from './command.js';
import { startProgress } from './progress.js';

export interface LensArguments {
  fov?: number;
  lens: LensKind;
}

interface Options extends CommonOptions, LensArguments {
  out: string;
  details?: boolean;
}

const COLUMNS = ['t_s', 'yaw_deg', 'pitch_deg'];
const DETAIL_COLUMNS = ['roll_deg', 'quality', 'parallax_deg_per_s', 'stretch', 'missing'];
const REASONS: Record<Missing, string> = {
  texture: 'too little texture to follow',
  blur: 'too blurred to follow',
  cut: 'a cut, or a jump too far to follow',
};
const MOST_GAPS_TOLD = 10;

export function register(head: Command): void {
  const command = addCommand(
    head,
    'label',
    "measure the camera's yaw and pitch in each frame of a first-person video",
    'fovea head label walk.mp4 --fov 95 --out walk.csv',
  )
    .argument('<video>', 'a video, or a Pupil recording folder')
    .requiredOption(
      '--out <file.csv>',
      'write t_s, yaw_deg (right) and pitch_deg (up), from zero at the first frame',
    )
    .option('--details', `also write ${DETAIL_COLUMNS.join(', ')}`);
  addLensOptions(command).action(label);
}

export function addLensOptions(command: Command): Command {
  return command
    .option(
      '--fov <degrees>',
      "the field of view across the picture as it is shown (default: a Pupil recording's own lens)",
      numberFrom(5, 220),
    )
    .addOption(
      new Option(
        '--lens <kind>',
        'the projection that --fov describes; auto is a pinhole whose distortion is learnt',
      )
        .choices(['auto', 'pinhole', 'wide', 'fisheye'])
        .default('auto'),
    );
}

/** Opens the `<video>` of a command that has the lens options, and tells its warnings. */
export async function openSceneArgument(path: string, { fov, lens }: LensArguments): Promise<SceneVideo> {
  const [{ openSceneVideo }, { UnknownLens }] = await Promise.all([
    import('../analysis/head/label/scene-video.js'),
    import('../analysis/head/label/lens.js'),
  ]);
  if (fov === undefined && lens !== 'auto') throw new UsageError('--lens needs --fov.');
  const scene = await openSceneVideo(path, { fovDeg: fov, lens }).catch((error: unknown) => {
    throw error instanceof UnknownLens ? new UsageError(error.message) : error;
  });
  scene.warnings.forEach(tell);
  return scene;
}

async function label(path: string, options: Options): Promise<void> {
  const [scene, { labelVideo }, { refuseToOverwrite }, { writeCsv }] = await Promise.all([
    openSceneArgument(path, options),
    import('../analysis/head/label/label-video.js'),
    import('../files/overwrite.js'),
    import('../files/csv-writer.js'),
  ]);
  refuseToOverwrite(options.out, scene.paths);
  const progress = startProgress('Labelling');
  const { labels, gaps, doubts, optics } = await labelVideo(scene, { onProgress: progress.update }).finally(
    progress.stop,
  );
  const columns = options.details ? [...COLUMNS, ...DETAIL_COLUMNS] : COLUMNS;
  await writeCsv(options.out, columns, [labels.map((one) => cellsOf(one).slice(0, columns.length))]);

  const labelled = labels.filter(({ missing }) => missing === null).length;
  const notes = gaps.slice(0, MOST_GAPS_TOLD).map(describeGap);
  if (gaps.length > MOST_GAPS_TOLD)
    notes.push(`There are ${gaps.length - MOST_GAPS_TOLD} more gaps, which --json lists.`);
  if (doubts.length > 0) notes.push(describeDoubts(doubts));
  const { lensFrom, pupilStartS, timestampCount } = scene;
  if (timestampCount !== null && timestampCount !== labels.length) {
    notes.push(
      `The recording has ${timestampCount} timestamps for ${labels.length} frames, so some times may be off.`,
    );
  }
  notes.forEach(tell);
  const warnings = [...scene.warnings, ...notes];
  printResult(
    options,
    {
      out: options.out,
      frames: labels.length,
      labelled,
      gaps,
      doubts,
      lensFrom,
      optics,
      pupilStartS,
      warnings,
    },
    `Wrote ${labels.length} frames to ${options.out}, ${labelled === labels.length ? 'all' : labelled || 'none'} with angles.`,
  );
}

function cellsOf(label: HeadLabel): CsvCell[] {
  const { timeS, yawDeg, pitchDeg, rollDeg, quality, parallaxDegPerS, stretch, missing } = label;
  const measures = [yawDeg, pitchDeg, rollDeg, quality, parallaxDegPerS];
  return [Number(timeS.toFixed(6)), ...measures.map((value) => Number(value.toFixed(3))), stretch, missing];
}

export function describeDoubts(doubts: Doubt[]): string {
  const times = doubts
    .slice(0, MOST_GAPS_TOLD)
    .map(({ fromS, toS }) => `${fromS.toFixed(1)} to ${toS.toFixed(1)} s`);
  if (doubts.length > times.length)
    times.push(`${doubts.length - times.length} more times, which --json lists`);
  return (
    `Do not rely on the angles from about ${times.join(', ')}. The picture slides there without the perspective of a turn: ` +
    'the camera may be passing a flat wall, or --fov may be much too wide.'
  );
}

function describeGap({ fromS, toS, frames, missing, restarts }: Gap): string {
  const when = frames === 1 ? `at ${fromS.toFixed(2)} s` : `from ${fromS.toFixed(2)} to ${toS.toFixed(2)} s`;
  return `No angles ${when}: ${REASONS[missing]}.${restarts ? ' After it they start again from zero.' : ''}`;
}
