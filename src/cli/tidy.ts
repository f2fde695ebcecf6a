import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { SpareFootage } from '../library/spare-footage.js';
import type { TidyOptions } from '../study/tidy.js';
import { counted } from '../text/counted.js';
import { addCommonOptions, type CommonOptions, printResult } from './command.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea tidy --dry-run')
    .option('--gone', 'also footage whose video has left the library, of which it may be the last copy')
    .option('--dry-run', 'say what would be removed, and remove nothing')
    .action(run);
}

async function run(flags: CommonOptions & TidyOptions): Promise<void> {
  const { tidyHome } = await import('../study/tidy.js');
  const tidying = tidyHome(locateHome(flags.home), flags);
  const { removed, cited, lastCopies } = tidying;
  const lines = [
    removed.length > 0
      ? `${flags.dryRun ? 'Would remove' : 'Removed'} ${amount(removed)}:`
      : 'Nothing to remove.',
    ...removed.map(({ name, why }) => `  ${name} (${why})`),
    ...(cited.length > 0 ? [`Kept for sessions and studies: ${amount(cited)}.`] : []),
    ...(lastCopies.length > 0
      ? [`Kept, though the source has gone: ${amount(lastCopies)}. --gone removes these.`]
      : []),
  ];
  printResult(flags, { tidied: !flags.dryRun, ...tidying }, lines.join('\n'));
}

function amount(footage: SpareFootage[]): string {
  const megabytes = footage.reduce((total, { bytes }) => total + bytes, 0) / 1e6;
  return `${counted(footage.length, 'video')}, ${megabytes.toFixed(1)} MB`;
}
