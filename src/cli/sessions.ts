import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { SessionSummary } from '../session/reader.js';
import { counted } from '../text/counted.js';
import { clock } from '../text/numbers.js';
import { addCommonOptions, type CommonOptions, printResult, tell } from './command.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea sessions').action(async (flags: CommonOptions) => {
    const { listSessions } = await import('../session/summaries.js');
    const home = locateHome(flags.home);
    const { sessions, unreadable } = listSessions(home);
    for (const { reason } of unreadable) tell(reason);
    printResult(
      flags,
      { sessions, unreadable },
      sessions.map(line).join('\n') || `There is no session in ${home.root}.`,
    );
  });
}

function line({ id, participant, durationS, cutCount, sources, policy, flags }: SessionSummary): string {
  const columns = [
    id,
    clock(durationS).padStart(7),
    counted(cutCount, 'cut').padStart(9),
    sources.join(' then '),
    policy,
    participant,
  ];
  return [...columns, ...flags.map((flag) => `[${flag}]`)].filter(Boolean).join('  ');
}
