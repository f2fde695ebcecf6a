// From `npm start` to a moving picture in a browser that is already open: on an empty home, and after.
// npx tsx bench/player/start.ts
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { launchChromium } from '../../scripts/launch-chromium.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { until } from './rig.js';

const home = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
// As for a newcomer, no tracker answers, even if Pupil Capture runs here.
const gone = await startMockPupil({ port: 0 });
await gone.close();
const args = ['--port', '0', '--home', home, '--pupil', `127.0.0.1:${gone.port}`];
const runs = [];
const browser = await launchChromium();
for (let run = 0; run < 4; run++) {
  const page = await browser.newPage();
  const startMs = performance.now();
  const sinceStart = () => (performance.now() - startMs) / 1000;
  const npm = spawn('npm', ['start', '--', ...args], { detached: true });
  let printed = '';
  npm.stdout.on('data', (text) => (printed += text));
  const url = await until(() => /Viewer: +(\S+)/.exec(printed)[1]);
  await page.goto(url);
  await page.click('#agree');
  await until(() => page.evaluate(() => document.querySelector('video').currentTime > 0));
  const playingS = sinceStart();
  await until(
    async () => (
      await page.waitForTimeout(200),
      !(await (await fetch(new URL('health', url))).json()).ingesting
    ),
  );
  runs.push({ playingS, readyS: sinceStart() });
  await page.close();
  process.kill(-npm.pid);
  await once(npm, 'close');
}
await browser.close();
rmSync(home, { recursive: true });
const [first, ...later] = runs;
console.log(
  `Playing after ${first.playingS.toFixed(1)} s on an empty home, and ${median(later.map(({ playingS }) => playingS)).toFixed(1)} s after that (the median of ${later.length}). On the first run the other scenes join over ${(first.readyS - first.playingS).toFixed(0)} s.`,
);
