// How long Replay takes to open a long session in Chromium, and to jump within it. Build first.
//   node --import tsx bench/pages/open-session.ts [--minutes 120] [--runs 7]
import { statSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { max, median, sum } from 'simple-statistics';
import { launchChromium } from '../../scripts/launch-chromium.js';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { outline } from '../../src/server/api/jobs/outline.js';
import { sessionWindow } from '../../src/server/api/jobs/traces.js';
import { sessionIds, sessionPath } from '../../src/session/catalogue.js';
import { startFovea } from '../../test/support/cli.js';
import { writeClips } from '../../test/support/clips.js';
import { recordSession } from '../../test/support/recorded.js';

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '120' }, runs: { type: 'string', default: '7' } },
});
const [minutes, runs] = [Number(values.minutes), Number(values.runs)];
const home = locateHome(join(tmpdir(), `fovea-bench-pages-${minutes}`));

async function longSession() {
  const topics = ['tiger', 'dolphin', 'bear', 'eagle'];
  const folder = await writeClips(join(home.root, 'clips'), { topics, seconds: 8, width: 1280, height: 720 });
  const { clips } = await ingest([folder], { home, detector: 'motion' });
  // Each sample is logged three times, so that the file is no smaller than a real tracker's.
  const logged = (input) =>
    input.type === 'samples'
      ? { ...input, samples: input.samples.flatMap((sample) => [sample, sample, sample]) }
      : input;
  return recordSession(home, clips, { durationS: 60 * minutes, brightnessSequence: true, logged });
}

/** What the server's child does for an opening. */
function readingCpuMs() {
  const before = process.cpuUsage();
  JSON.stringify([outline(home, id), sessionWindow(home, id, 0, 30)]);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Notes, in the page, when a new frame is on the picture and has been painted. */
const WATCH_FRAMES = `new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => (window.paintedMs ??= performance.now()))))
  .observe(document, { subtree: true, attributeFilter: ['data-frame'] })`;

const id = sessionIds(home)[0] ?? (await longSession());
const fovea = startFovea(
  ['play', '--json', '--source', 'simulated', '--detector', 'motion', '--port', '0', '--home', home.root],
  { cwd: tmpdir() },
);
const browser = await launchChromium();
try {
  while (!fovea.output.stdout.includes('}\n') && fovea.child.exitCode === null) await sleep(100);
  const { url } = JSON.parse(fovea.output.stdout);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(WATCH_FRAMES);
  const paintedMs = async () => (await page.evaluate('window.paintedMs')) ?? sleep(100).then(paintedMs);
  const browserSession = await browser.newBrowserCDPSession();
  const browserCpuMs = async () =>
    1000 *
    sum((await browserSession.send('SystemInfo.getProcessInfo')).processInfo.map(({ cpuTime }) => cpuTime));
  const times = { open: [], jump: [], 'CPU to open, browser': [], 'CPU to open, reading': [] };
  await page.goto(`${url}/dashboard/sessions`);
  await page.waitForSelector('#rows tr');
  for (let run = 0; run < runs; run++) {
    const cpuBeforeMs = await browserCpuMs();
    await page.goto(`${url}/dashboard/replay?session=${id}`);
    times.open.push(await paintedMs());
    times['CPU to open, browser'].push((await browserCpuMs()) - cpuBeforeMs);
    times['CPU to open, reading'].push(readingCpuMs());
    await sleep(1000);
    const fromMs = await page.evaluate(`{
      const slider = document.querySelector('[type=range]');
      slider.value = slider.max * ${(run + 0.5) / runs};
      window.paintedMs = null;
      const nowMs = performance.now();
      slider.dispatchEvent(new Event('input'));
      nowMs;
    }`);
    times.jump.push((await paintedMs()) - fromMs);
  }

  const cuts = (await (await fetch(`${url}/api/sessions`)).json()).sessions[0].cutCount;
  const megabytes = Math.round(statSync(sessionPath(id, home)).size / 1e6);
  console.log(
    `A simulated session of ${minutes} min: ${cuts} cuts, ${megabytes} MB. Load average ${loadavg()[0].toFixed(1)}.`,
  );
  const inS = (ms) => `${(ms / 1000).toFixed(2)} s`;
  for (const [name, ms] of Object.entries(times)) {
    console.log(`${name}: median ${inS(median(ms))}, first ${inS(ms[0])}, worst ${inS(max(ms))}, of ${runs}`);
  }
} finally {
  await Promise.all([browser.close(), fovea.stop()]);
}
