// From `npm start` to a moving picture in a browser that is already open: the first time, and after.
// npx tsx bench/player/start.ts
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/launch-chromium.js';
import { until } from './rig.js';

const home = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
const browser = await launchChromium();
for (const run of ['first', 'second', 'third', 'fourth']) {
  const page = await browser.newPage();
  const startMs = performance.now();
  const sinceStart = () => `${((performance.now() - startMs) / 1000).toFixed(1)} s`;
  const npm = spawn('npm', ['start', '--', '--port', '0', '--home', home], { detached: true });
  let printed = '';
  npm.stdout.on('data', (text) => (printed += text));
  const url = await until(() => /Viewer: +(\S+)/.exec(printed)[1]);
  await page.goto(url);
  await page.click('#agree');
  await until(() => page.evaluate(() => document.querySelector('video').currentTime > 0));
  const playing = sinceStart();
  await until(
    async () => (
      await page.waitForTimeout(200),
      !(await (await fetch(new URL('health', url))).json()).ingesting
    ),
  );
  console.log(`${run} start: playing after ${playing}, every clip ready after ${sinceStart()}`);
  await page.close();
  process.kill(-npm.pid);
  await once(npm, 'close');
}
await browser.close();
rmSync(home, { recursive: true });
