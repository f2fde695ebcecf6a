import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { locateHome } from '../files/home.js';
import { creditLine } from '../fvid/credit.js';
import type { ClipDetails, ClipEdit } from '../library/library.js';
import { addCommonOptions, type CommonOptions, printResult, UsageError } from './command.js';

interface ClipsOptions extends CommonOptions {
  topic?: string;
  resetTopic?: boolean;
  exclude?: boolean;
  include?: boolean;
  allowFlashing?: boolean;
  blockFlashing?: boolean;
}

export function register(command: Command): void {
  addCommonOptions(command, 'fovea clips clips/misc/zoo.mp4 --topic tiger')
    .argument('[which...]', 'clip ids, videos or folders (default: list all)')
    .addOption(new Option('--topic <name>', 'give them this topic').conflicts('resetTopic'))
    .option('--reset-topic', 'give them back the topic that Fovea chose')
    .addOption(new Option('--exclude', 'keep them out of the queue').conflicts('include'))
    .option('--include', 'undo --exclude')
    .addOption(new Option('--allow-flashing', 'play them although they flash').conflicts('blockFlashing'))
    .option('--block-flashing', 'undo --allow-flashing')
    .action(listOrEdit);
}

async function listOrEdit(which: string[], options: ClipsOptions): Promise<void> {
  const change: ClipEdit = {
    ...(options.topic !== undefined && { topic: options.topic.trim() }),
    ...(options.resetTopic && { topic: null }),
    ...((options.exclude || options.include) && { excluded: !options.include }),
    ...((options.allowFlashing || options.blockFlashing) && { flashingAllowed: !options.blockFlashing }),
  };
  const isEdit = Object.keys(change).length > 0;
  if (isEdit && which.length === 0) throw new UsageError('Name the clips to change, by id, video or folder.');

  const { Library } = await import('../library/library.js');
  const library = new Library(locateHome(options.home));
  try {
    const known = new Set(which.length > 0 ? library.details().map(({ id }) => id) : []);
    const ids = new Set(
      which.flatMap((word) => {
        const named = existsSync(word)
          ? library.details({ under: word }).map(({ id }) => id)
          : [word.toLowerCase()].filter((id) => known.has(id));
        if (named.length === 0)
          throw new Error(`The library has no clip for "${word}". List them with: fovea clips`);
        return named;
      }),
    );
    if (isEdit) library.edit([...ids], change);
    const clips = library.details().filter(({ id }) => which.length === 0 || ids.has(id));
    printResult(options, { clips }, describeClips(clips));
  } finally {
    library.close();
  }
}

function describeClips(clips: ClipDetails[]): string {
  const topicWidth = clips.reduce((widest, { topic }) => Math.max(widest, topic.length), 0);
  const lines = clips.map((clip) =>
    [
      clip.id.padEnd(16),
      clip.topic.padEnd(topicWidth),
      `${clip.durationS.toFixed(1).padStart(6)} s`,
      `${clip.source} from ${clip.fromS.toFixed(1)} s`,
      clip.excluded && '[excluded]',
      clip.flashes && (clip.flashingAllowed ? '[flashes, let in]' : '[flashes, kept out]'),
      clip.credit && creditLine(clip.credit),
    ]
      .filter(Boolean)
      .join('  '),
  );
  return lines.join('\n') || 'The library is empty. Add videos with: fovea ingest <folder>';
}
