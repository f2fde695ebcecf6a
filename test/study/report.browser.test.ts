import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { writeRegions } from '../../src/library/regions.js';
import { makeReport } from '../../src/study/report.js';
import { seriousFindings } from '../support/axe.js';
import { openPage } from '../support/stage.js';
import { recordSession, saveStudy } from '../support/studies.js';
import { drawnTo, HOSTILE, twoCuts } from './two-cuts.js';

const [IMAGE, FORMULA, PATH, BREAKOUT] = HOSTILE;
const { cuts, freshHome } = await twoCuts();
const home = freshHome();
const clips = cuts.map((clip, at) => ({
  ...clip,
  title: [IMAGE, BREAKOUT][at],
  topic: [BREAKOUT, PATH][at],
}));
const questions = [{ text: IMAGE, low: BREAKOUT, high: FORMULA, points: 5 }];
const study = saveStudy(home, 'study-x', { name: BREAKOUT, clips, questions, groups: [IMAGE] });
writeRegions(home, cuts[0].hash, [
  { label: IMAGE, fromFrame: 0, toFrame: 90, keys: [{ frame: 0, x: 0.5, y: 0.5, width: 0.2, height: 0.2 }] },
]);
for (let seed = 0; seed < 4; seed++) {
  const ratings = clips.map(({ id }) => ({ clipId: id, value: 1 + seed }));
  const texts = { participant: HOSTILE[seed], groups: [IMAGE], notes: [{ kind: 'note', text: IMAGE }] };
  await recordSession(home, {
    study,
    seed,
    viewer: drawnTo(cuts[0], seed),
    source: 'pupil',
    ratings,
    ...texts,
  });
}

it.each([
  ['study-x', 'light', 1280],
  ['study-x', 'dark', 420],
  ['last', 'dark', 1280],
])(
  'the report on %s, %s and %i px wide, answers first, stands alone and keeps text as text',
  async (reference, colorScheme, width) => {
    const path = join(home.root, 'report.html');
    writeFileSync(path, (await makeReport([reference], home)).html);
    const requests = [];
    const before = (page) =>
      page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
    const page = await openPage(pathToFileURL(path).href, {
      colorScheme,
      viewport: { width, height: 650 },
      bypassCSP: true,
      before,
    });

    const verdict = page.locator('#verdict h2');
    expect(await verdict.innerText()).toBe(
      reference === 'last' ? `Most attention: ${BREAKOUT}` : `Winner: ${IMAGE}`,
    );
    const { y, height } = await verdict.boundingBox();
    expect(y + height).toBeLessThan(650);
    expect(requests).toHaveLength(1);
    expect(await page.locator('script, [onerror], img:not([src^="data:image/jpeg"])').count()).toBe(0);
    expect(
      await page.$$eval('figure img', (images) => images.filter((image) => image.naturalWidth > 0).length),
    ).toBeGreaterThan(4);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect(await page.locator('body').innerText()).not.toMatch(/NaN|undefined|\bnull\b|Infinity|\[object/);
    expect(await seriousFindings(page)).toEqual([]);
  },
);
