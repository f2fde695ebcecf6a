import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { Lesson, TeachOptions } from '../vision/teach/teach.js';
import { addCommonOptions, type CommonOptions, parseSeed, printResult, tell, UsageError } from './command.js';

type Options = CommonOptions &
  Pick<TeachOptions, 'validate' | 'classes' | 'detector' | 'seed'> & { list?: boolean; forget?: string };

const MOST_SKIPS_SHOWN = 10;

export function register(command: Command): void {
  addCommonOptions(command, 'fovea teach pictures/raccoon')
    .argument(
      '[examples]',
      'Pascal VOC, YOLO or COCO annotations with their pictures, or a folder for each class',
    )
    .option(
      '--validate <examples>',
      'score on these (default: a val, valid or test sub-folder, else a fifth)',
    )
    .option('--classes <list>', 'teach only these, with commas between', (text) =>
      text.split(',').filter((label) => label.trim() !== ''),
    )
    .option('--detector <name>', 'the pretrained model, by name or folder')
    .option('--seed <n>', 'chooses the pictures that are held aside (default: 0)', parseSeed)
    .option('--list', 'show what has been taught')
    .option('--forget <class>', 'remove a taught class')
    .action(async (examples: string | undefined, options: Options) => {
      if ([examples, options.list, options.forget].filter((choice) => choice !== undefined).length !== 1) {
        throw new UsageError('Give one of: a folder of examples, --list, or --forget <class>.');
      }
      if (options.detector?.toLowerCase() === 'motion')
        throw new UsageError('The motion detector names nothing, so it cannot learn.');
      await (examples === undefined ? manage(options) : runLesson(examples, options));
    });
}

async function manage(options: Options): Promise<void> {
  const { forgetTaughtClass, readTaughtClasses } = await import('../vision/taught-store.js');
  const { models } = locateHome(options.home);
  if (options.forget !== undefined) await forgetTaughtClass(models, options.forget);
  const classes = readTaughtClasses(models).map(({ label, pictureCount }) => ({
    label,
    pictures: pictureCount,
  }));
  const lines = classes.map(({ label, pictures }) => `${label}, from ${pictures} pictures`);
  printResult(options, { classes }, lines.join('\n') || 'No class is taught.');
}

async function runLesson(examples: string, options: Options): Promise<void> {
  const [{ teach }, { startDownload }, { startProgress }] = await Promise.all([
    import('../vision/teach/teach.js'),
    import('./download-progress.js'),
    import('./progress.js'),
  ]);
  const [downloading, looking] = [startDownload(), startProgress('Looking at the pictures')];
  const lesson = await teach(examples, {
    ...options,
    modelsFolder: locateHome(options.home).models,
    onProgress: downloading.update,
    onPicture(done, total) {
      looking.update(done / total);
    },
  }).finally(() => [downloading, looking].forEach((bar) => bar.stop()));
  for (const { source, reason } of lesson.skipped.slice(0, MOST_SKIPS_SHOWN))
    tell(`Skipped ${source}: ${reason}.`);
  if (lesson.skipped.length > MOST_SKIPS_SHOWN)
    tell(`Skipped ${lesson.skipped.length} in all; --json lists them.`);
  printResult(options, lesson, describe(lesson));
}

function describe({ format, heldAside, classes }: Lesson): string {
  const share = (value: number | null): string => value?.toFixed(2) ?? '-';
  const rows = [
    ['class', 'pictures', 'held aside', 'precision', 'recall', 'AP50'],
    ...classes.map(({ label, pictures, heldAsidePictures, precision, recall, ap50 }) => [
      ...[label, String(pictures), String(heldAsidePictures)],
      ...[precision, recall, ap50].map(share),
    ]),
  ];
  const labelWidth = Math.max(...rows.map(([label]) => label!.length));
  const scored = format === 'folders' ? 'whole pictures' : `boxes (${format})`;
  return [
    ...rows.map(
      ([label, ...cells]) => label!.padEnd(labelWidth) + cells.map((cell) => cell.padStart(12)).join(''),
    ),
    heldAside === 'given'
      ? `Scored on ${scored} in the validation pictures, which were not learnt from.`
      : `Scored on ${scored} in a fifth that was held aside, then taught again from all.`,
    ...(format === 'folders' && classes.length === 1 && classes[0]!.precision === null
      ? ['To measure precision, add a folder named "background" with pictures of other things.']
      : []),
    'Later ingests use these classes. Run fovea ingest again to find them in footage that you already have.',
  ].join('\n');
}
