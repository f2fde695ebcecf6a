import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { Erasure } from '../study/erase.js';
import { counted } from '../text/counted.js';
import { addCommonOptions, type CommonOptions, printResult, tell } from './command.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea erase P07')
    .argument('<participant>', "a participant's code, or one session's id")
    .option('--dry-run', 'say what would be removed, and remove nothing')
    .option('--yes', 'do not ask first, even in a terminal')
    .action(run);
}

async function run(who: string, flags: CommonOptions & { dryRun?: boolean; yes?: boolean }): Promise<void> {
  const { eraseParticipant, planErasure } = await import('../study/erase.js');
  const home = locateHome(flags.home);
  if (!flags.dryRun && !flags.yes && process.stdin.isTTY) {
    tell(describe(planErasure(who, home), 'This will remove'));
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await terminal
      .question('It cannot be undone. Erase? [y/N] ')
      .finally(() => terminal.close());
    if (!/^y(es)?$/i.test(answer.trim())) throw new Error('Nothing was removed.');
  }
  const erasure = (flags.dryRun ? planErasure : eraseParticipant)(who, home);
  printResult(
    flags,
    { erased: !flags.dryRun, ...erasure },
    describe(erasure, flags.dryRun ? 'Would remove' : 'Removed'),
  );
}

function describe(erasure: Erasure, verb: string): string {
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)] : [];
  const exports = erasure.exports.map(({ at, where }) => `${at.slice(0, 10)}  ${where}`);
  return [
    ...list(`${verb} sessions`, erasure.sessions),
    ...list(`${verb} the profile`, erasure.profiles),
    ...(erasure.captions > 0
      ? [`${verb} ${counted(erasure.captions, 'caption')}, with their search index.`]
      : []),
    ...list(`${verb} models trained on them (train these again)`, erasure.models),
    ...list('Fovea cannot recall these exports, so delete them and any copies yourself', exports),
    ...(exports.length === 0 ? ['No export of them is on record.'] : []),
    ...list("Kept, as other people's sessions that repeat the same sequence of clips", erasure.yokedSessions),
    ...list("Kept: this participant's other sessions (erase by code to remove them)", erasure.otherSessions),
    ...list('Damaged, so their owner is unknown (erase by id to remove them)', erasure.unreadable),
  ].join('\n');
}
