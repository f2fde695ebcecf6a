import { beforeAll, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { listSessions } from '../../src/session/summaries.js';
import { createStudy } from '../../src/study/study-store.js';
import { seriousFindings } from '../support/axe.js';
import { sessionLog } from '../support/sessions.js';
import { watchBySocket } from '../support/socket-player.js';
import { eventually, ingestedClips, openPage, startPlay, startViewing } from '../support/stage.js';

const HOSTILE = '<img src=x onerror=alert(1)>';
let footage;
beforeAll(
  async () => (footage = await ingestedClips({ topics: ['amber', 'blue', 'grey'], each: 1, seconds: 1.5 })),
);

test('six simulated participants go through a comparison, from its form to its report, by the pages alone', async () => {
  const home = footage.freshHome();
  const play = await startPlay([footage.folder, '--source', 'simulated'], { home });
  const studies = await openPage(`${play.dashboard}/studies`, { viewport: { width: 1280, height: 800 } });
  await studies.click('#new');
  await studies.fill('#name', 'Three cuts');
  await studies.check('#is-comparison');
  await studies.click('#choose-all');
  await studies.fill('#groups', `young, ${HOSTILE}`);
  await studies.click('#create');
  await studies.locator('.study').getByRole('button', { name: /^Run/ }).click();

  // From here on there is one window, and only its keyboard.
  const page = await openPage(play.url);
  const { keyboard } = page;
  for (let person = 0; person < 6; person++) {
    await page.waitForSelector('#group:focus');
    if (person === 0) expect(await seriousFindings(page)).toEqual([]);
    for (let down = 0; down <= person % 2; down++) await keyboard.press('ArrowDown');
    await keyboard.press('Enter');
    for (let video = 0; video < 3; video++) {
      await page.waitForSelector('#rating-text:focus');
      if (person + video === 0) expect(await seriousFindings(page)).toEqual([]);
      // These participants like the blue video.
      const isBlue = sessionLog(home).cuts[video].choice.clip.topic === 'blue';
      await keyboard.press(String(isBlue ? 4 + (person % 2) : 1 + ((person + video) % 2)));
      await page.waitForSelector('#rating', { state: 'hidden' });
    }
    await page.waitForSelector('#ready:focus');
    expect(await page.textContent('#end-code')).toContain(`P0${person + 1}`);
    await keyboard.press('Enter');
  }

  const logs = listSessions(locateHome(home)).sessions.map(({ id }) => sessionLog(home, id));
  expect(logs.map(({ completed, groups }) => [completed, groups])).toEqual(
    [0, 1, 2, 3, 4, 5].map((person) => [true, [person % 2 ? HOSTILE : 'young']]),
  );
  expect(
    new Set(
      logs.map(({ cuts }) =>
        cuts
          .slice(0, 3)
          .map(({ segment }) => segment.clipId)
          .join(),
      ),
    ).size,
  ).toBe(6);
  for (const { cuts, inputs } of logs) {
    expect(
      cuts.slice(0, 3).map(({ segment }) => [segment.streamStartS, segment.fromFrame, segment.toFrame]),
    ).toEqual([0, 1.5, 3].map((startS) => [startS, 0, 45]));
    expect([...new Set(inputs('shown').map(({ segmentIndex }) => segmentIndex))]).toEqual([0, 1, 2]);
  }

  await studies.reload();
  const [report] = await Promise.all([
    studies.context().waitForEvent('page'),
    studies.locator('.study').getByText('Open report').click(),
  ]);
  await eventually(async () => expect(await report.innerText('body')).toMatch(/simulated/i));
  const text = await report.innerText('body');
  expect(text).toMatch(/Winner: .*blue/);
  expect(text).toContain(HOSTILE);
});

test('two stations fill a stream study in balance, a yoked viewer sees the same cuts, and no taste carries over', async () => {
  const home = footage.freshHome();
  const conditions = [
    { name: 'own', policy: 'adaptive' },
    { name: 'copy', policy: 'yoked', follows: 'own' },
  ];
  const draft = {
    name: 'Yoked',
    mode: 'stream',
    clips: footage.clips,
    model: null,
    conditions,
    minutes: 0.1,
    seed: 1,
    groups: [],
    questions: [],
  };
  const id = await createStudy(draft, locateHome(home));
  const play = await startPlay(
    [footage.folder, '--station', 'a=simulated', '--station', 'b=simulated', '--study', id],
    { home },
  );

  const quitter = await watchBySocket(play.url, { station: 'a' });
  quitter.emit('action', { name: 'end' });
  await eventually(() => expect(quitter.state.last).toMatchObject({ participant: 'P01', completed: false }));
  quitter.emit('ready');
  await eventually(() => expect(quitter.state.last).toBeNull());
  quitter.close();

  const pages = await Promise.all(play.stations.map(({ viewer }) => startViewing(viewer)));
  for (const page of pages) {
    await page.click('#ready');
    await page.click('#agree');
  }
  for (const page of pages) await page.waitForSelector('#ready');

  const done = listSessions(locateHome(home))
    .sessions.filter(({ completed }) => completed)
    .map((session) => sessionLog(home, session.id));
  expect(done.map(({ study }) => study.condition).sort()).toEqual(['copy', 'copy', 'own', 'own']);
  const played = ({ cuts }) =>
    cuts
      .map(({ segment }) => segment)
      .filter(({ streamStartS }) => streamStartS < 6)
      .map(({ clipId, fromFrame, streamStartS }) => [clipId, fromFrame, streamStartS.toFixed(3)]);
  for (const copy of done.filter(({ study }) => study.follows))
    expect(played(copy)).toEqual(played(done.find((log) => log.id === copy.study.follows)));
  for (const { outputs } of done)
    expect(outputs('outlook')[0].topics.map(({ interest }) => interest.mean)).toEqual([0, 0, 0]);
});
