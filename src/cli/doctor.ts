import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import type { DoctorOptions, Finding } from '../station/doctor.js';
import { addCommonOptions, type CommonOptions, printResult } from './command.js';
import { addTrackerOption } from './station-options.js';

const MARKS = { passed: 'ok', failed: 'FAIL', skipped: '-' };

type DoctorFlags = CommonOptions & Pick<DoctorOptions, 'pupil' | 'surface'> & { tracker: boolean };

export function register(command: Command): void {
  addTrackerOption(addCommonOptions(command, 'fovea doctor --pupil 127.0.0.1:50020'))
    .option('--surface <name>', 'the surface in Pupil Capture that is this screen')
    .option('--no-tracker', 'leave out the checks that need Pupil Capture')
    .action(async (flags: DoctorFlags) => {
      const { examine } = await import('../station/doctor.js');
      const checks: Finding[] = [];
      for await (const finding of examine({
        ...flags,
        home: locateHome(flags.home),
        withoutTracker: !flags.tracker,
      })) {
        checks.push(finding);
        const { outcome, check, detail, fix } = finding;
        if (!flags.json)
          console.log(
            `${MARKS[outcome].padEnd(5)}${check.padEnd(11)}${detail}${fix ? `\n${'Fix:'.padStart(15)} ${fix}` : ''}`,
          );
      }
      const failures = checks.filter(({ outcome }) => outcome === 'failed').length;
      printResult(
        flags,
        { ok: failures === 0, checks },
        failures === 0 ? 'All is well.' : `${failures} to fix.`,
      );
      if (failures > 0) process.exitCode = 1;
    });
}
