// A running Fovea and a browser, as a user has them. What a test starts is stopped when it ends.
import { cpSync } from 'node:fs';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.js';
import { startFovea } from './cli.js';
import { writeClips } from './clips.js';
import { scratchFolder } from './folders.js';

const PATIENCE_MS = 60_000;
let browser;
afterAll(async () => (await browser)?.close());

/** Waits until the function stops throwing, and gives its result. */
export const eventually = (attempt, timeout = PATIENCE_MS) => vi.waitFor(attempt, { timeout, interval: 100 });

/** Ingests generated clips once. The returned function gives a fresh copy of that home. */
export async function ingestedClips(options = {}) {
  const [{ ingest }, { locateHome }] = await Promise.all([
    import('../../src/library/ingest.js'),
    import('../../src/files/home.js'),
  ]);
  const folder = await writeClips(scratchFolder(), options);
  const original = scratchFolder();
  const { clips, skipped } = await ingest([folder], { home: locateHome(original), detector: 'motion' });
  expect(skipped).toEqual([]);
  const freshHome = () => {
    const home = scratchFolder();
    cpSync(original, home, { recursive: true });
    return home;
  };
  return { folder, clips, freshHome };
}

/** Starts `fovea play`, and waits for its addresses. Give `--source` or `--station`, so that it asks for no real tracker. */
export async function startPlay(args, { home, port = 0, cwd = scratchFolder() }) {
  const fovea = startFovea(
    ['play', '--json', '--detector', 'motion', '--home', home, '--port', String(port), ...args],
    { cwd },
  );
  onTestFinished(() => fovea.stop());
  const addresses = await Promise.race([
    eventually(() => JSON.parse(fovea.output.stdout)),
    fovea.ended.then(({ stderr }) => Promise.reject(new Error(`fovea play ended: ${stderr}`))),
  ]);
  const health = async () => (await fetch(`${addresses.url}/health`)).json();
  return { ...fovea, ...addresses, port: Number(new URL(addresses.url).port), health };
}

/** Opens a page in a window of its own. An error in the page fails the test. */
export async function openPage(url, { before = undefined, ...options } = {}) {
  const context = await (
    await (browser ??= launchChromium())
  ).newContext({ viewport: { width: 800, height: 450 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.setDefaultTimeout(PATIENCE_MS);
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await before?.(page);
  await page.goto(url);
  return page;
}

export const streamTime = (page) => page.evaluate(() => document.querySelector('video').currentTime);

/** Waits until the picture has moved on by this much from where it is now. */
export async function playsOn(page, seconds = 1) {
  const fromS = await streamTime(page);
  await eventually(async () => expect(await streamTime(page)).toBeGreaterThan(fromS + seconds));
}

/** Opens the viewer's page, agrees, and waits for the picture to move. */
export async function startViewing(url, { button = '#agree', ...options } = {}) {
  const page = await openPage(url, options);
  await page.click(button);
  await playsOn(page, 0.2);
  return page;
}

/** Counts, from now on, each time that the picture waits or jumps. */
export async function countStalls(page) {
  const stalls = await page.evaluateHandle(() => {
    const seen = [];
    const video = document.querySelector('video');
    for (const type of ['waiting', 'seeking', 'error'])
      video.addEventListener(type, () => seen.push(`${type} at ${video.currentTime}`));
    return seen;
  });
  return () => stalls.jsonValue();
}
