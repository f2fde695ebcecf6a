import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { sessionIds } from '../../src/session/catalogue.js';
import { readStudy } from '../../src/study/study-store.js';
import { expectSound, HOSTILE, LAPTOP, press, shows, textOf } from '../support/pages.js';
import { recordSession } from '../support/recorded.js';
import { ingestedClips, openPage, startPlay } from '../support/stage.js';

const { clips, freshHome } = await ingestedClips({ seconds: 2 });

test('a study is written, run, followed and saved, and a participant erased, all on the pages', async () => {
  const home = locateHome(freshHome());
  const { url } = await startPlay(['--source', 'simulated'], { home: home.root });
  const page = await openPage(`${url}/dashboard/sessions`, LAPTOP);
  await shows(page, '#no-sessions', 'Nothing has been recorded');
  await page.getByRole('link', { name: 'Studies' }).press('Enter');
  await page.waitForSelector('#no-studies');

  await press(page, 'New study');
  await page.fill('#name', 'Two cuts');
  await page.check('#is-comparison');
  await page.locator('#choices input').first().press('Space');
  await press(page, 'Create study');
  await shows(page, '#form-error', 'a comparison needs 2');
  await press(page, 'Choose all found');
  await press(page, 'Create study');
  await shows(page, '#study-two-cuts', 'A comparison of 4 videos');

  await press(page, 'New study');
  await page.fill('#name', HOSTILE);
  await page.fill('#groups', '../x, =1+1');
  await page.fill('#seed', '7');
  await page.fill('#minutes', '0.5');
  await page.locator('#choices input').first().press('Space');
  await press(page, 'Add condition');
  await page.keyboard.type('Yoked');
  await page.locator('[name=policy]').last().selectOption('yoked');
  await expectSound(page);
  await page.press('#name', 'Enter');
  const card = page.locator('.study', { hasText: HOSTILE });
  const id = await card.getAttribute('id');
  expect(readStudy(id, home)).toMatchObject({
    ...{ name: HOSTILE, mode: 'stream', minutes: 0.5, seed: 7, groups: ['../x', '=1+1'], model: null },
    clips: { length: 3 },
    conditions: [
      { policy: 'adaptive' },
      { policy: 'random' },
      { name: 'Yoked', policy: 'yoked', follows: 'Adaptive' },
    ],
    questions: [{ points: 7 }],
  });
  await press(card, 'Run');
  await shows(page, `#${id} .pill`, 'Running on main');

  const record = (participant, condition, group, notes = [[2, { kind: 'completed' }]]) =>
    recordSession(home, clips, {
      durationS: 4,
      notes,
      about: { participant, groups: [group], study: { id, condition, order: 0, follows: null } },
    });
  await record('P01', 'Adaptive', '../x');
  const kept = [await record('P02', 'Adaptive', '=1+1'), await record('P03', 'Random', '=1+1', [])];
  await shows(page, `#${id} summary`, '3 sessions');
  // Completed in all and in each group, then not completed.
  expect(await textOf(page, `#${id} .progress tbody tr`)).toMatch(/2110\n.*0001\n.*0000$/);
  await card.locator('summary').first().press('Enter');
  await expectSound(page);

  const [download] = await Promise.all([page.waitForEvent('download'), press(card, 'Save')]);
  expect(download.suggestedFilename()).toBe(`${id}-report.html`);
  expect(readFileSync(await download.path(), 'utf8')).toContain('P02');
  await press(card, 'Stop');
  await shows(page, `#${id} .pill`, 'Not running');

  await page.getByRole('link', { name: 'Sessions' }).press('Enter');
  await page.fill('#search', 'p01');
  await shows(page, '#found', '1 of 3');
  await page.press('#tick-all', 'Space');
  const [report] = await Promise.all([page.context().waitForEvent('page'), press(page, 'Open report')]);
  await report.getByText('P01').first().waitFor();
  await report.close();
  await press(page, 'Erase P01');
  await shows(page, 'dialog', /1 session.*cannot recall.*downloaded from the dashboard/);
  await expectSound(page);
  await page.keyboard.press('Enter');
  await page.waitForSelector('dialog', { state: 'detached' });
  expect(sessionIds(home)).toHaveLength(3);
  await press(page, 'Erase P01');
  await press(page, 'Erase for good');
  await press(page, 'Close');
  await shows(page, '#found', '0 of 2');
  expect(sessionIds(home)).toEqual(kept.sort());
  await page.fill('#search', '');
  await expectSound(page);
});
