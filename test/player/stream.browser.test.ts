import { readdirSync } from 'node:fs';
import { quantile } from 'simple-statistics';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { screenLayout, TAG_CELLS, tagCells } from '../../src/gaze/tags.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { tapAudio } from '../support/audio-tap.js';
import { foveaJson } from '../support/cli.js';
import { SQUARE_HOME } from '../support/clips.js';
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
import { watchWholeLoop } from '../support/whole-loop.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ seconds: 3 })));

async function playWithTracker(mockOptions, args = []) {
  const mock = await startMockPupil({ port: 0, ...mockOptions });
  onTestFinished(() => mock.close());
  const home = footage.freshHome();
  const play = await startPlay([footage.folder, '--pupil', `127.0.0.1:${mock.port}`, ...args], { home });
  return { mock, home, play };
}

test('plays the opening and 20 ranked cuts from a tracker with no stall, and replays the same', async () => {
  const { mock, home, play } = await playWithTracker({}, [
    '--source',
    'pupil',
    '--shortest',
    '1',
    '--longest',
    '1.5',
  ]);
  const log = await watchWholeLoop(play, home);

  const opening = log.cuts.filter(({ phase }) => phase === 'opening').map(({ choice }) => choice.clip.topic);
  expect(opening.sort()).toEqual(['dolphin', 'dolphin', 'tiger', 'tiger']);
  expect(mock.annotations.slice(0, 20).map(({ clip_id }) => clip_id)).toEqual(
    log.cuts.slice(0, 20).map(({ segment }) => segment.clipId),
  );
  expect(log.flags).toEqual(['not calibrated for this viewer']);
});

test('finds the dwell where surface gaze is aimed, in a window of another shape', async () => {
  let aim = SQUARE_HOME;
  const { home, play } = await playWithTracker({ surfaceGaze: () => aim }, ['--source', 'pupil']);
  const viewer = await startViewing(play.url, { viewport: { width: 700, height: 700 } });
  const dashboard = await openPage(play.dashboard);
  await eventually(async () => expect(await dashboard.textContent('#looking')).toContain('on moving object'));
  expect(await dashboard.locator('#gaze').evaluate(({ style }) => parseFloat(style.left))).toBeCloseTo(
    100 * SQUARE_HOME.x,
    0,
  );

  const dwellShare = async () => {
    await playsOn(viewer, 6);
    const seconds = sessionLog(home)
      .outputs('evidence')
      .filter(({ span }) => span === 'second')
      .slice(-4);
    const sum = (pick) => seconds.reduce((total, second) => total + pick(second), 0);
    return sum(({ dwellS }) => dwellS['moving object'] ?? 0) / sum(({ fromS, toS }) => toS - fromS);
  };
  expect(await dwellShare()).toBeGreaterThan(0.6);
  // The same place mirrored top to bottom, where gaze would land if Pupil's origin were forgotten.
  aim = { x: SQUARE_HOME.x, y: 0.85 };
  expect(await dwellShare()).toBe(0);

  const { tags } = screenLayout(700, 700);
  const drawn = await viewer.evaluate(
    ([tags, cells]) => {
      const context = document.querySelector('canvas').getContext('2d');
      const steps = Array.from({ length: cells }, (_, cell) => (cell + 0.5) / cells);
      return tags.map(({ x, y, width }) =>
        steps.map((down) =>
          steps.map(
            (across) => context.getImageData(x + across * width, y + down * width, 1, 1).data[0] === 255,
          ),
        ),
      );
    },
    [tags, TAG_CELLS],
  );
  expect(drawn).toEqual(tags.map(({ id }) => tagCells(id)));
});

test('stores nothing before consent, or for a viewer who declines it', async () => {
  const { home, play } = await playWithTracker({}, ['--participant', 'P01']);
  const page = await openPage(play.url);
  await eventually(async () => expect(await page.textContent('#disclosure')).toMatch(/pupil size.*stores/));
  await page.click('#unrecorded');
  await playsOn(page, 2);
  await play.stop();
  expect((await foveaJson(['sessions', '--home', home])).sessions).toEqual([]);
  expect(readdirSync(home)).not.toContain('profiles');
});

test('pauses and sets the volume, and a pause is no evidence', async () => {
  const home = footage.freshHome();
  const play = await startPlay([footage.folder, '--source', 'simulated'], { home });
  const page = await startViewing(play.url);
  expect(await page.textContent('#source-label')).toMatch(/^Simulated viewer/);
  await page.fill('#volume', '0.25');
  expect(await page.evaluate(() => document.querySelector('video').volume)).toBe(0.25);

  await page.keyboard.press('Space');
  await eventually(() =>
    expect(sessionLog(home).notes).toContainEqual(expect.objectContaining({ name: 'pause' })),
  );
  const pausedAtS = await streamTime(page);
  await eventually(() => {
    const moments = sessionLog(home).outputs('moment');
    expect(moments.slice(-15).map(({ shown }) => shown)).toEqual(Array(15).fill(null));
  });
  expect(await streamTime(page)).toBe(pausedAtS);
  await page.keyboard.press('Space');
  await playsOn(page);
});

test('the clicks that cuts make do not reach the speakers', async () => {
  const play = await startPlay(
    [footage.folder, '--source', 'pointer', '--shortest', '1', '--longest', '1.3'],
    { home: footage.freshHome() },
  );
  const page = await startViewing(play.url, { before: tapAudio, bypassCSP: true });
  await playsOn(page, 12);
  const clicks = (await page.evaluate(() => window.heard)).filter(({ type }) => type === 'click');
  expect(clicks.length).toBeGreaterThan(3);
  expect(
    quantile(
      clicks.map(({ before, after }) => after / before),
      0.25,
    ),
  ).toBeLessThan(0.1);
});

test.each([
  ['no Media Source', () => delete window.MediaSource],
  ['no H.264', () => (MediaSource.isTypeSupported = () => false)],
])('a browser with %s gets a message', async (_lack, cripple) => {
  const play = await startPlay([footage.folder, '--source', 'pointer'], { home: footage.freshHome() });
  const page = await openPage(play.url, { before: (page) => page.addInitScript(cripple) });
  expect(await page.getByRole('alert').innerText()).toMatch(/cannot play Fovea[^]*Chrome/);
});
