// Page and server memory over two hours of stream, on clocks that run fast.
// npx tsx bench/player/memory.ts [minutes] [rate]
import { writeClips } from '../../test/support/clips.js';
import { fastClock } from './fast-clock.js';
import { until, withRig } from './rig.js';

const [minutes, rate] = [Number(process.argv[2] ?? 120), Number(process.argv[3] ?? 12)];
const REPORTER = `process.on('SIGUSR2', () => { gc(); console.error(JSON.stringify(process.memoryUsage())); });`;
const preload = `data:text/javascript;base64,${Buffer.from(fastClock(rate) + REPORTER).toString('base64')}`;
const mb = (bytes) => (bytes / 2 ** 20).toFixed(1).padStart(6);

await withRig(
  {
    writeClips: (folder) => writeClips(folder, { topics: ['a', 'b', 'c', 'd'], each: 3, seconds: 8 }),
    args: ['--source', 'simulated'],
    env: { NODE_OPTIONS: `--expose-gc --import ${preload}` },
  },
  async ({ url, browser, fovea }) => {
    const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
    await page.addInitScript(fastClock(rate));
    await page.goto(url);
    await page.click('#agree');
    const devtools = await page.context().newCDPSession(page);
    console.log('stream min | page heap MB | DOM nodes | buffered s | server heap MB | server RSS MB');
    for (let part = 1; part <= 8; part++) {
      const dueS = (60 * minutes * part) / 8;
      await until(
        async () => (
          await page.waitForTimeout(1000),
          page.evaluate((atS) => document.querySelector('video').currentTime >= atS, dueS)
        ),
      );
      await devtools.send('HeapProfiler.collectGarbage');
      const [{ usedSize }, { nodes }] = await Promise.all([
        devtools.send('Runtime.getHeapUsage'),
        devtools.send('Memory.getDOMCounters'),
      ]);
      const bufferedS = await page.evaluate(() => {
        const { buffered } = document.querySelector('video');
        return buffered.end(buffered.length - 1) - buffered.start(0);
      });
      fovea.output.stderr = '';
      fovea.child.kill('SIGUSR2');
      const { heapUsed, rss } = await until(() => JSON.parse(fovea.output.stderr.trim().split('\n').at(-1)));
      console.log(
        [
          (dueS / 60).toFixed(0).padStart(10),
          mb(usedSize),
          nodes,
          bufferedS.toFixed(0),
          mb(heapUsed),
          mb(rss),
        ].join(' | '),
      );
    }
  },
);
