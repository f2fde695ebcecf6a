import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type Home, locateHome } from '../files/home.js';
import { sessionIds } from '../session/catalogue.js';
import type { Report } from '../study/report.js';
import { addCommonOptions, type CommonOptions, printResult, tell } from './command.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea report last --out report.html')
    .argument('<session...>', 'session ids, "last", one study id or one .fovea bundle')
    .option('--out <file.html>', 'where to write (default: report-<id>.html)')
    .option('--no-pictures', 'leave out heatmaps, and so every frame of the footage')
    .action(run);
}

async function run(
  references: string[],
  flags: CommonOptions & { out?: string; pictures: boolean },
): Promise<void> {
  const [
    { makeReport },
    { isBundle, withBundle },
    { noteExport },
    { usualName },
    { writeStreamAtomically },
    { startProgress },
  ] = await Promise.all([
    import('../study/report.js'),
    import('../study/bundle.js'),
    import('../study/export-ledger.js'),
    import('../study/destination.js'),
    import('../files/atomic.js'),
    import('./progress.js'),
  ]);
  const home = locateHome(flags.home);
  const progress = startProgress('Reading sessions');
  const options = { pictures: flags.pictures, onProgress: progress.update };
  const reportOn = async (sessions: string[], within: Home): Promise<Report & { out: string }> => ({
    ...(await makeReport(sessions, within, options).finally(progress.stop)),
    out: resolve(flags.out ?? `report-${usualName(sessions, within)}.html`),
  });
  const { html, headline, out, ...facts } =
    references.length === 1 && (await isBundle(references[0]!))
      ? await withBundle(references[0]!, (unpacked) => reportOn(sessionIds(unpacked), unpacked))
      : await reportOn(references, home);
  noteExport(home, facts.sessionIds, out);
  await writeStreamAtomically(out, [html]);
  facts.problems.forEach(tell);
  const lines = [
    headline.title + (headline.isTest ? ' (a test run, with no real viewer)' : ''),
    headline.detail,
    ...facts.leftOut.map(({ id, reason }) => `Not counted: ${id} (${reason}).`),
    `Wrote ${out}`,
  ];
  printResult(flags, { out, ...headline, ...facts }, lines.join('\n'));
}
