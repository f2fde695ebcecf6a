// Times `fovea report` on a study of 100 ten-minute sessions. See docs/reports.md.
import { linkSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { openForecaster } from '../../src/lstm/forecaster.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { listSessions } from '../../src/session/summaries.js';
import { QUESTION, recordSession, saveStudy } from '../../test/support/studies.js';
import { timedFovea } from '../support.js';
import { prepareStage } from './stage.js';

/** Each recorded session stands ten times, under other ids. Nothing is shared between sessions when they are read. */
const [RECORDED, COPIES] = [10, 10];
/** The simulated tracker gives 120 samples a second. Logged four times over, they are as many as Pupil Core's. */
const SAMPLE_COPIES = 4;
const RUNS = 3;

const options = new Command('bench/reports/speed.ts')
  .option('--home <folder>', 'where the clips and sessions are kept', join(tmpdir(), 'fovea-bench-reports'))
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

const out = join(home.root, 'study.html');
const runs = Array.from({ length: RUNS }, () =>
  timedFovea('report', study.id, '--home', home.root, '--out', out),
);
const { wallS, peakMb } = runs.sort((a, b) => a.wallS - b.wallS)[RUNS >> 1]!;
console.log(
  `A report on ${recorded().length} sessions takes ${wallS.toFixed(1)} s and ${peakMb.toFixed(0)} MB of memory, and its file has ${(statSync(out).size / 1e6).toFixed(1)} MB.`,
);
