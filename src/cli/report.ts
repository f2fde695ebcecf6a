import { resolve } from 'node:path';
import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import { addCommand, type CommonOptions, printResult, tell } from './command.js';

export function register(program: Command): void {
  addCommand(
    program,
    'report',
    'write one HTML report on sessions or a study',
    'fovea report last --out report.html',
  )
    .argument('<session...>', 'session ids, "last", or one study id')
    .option('--out <file.html>', 'where to write (default: report-<id>.html)')
    .option('--no-pictures', 'leave out heatmaps, and so every frame of the footage')
    .action(run);
}

async function run(
  references: string[],
  flags: CommonOptions & { out?: string; pictures: boolean },
): Promise<void> {
  const [{ makeReport }, { noteExport }, { refuseToReplaceData, usualName }, { writeStreamAtomically }] =
    await Promise.all([
      import('../study/report.js'),
      import('../study/export-ledger.js'),
      import('../study/destination.js'),
      import('../files/atomic.js'),
    ]);
  const home = locateHome(flags.home);
  if (flags.out) refuseToReplaceData(flags.out, home);
  const { html, headline, ...facts } = await makeReport(references, home, { pictures: flags.pictures });
  const out = resolve(flags.out ?? `report-${usualName(references, home)}.html`);
  await writeStreamAtomically(out, [html]);
  noteExport(home, facts.sessionIds, out);
  facts.problems.forEach(tell);
  const lines = [
    headline.title + (headline.isTest ? ' (a test run, with no real viewer)' : ''),
    headline.detail,
    ...facts.leftOut.map(({ id, reason }) => `Not counted: ${id} (${reason}).`),
    `Wrote ${out}`,
  ];
  printResult(flags, { out, ...headline, ...facts }, lines.join('\n'));
}
