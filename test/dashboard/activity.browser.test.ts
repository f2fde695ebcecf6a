import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { answersFolder } from '../../src/analysis/activity/llm/answers-folder.js';
import { classifyWindow } from '../../src/analysis/activity/local/classify.js';
import {
  namedModelPath,
  openActivityModel,
  saveActivityModel,
} from '../../src/analysis/activity/local/model.js';
import { readGazeTrack } from '../../src/analysis/activity/windows.js';
import { locateHome } from '../../src/files/home.js';
import { openGaze } from '../../src/recordings/open-gaze.js';
import { eraseParticipant } from '../../src/study/erase.js';
import { seriousFindings } from '../support/axe.js';
import { saying, startChatServer } from '../support/chat-server.js';
import { foveaJson } from '../support/cli.js';
import { HOSTILE, LAPTOP } from '../support/pages.js';
import { sessionLog } from '../support/sessions.js';
import { watchBySocket } from '../support/socket-player.js';
import { eventually, ingestedClips, openPage, startPlay } from '../support/stage.js';

test('the activity is shown live and in replay once it is turned on, and leaves no trace in the session', async () => {
  const { folder, freshHome } = await ingestedClips({ each: 1 });
  const home = locateHome(freshHome());
  const model = openActivityModel();
  const classes = model.card.classes.map((name) => `${HOSTILE} ${name}`);
  await saveActivityModel({ ...model, card: { ...model.card, classes } }, namedModelPath('lab', home));
  const play = await startPlay([folder, '--source', 'simulated'], { home: home.root });
  const viewer = await watchBySocket(play.url, { consent: { participant: 'P01' } });
  onTestFinished(() => void viewer.close());
  const asked = [];
  const page = await openPage(play.dashboard, {
    ...LAPTOP,
    before: (fresh) => fresh.on('request', (request) => asked.push(request.url())),
  });
  const label = (pattern) =>
    eventually(async () => expect(await page.textContent('#activity-label')).toMatch(pattern));

  await eventually(() => expect(viewer.streamS()).toBeGreaterThan(11));
  expect(asked.join()).not.toContain('activity');
  await page.getByLabel('Show activity').check();
  await label(/^(inspection|reading|search), \d+%$/);
  await page.locator('#activity').getByLabel('Classifier').selectOption('lab');
  await label(HOSTILE);
  expect(await seriousFindings(page)).toEqual([]);
  await page.click('#end');
  await label(/^$/);
  const { id, inputs, notes } = sessionLog(home.root);
  expect([inputs('command'), notes.flatMap(({ name }) => name ?? [])]).toEqual([[], ['end']]);

  await page.goto(`${play.url}/dashboard/replay?session=${id}&t=3`);
  await page.getByLabel('Show activity').check();
  await label('unknown');
  expect(await page.textContent('#activity-reason')).toBe('Too short: 3 s of the 10 s needed.');
  await page.locator('[type=range]').fill('10.5');
  const expected = classifyWindow((await readGazeTrack(await openGaze(id, home))).window(0, 10), model);
  await label(expected.activity);
  expect(await page.textContent('#activity-reason')).toBe(expected.reason);
  await page.locator('#activity').getByLabel('Picture').selectOption('heatmap-raw');
  const corner = (canvas) => [...canvas.getContext('2d').getImageData(90, 56, 1, 1).data];
  expect(await page.locator('#activity canvas').evaluate(corner)).toEqual([20, 37, 122, 255]);
  expect((await fetch(`${play.url}/api/sessions/${id}/activity/10?model=../lab`)).status).toBe(422);
  await play.stop();

  // What a multimodal model said about the session goes with it, and the erasure names where gaze was sent.
  const server = await startChatServer(() => saying('watching'));
  onTestFinished(server.close);
  await foveaJson(['activity', 'classify', id, '--llm', server.url, '--home', home.root]);
  expect(existsSync(answersFolder(home, id))).toBe(true);
  expect(eraseParticipant('P01', home).exports).toMatchObject([{ where: `gaze sent to ${server.url}` }]);
  expect(existsSync(answersFolder(home, id))).toBe(false);
});
