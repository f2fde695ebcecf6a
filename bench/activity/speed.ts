// Pictures against Matplotlib, and the local classifier.
// PYTHON names a Python with Matplotlib.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { extent } from 'd3-array';
import { drawWindow } from '../../src/analysis/activity/draw.js';
import { isText, pathOf } from '../../src/analysis/activity/forms.js';
import { readLabelledFolder } from '../../src/analysis/activity/labelled-folder.js';
import { casesOf } from '../../src/analysis/activity/llm/examples.js';
import { classifyWindow } from '../../src/analysis/activity/local/classify.js';
import { openActivityModel } from '../../src/analysis/activity/local/model.js';
import { GAZE_FORMS } from '../../src/analysis/activity/names.js';
import { type GazeWindow, gazeWindows } from '../../src/analysis/activity/windows.js';
import { writeStreamAtomically } from '../../src/files/atomic.js';
import { withScratchFolder } from '../../src/files/scratch.js';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { deskGaze, gazeTable } from '../../test/support/desk-gaze.js';
import { DATA, timed } from '../support.js';

const PEER_PICTURES = 6;
const ROUNDS = 10;
const { recordings } = await readLabelledFolder(join(DATA, 'activity/gear'));
const gear = (windowS: number): GazeWindow[] => casesOf(recordings, windowS).map(({ window }) => window);
const round = (value: number): number => +value.toPrecision(3);

/** After a first round that warms up. */
async function msEach(
  windows: GazeWindow[],
  work: (window: GazeWindow) => unknown,
): Promise<{ cpuMs: number; wallMs: number }> {
  const all = async (): Promise<void> => {
    for (const window of windows) await work(window);
  };
  await all();
  const { cpuS, wallS } = await timed(all);
  return { cpuMs: round((1000 * cpuS) / windows.length), wallMs: round((1000 * wallS) / windows.length) };
}

for (const windowS of [10, 60]) {
  const windows = gear(windowS)
    .slice(0, 3 * PEER_PICTURES)
    .filter((_, at) => at % 3 === 0);
  const forms = GAZE_FORMS.filter((form) => !isText(form));
  const peer = JSON.parse(
    execFileSync(process.env.PYTHON ?? 'python3', [join(import.meta.dirname, 'matplotlib_peer.py')], {
      input: JSON.stringify({ forms, paths: windows.map((window) => pathOf(window)) }),
      encoding: 'utf8',
      env: { ...process.env, OMP_NUM_THREADS: '1' },
    }),
  );
  const rows: Record<string, number>[] = [];
  for (const form of forms) {
    const own = await msEach(Array(ROUNDS).fill(windows).flat(), (window) => drawWindow(window, form));
    const { fresh, reused } = peer[form];
    rows.push({
      ...own,
      matplotlibMs: round(fresh),
      times: round(fresh / own.cpuMs),
      reusedMs: round(reused),
      timesReused: round(reused / own.cpuMs),
    });
  }
  console.table(Object.fromEntries(forms.map((form, at) => [form, rows[at]])));
  const span = (key: string): string =>
    extent(rows, (row) => row[key])
      .map((value) => value!.toFixed(1))
      .join('–');
  console.log(`| ${windowS} s | ${span('cpuMs')} ms | ${span('times')}× | ${span('timesReused')}× |`);
}

await withScratchFolder(async (folder) => {
  const model = openActivityModel();
  const hour = deskGaze('browse', { seconds: 3600 });
  const fast = hour
    .slice(0, 9000)
    .flatMap(([timeS, ...at]) => Array.from({ length: 8 }, (_, part) => [timeS + part / 240, ...at]));
  const [hourPath, fastPath] = [join(folder, 'hour.csv'), join(folder, 'fast.csv')];
  await writeStreamAtomically(hourPath, [gazeTable(hour)]);
  await writeStreamAtomically(fastPath, [gazeTable(fast)]);
  const classifying = async (windows: GazeWindow[]): Promise<object> =>
    msEach(windows, (window) => classifyWindow(window, model));
  console.log('The local classifier, for each window.');
  console.table({
    'GEAR, 10 s': await classifying(gear(10)),
    'GEAR, 60 s': await classifying(gear(60)),
    'simulated, 10 s at 240 Hz': await classifying(await gazeWindows(await openGazeFile(fastPath))),
    'simulated, 100 s': await classifying(await gazeWindows(await openGazeFile(hourPath), { windowS: 100 })),
  });
});
