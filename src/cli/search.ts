import type { Command } from 'commander';
import { DEFAULT_HITS, MOST_HITS } from '../analysis/captions/settings.js';
import { addEmbedderOption, modelOptions } from './caption-options.js';
import { captionLines } from './caption-session.js';
import { addCommonOptions, type CommonOptions, printResult, wholeNumberFrom } from './command.js';

interface Flags extends CommonOptions {
  limit: number;
  session?: string[];
  participant?: string;
  embedder?: string;
}

export function register(command: Command): void {
  addCommonOptions(command, 'fovea search "tiger in the snow"')
    .argument('<text...>', 'what was seen, in your own words')
    .option('--limit <n>', 'how many moments to list', wholeNumberFrom(1, MOST_HITS), DEFAULT_HITS)
    .option('--session <id...>', 'look only in these sessions')
    .option('--participant <code>', "look only in this participant's sessions");
  addEmbedderOption(command).action(run);
}

async function run(words: string[], flags: Flags): Promise<void> {
  const { searchMoments } = await import('../analysis/captions/search.js');
  const { options, stopDownload } = modelOptions({ ...flags, threads: 1 });
  const { limit, session: sessions, participant } = flags;
  const query = words.join(' ');
  const hits = await searchMoments(query, { ...options, limit, sessions, participant }).finally(stopDownload);
  const lines = captionLines(hits).map((line, at) => {
    const { similarity, session, participant } = hits[at]!;
    return [similarity.toFixed(2), session, participant, line].filter(Boolean).join('  ');
  });
  printResult(flags, { query, hits }, lines.join('\n'));
}
