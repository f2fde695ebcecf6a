import { type Command, InvalidArgumentError, Option } from 'commander';
import { creditLine } from '../fvid/credit.js';
import type { Fetched, FetchOptions } from '../library/commons/fetch.js';
import { counted } from '../text/counted.js';
import { addCommonOptions, numberFrom, printResult, tell, wholeNumberFrom } from './command.js';
import { addFootageOptions, describeIngest, type IngestFlags, ingestWithProgress } from './ingest.js';

type FetchFlags = IngestFlags & Omit<FetchOptions, 'folder'> & { out: string; ingest: boolean };

export function register(command: Command): void {
  addCommonOptions(command, 'fovea fetch tiger "polar bear" dolphin eagle')
    .argument('<topics...>', 'what to search for')
    .option('--out <folder>', 'where the videos go, in a sub-folder per topic', 'clips')
    .option('--count <n>', 'videos per topic', wholeNumberFrom(1, 200), 4)
    .option('--max-mb <size>', 'the largest download, in megabytes', numberFrom(0.01, 10_000), 100)
    .addOption(
      new Option('--contact <address>', 'your email or web address, for Wikimedia').env('FOVEA_CONTACT'),
    )
    .addOption(
      new Option('--api <url>', "another MediaWiki's api.php")
        .env('FOVEA_COMMONS_API')
        .argParser(parseWebAddress)
        .default('https://commons.wikimedia.org/w/api.php'),
    )
    .option('--no-ingest', 'only download');
  addFootageOptions(command).action(fetchAndIngest);
}

async function fetchAndIngest(topics: string[], flags: FetchFlags): Promise<void> {
  const [{ fetchFootage }, { startProgress }] = await Promise.all([
    import('../library/commons/fetch.js'),
    import('./progress.js'),
  ]);
  const bar = startProgress('Fetching');
  const wanted = [...new Set(topics.map((topic) => topic.trim()))];
  const { fetched, skipped } = await fetchFootage(wanted, {
    ...flags,
    folder: flags.out,
    onProgress: bar.update,
  })
    .catch((error: Error) =>
      Promise.reject(new Error(`Cannot fetch: ${error.message.replace(/\.?$/, '.')}`, { cause: error })),
    )
    .finally(bar.stop);
  if (fetched.length === 0) {
    throw new Error(
      ['Fetched nothing.', ...skipped.map(({ source, reason }) => `  ${source}: ${reason}`)].join('\n'),
    );
  }
  tell(
    `${counted(fetched.length, 'video')} in ${flags.out}, ${fetched.filter(({ isNew }) => isNew).length} new.`,
  );
  const paths = fetched.map(({ path }) => path);
  const ingested = flags.ingest ? await ingestWithProgress(paths, { ...flags, root: flags.out }) : null;
  printResult(
    flags,
    { fetched, clips: ingested?.clips ?? [], skipped: [...skipped, ...(ingested?.skipped ?? [])] },
    [
      ...fetched.map(describeFetched),
      ...skipped.map(({ source, reason }) => `Passed over ${source}: ${reason}`),
      ...(ingested ? [describeIngest(ingested)] : []),
    ].join('\n'),
  );
}

function describeFetched({ topic, credit, restrictions }: Fetched): string {
  const notes = [credit.sourceUrl, credit.licenceUrl, restrictions && `Restrictions: ${restrictions}`];
  return [`${topic}: ${creditLine(credit)}`, ...notes].filter(Boolean).join('\n  ');
}

function parseWebAddress(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text;
  throw new InvalidArgumentError('It must be an http or https address.');
}
