// Times `fovea report` and `fovea export` on a study of 100 ten-minute sessions. See docs/reports.md.
import { spawnSync } from 'node:child_process';
import { linkSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { openForecaster } from '../../src/lstm/forecaster.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { listSessions } from '../../src/session/summaries.js';
import { QUESTION, recordSession, saveStudy } from '../../test/support/studies.js';
import { prepareStage } from './stage.js';

/** Each recorded session stands ten times, under other ids. Nothing is shared between sessions when they are read. */
const [RECORDED, COPIES] = [10, 10];
/** The simulated tracker gives 120 samples a second. Logged four times over, they are as many as Pupil Core's. */
const SAMPLE_COPIES = 4;
const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));
const PRINT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

const options = new Command('bench/reports/speed.ts')
  .option('--home <folder>', 'where the clips and sessions are kept', join(tmpdir(), 'fovea-bench-reports'))
  .option('--only <names...>', 'report, report-one, csv, bundle, edl or mp4')
  .parse()
  .opts();
const { home, demo } = await prepareStage(options.home);
const conditions = ['adaptive', 'random'].map((policy) => ({ name: policy, policy }));
const study = saveStudy(home, 'study-speed', {
  mode: 'stream',
  minutes: 10,
  clips: demo,
  conditions,
  questions: [QUESTION],
});
const recorded = () => listSessions(home).sessions.filter((session) => session.study?.id === study.id);

const forecaster = await openForecaster(undefined, home);
for (let seed = Math.ceil(recorded().length / COPIES); seed < RECORDED; seed++) {
  const { name, policy } = conditions[seed % 2];
  const intercept = (input, write) => {
    if (input.type === 'samples')
      write({
        ...input,
        samples: Array(SAMPLE_COPIES - 1)
          .fill(input.samples)
          .flat(),
      });
  };
  const session = {
    study,
    seed,
    participant: null,
    condition: name,
    settings: { policy },
    forecaster,
    intercept,
  };
  const id = await recordSession(home, { ...session, ratings: [{ value: 1 + (seed % 7) }] });
  for (let copy = 1; copy < COPIES; copy++)
    linkSync(sessionPath(id, home), sessionPath(`${2030 + copy}${id.slice(4)}`, home));
}
await forecaster.close();

const folder = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
const one = recorded()[0].id;
for (const [name, args, file] of [
  ['report', ['report', study.id], 'study.html'],
  ['report-one', ['report', one], 'session.html'],
  ['csv', ['export', one], 'tables.zip'],
  ['bundle', ['export', one], 'session.fovea'],
  ['edl', ['export', one], 'stream.edl'],
  ['mp4', ['export', one], 'stream.mp4'],
]) {
  if (options.only && !options.only.includes(name)) continue;
  const out = join(folder, file);
  const startMs = performance.now();
  const command = [
    ...process.execArgv,
    '--import',
    PRINT_USAGE,
    MAIN,
    ...args,
    '--home',
    home.root,
    '--out',
    out,
  ];
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const [wallS, cpuS] = [(performance.now() - startMs) / 1000, (userCPUTime + systemCPUTime) / 1e6];
  const sizes = `${(maxRSS / 1024).toFixed(0)} MB of memory, ${(statSync(out).size / 1e6).toFixed(1)} MB written`;
  console.log(`${name.padEnd(11)} ${wallS.toFixed(1)} s, ${cpuS.toFixed(1)} CPU s, ${sizes}`);
}
rmSync(folder, { recursive: true });
