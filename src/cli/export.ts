import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { locateHome } from '../files/home.js';
import type { ExportFormat } from '../study/export.js';
import {
  addCommonOptions,
  type CommonOptions,
  numberFrom,
  printResult,
  tell,
  UsageError,
} from './command.js';

const SUFFIXES: Record<ExportFormat, string> = { csv: '.zip', mp4: '.mp4', edl: '.edl', bundle: '.fovea' };
const FORMATS = Object.keys(SUFFIXES) as ExportFormat[];

type ExportFlags = CommonOptions & {
  format?: ExportFormat;
  bundle?: string | true;
  out?: string;
  fps?: number;
};

export function register(command: Command): void {
  addCommonOptions(command, 'fovea export last --out tables')
    .argument('[session...]', 'session ids, "last", or one study id')
    .option(
      '--out <path>',
      'a folder or .zip for tables; a .mp4, .edl or .fovea file (default: named after the session)',
    )
    .addOption(
      new Option('--format <name>', "what to write (default: by --out's ending, else csv)").choices(FORMATS),
    )
    .addOption(new Option('--bundle [file]', 'one file that replays in an empty home').conflicts('format'))
    .option(
      '--fps <rate>',
      "the frame rate of an MP4 or an edit list (default: the footage's)",
      numberFrom(1, 60),
    )
    .action(run);
}

async function run(operands: string[], flags: ExportFlags): Promise<void> {
  const [{ namesSession }, { namesStudy }] = await Promise.all([
    import('../session/catalogue.js'),
    import('../study/study-store.js'),
  ]);
  // What follows --bundle is its file, unless it is the session, as in `export --bundle last`.
  const after = typeof flags.bundle === 'string' ? flags.bundle : undefined;
  const named = after && !namesSession(after) && !namesStudy(after) ? after : undefined;
  const references = after && !named ? [after, ...operands] : operands;
  if (references.length === 0)
    throw new UsageError('Name a session, "last" or a study. "fovea sessions" lists them.');
  if (named && flags.out) throw new UsageError('Name the bundle with --bundle or with --out, not both.');
  const given = named ?? flags.out;
  const implied = FORMATS.find((format) => SUFFIXES[format] === extname(given ?? '').toLowerCase());
  const format = flags.bundle ? 'bundle' : (flags.format ?? implied ?? 'csv');
  if (implied && implied !== format && !(format === 'bundle' && implied === 'csv')) {
    throw new UsageError(`${given} is no name for the format ${format}.`);
  }
  if (format === 'csv' && /\.csv$/i.test(given ?? '')) {
    throw new UsageError('An export is several tables. Give --out a folder, or a name that ends in .zip.');
  }
  if (flags.fps && format !== 'mp4' && format !== 'edl')
    throw new UsageError('--fps is for an MP4 or an edit list.');

  const [{ exportSessions }, { usualName }, { startProgress }] = await Promise.all([
    import('../study/export.js'),
    import('../study/destination.js'),
    import('./progress.js'),
  ]);
  const home = locateHome(flags.home);
  const isOneStream = references.length === 1 && !namesStudy(references[0]!);
  const isFile = format === 'bundle' || (format !== 'csv' && isOneStream);
  const out = given ?? `export-${usualName(references, home)}${isFile ? SUFFIXES[format] : ''}`;
  const progress = startProgress('Exporting');
  const onProgress = format === 'mp4' || !isOneStream ? progress.update : undefined;
  const result = await exportSessions(references, {
    home,
    format,
    out,
    fps: flags.fps,
    onProgress,
    onWarning: tell,
  }).finally(progress.stop);
  printResult(flags, { format, ...result }, result.files.map((file) => `Wrote ${file}`).join('\n'));
}
