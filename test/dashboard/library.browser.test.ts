import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { regionsAt } from '../../src/fvid/regions.js';
import { creditPath } from '../../src/library/credit-file.js';
import { ingest } from '../../src/library/ingest.js';
import { readRegions } from '../../src/library/regions.js';
import { writeVideo } from '../../src/media/encode.js';
import { writeClip } from '../support/clips.js';
import { scratchFolder } from '../support/folders.js';
import { expectSound, HOSTILE, LAPTOP, press, shows, textOf, expectFrame } from '../support/pages.js';
import { eventually, ingestedClips, openPage, startPlay } from '../support/stage.js';

const { clips, freshHome } = await ingestedClips();
const tiger = clips.find(({ topic }) => topic === 'tiger');

async function openLibrary(home, id = '') {
  const { url } = await startPlay(['--source', 'simulated'], { home });
  const page = await openPage(`${url}/dashboard/library#${id}`, LAPTOP);
  const offered = async () =>
    (await (await fetch(`${url}/api/library`)).json()).filter((clip) => clip.offered);
  await shows(page, '#found', '4 clips');
  return { page, offered };
}

test('videos are dropped in, found, corrected, excluded and let in', async () => {
  const home = freshHome();
  const credit = {
    title: 'Stripes',
    author: HOSTILE,
    licence: 'CC BY 4.0',
    licenceUrl: null,
    sourceUrl: 'https://example.org/a',
  };
  writeFileSync(creditPath(tiger.source), JSON.stringify(credit));
  await ingest([tiger.source], { home: locateHome(home), detector: 'motion' });
  const { page, offered } = await openLibrary(home, tiger.id);
  await shows(page, '#facts a', `“Stripes” by ${HOSTILE}, CC BY 4.0`);
  await expectSound(page);
  const folder = scratchFolder();
  await writeClip(join(folder, '=1+1.mp4'), { colour: [205, 115, 45] });
  const flashes = Array.from({ length: 60 }, (_, frame) =>
    new Uint8Array(4 * 160 * 90).fill(frame % 6 < 3 ? 255 : 0),
  );
  await writeVideo(join(folder, 'lights', 'strobe.mp4'), {
    width: 160,
    height: 90,
    fps: 30,
    frames: flashes,
  });
  writeFileSync(join(folder, 'lights', 'notes.txt'), 'text');

  await page.fill('#upload-topic', HOSTILE);
  await page.setInputFiles('#files', join(folder, '=1+1.mp4'));
  await page.fill('#upload-topic', '');
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, 'lights')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await input.send('Input.dispatchDragEvent', { type, x: 300, y: 80, data });
  for (const line of [
    /notes.txtNot added/,
    /strobe.mp4Added: .* held back for flashing/,
    '=1+1.mp4Added: 1 clip',
  ])
    await shows(page, '#upload-list li', line);

  await page.fill('#search', 'ONERROR =1');
  await shows(page, '#cards .card', `=1+1${HOSTILE}`);
  await page.press('#cards .card', 'Enter');
  await shows(page, '#similar li:first-child', /like colours/);
  const likest = await page.getAttribute('#similar .card', 'data-id');
  expect(clips.find(({ id }) => id === likest).topic).toBe('tiger');
  await expectSound(page);
  await page.fill('#topic', 'sunset');
  await page.keyboard.press('Enter');
  await shows(page, '#no-clips', 'No clip matches');

  await page.fill('#search', '');
  await page.selectOption('#state-filter', 'Flashes');
  await page.press('#cards .card', 'Enter');
  await press(page, 'Let it in');
  await page.selectOption('#state-filter', '');
  await page.selectOption('#topic-filter', 'dolphin');
  await page.locator('#cards input').first().press('Space');
  await press(page, 'Tick all found');
  await press(page, 'Exclude ticked');
  await shows(page, '#cards .badge', 'Excluded\nExcluded');
  await eventually(async () =>
    expect((await offered()).map(({ topic }) => topic).sort()).toEqual([
      'lights',
      'sunset',
      'tiger',
      'tiger',
    ]),
  );
});

test('a clip is stepped through with its tracks, and boxed by mouse and by keyboard', async () => {
  const home = freshHome();
  const { page } = await openLibrary(home, tiger.id);
  const reaches = (frame) => page.waitForSelector(`#stage[data-frame="${tiger.hash}/${frame}"]`);
  await reaches(0);
  await page.fill('#box-name', HOSTILE);
  await page.keyboard.press('Enter');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'Shift+ArrowDown']) await page.keyboard.press(key);

  await page.focus('[type=range]');
  for (const key of ['ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await reaches(60);
  await eventually(() => expectFrame(page, 60));
  await shows(page, '#stage .box:not(.by-hand)', /moving object/);

  const { x, y, width, height } = await page.locator('#stage').boundingBox();
  await page.mouse.move(x + 0.7 * width, y + 0.1 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.9 * width, y + 0.3 * height, { steps: 3 });
  await page.mouse.up();
  await press(page, 'One frame on');
  await reaches(61);
  await press(page, 'Ends here');
  const near = (value) => expect.closeTo(value, 2);
  await eventually(() => {
    const regions = readRegions(locateHome(home), tiger.hash);
    expect(regionsAt(regions, 0)).toMatchObject([{ label: HOSTILE, x: near(0.48), height: near(0.31) }]);
    expect(regionsAt(regions, 30)).toMatchObject([{ x: near(0.64) }]);
    expect(regionsAt(regions, 61)).toMatchObject([{ x: near(0.8), y: near(0.2), width: near(0.2) }]);
    expect(regionsAt(regions, 62)).toEqual([]);
  });
  await expectSound(page);

  await page.press('[type=range]', 'End');
  await reaches(89);
  await eventually(() => expectFrame(page, 89));
  await page.reload();
  await shows(page, '#stage .by-hand', HOSTILE);
  await press(page, 'Edit');
  await press(page, 'Delete box');
  await eventually(() => expect(readRegions(locateHome(home), tiger.hash)).toEqual([]));
  expect(await textOf(page, '#regions')).toBe('');
});
