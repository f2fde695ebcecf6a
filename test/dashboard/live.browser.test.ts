import { expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.js';
import { foveaJson } from '../support/cli.js';
import { sessionLog } from '../support/sessions.js';
import {
  eventually,
  ingestedClips,
  openPage,
  playsOn,
  startPlay,
  startViewing,
  streamTime,
} from '../support/stage.js';

const HOSTILE = '<img src=x onerror=alert(1)>';

test('each control works and is logged, and texts stay text', async () => {
  const { folder, clips, freshHome } = await ingestedClips({ seconds: 6 });
  const home = freshHome();
  await foveaJson(['clips', clips[0].id, '--topic', HOSTILE, '--home', home]);
  const play = await startPlay([folder, '--source', 'simulated'], { home });
  const page = await openPage(play.dashboard, { viewport: { width: 1280, height: 800 } });
  await page.waitForSelector('#held');
  expect(await seriousFindings(page)).toEqual([]);
  const viewer = await startViewing(play.url);
  const press = (name) => page.getByRole('button', { name, exact: true }).press('Enter');

  await eventually(async () => expect(await page.innerText('#topics')).toContain(HOSTILE));
  await eventually(async () =>
    expect(
      await page
        .locator('#queue img')
        .first()
        .evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(0),
  );
  // A dashboard that opens in mid-session catches up with the viewer's picture.
  await playsOn(viewer, 3);
  await page.reload();
  await eventually(async () =>
    expect(Math.abs((await streamTime(page.frames()[1])) - (await streamTime(viewer)))).toBeLessThan(0.5),
  );
  await playsOn(page.frames()[1]);
  await press('Skip clip');
  await page.locator('#queue button', { hasText: 'Pin' }).last().click();
  await page.locator('#queue button', { hasText: 'Ban' }).first().click();
  await page.getByRole('button', { name: /^Unban/ }).click();
  await page.getByLabel('Note').fill(`=1+1 ${HOSTILE}`);
  await page.keyboard.press('Enter');
  await playsOn(viewer);
  await press('Pause');
  await eventually(async () => expect(await viewer.textContent('#notice')).toBe('Paused'));
  expect(await seriousFindings(page)).toEqual([]);
  await press('Resume');
  await playsOn(viewer);

  await page.getByLabel("Next participant's code").fill('P09');
  await press('Next participant');
  await eventually(async () => expect(await viewer.inputValue('#participant')).toBe('P09'));
  expect(await page.locator('#topics tr').count()).toBe(0);
  const { notes, inputs } = sessionLog(home);
  expect(notes.flatMap(({ name, text }) => name ?? text ?? [])).toEqual([
    'skip',
    'pin',
    'ban',
    'unban',
    `=1+1 ${HOSTILE}`,
    'pause',
    'resume',
    'next-viewer',
  ]);
  expect(inputs('command')).toHaveLength(4);
  expect(await foveaJson(['replay', 'last', '--home', home])).toMatchObject({ identical: true });

  await page.getByText('Add a station').click();
  await page.getByLabel('Station name').fill('Booth-2');
  await page.getByLabel('Its tracker').fill('pointer');
  await press('Add');
  await page.getByRole('link', { name: 'booth-2 · free' }).click();
  await eventually(async () => expect(await page.textContent('#source')).toMatch(/^Pointer/));
});
