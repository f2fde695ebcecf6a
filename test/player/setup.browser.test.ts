import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { SCENE_ANGLES } from '../../src/gaze/sample.js';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { sessionLog } from '../support/sessions.js';
import { eventually, ingestedClips, openPage, playsOn, startPlay, startViewing } from '../support/stage.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ each: 1 })));

const says = (page, selector, pattern) =>
  eventually(async () => expect(await page.innerText(selector)).toMatch(pattern));

/** The mock's own pupil wanders, and now and then does so in step with the greys. */
const STEADY_EYES = {
  info: { source: 'recording', pupilUnit: 'mm', gazeSpace: 'scene', ...SCENE_ANGLES },
  async *batches() {
    yield Array.from({ length: 600 }, (_, frame) => frame / 60).flatMap((timeS) => [
      { kind: 'pupil', timeS, eye: 0, diameter: 4, confidence: 1 },
      { kind: 'gaze', timeS, x: 0.5, y: 0.5, confidence: 1 },
    ]);
  },
};

test('the whole set-up runs by keyboard, and the next viewer is flagged until they calibrate', async () => {
  let aim = { x: 0.5, y: 0.5 };
  const mock = await startMockPupil({ port: 0, recording: STEADY_EYES, surfaceGaze: () => aim });
  onTestFinished(() => mock.close());
  const home = footage.freshHome();
  const args = [
    footage.folder,
    '--source',
    'pupil',
    '--pupil',
    `127.0.0.1:${mock.port}`,
    '--participant',
    'P01',
    '--record-capture',
  ];
  const play = await startPlay(args, { home });
  const page = await openPage(play.url);
  // These eyes follow the dot, a fiftieth of the picture's width to its right.
  await page.exposeFunction('lookAt', (x, y) => (aim = { x: x + 0.02, y }));
  await page.evaluate(() => {
    const target = document.getElementById('target');
    new MutationObserver(() =>
      window.lookAt(parseFloat(target.style.left) / 100 || 0.5, parseFloat(target.style.top) / 100 || 0.5),
    ).observe(target, { attributes: true });
  });
  const { keyboard } = page;
  await page.waitForSelector('#agree:focus');
  await keyboard.press('Tab');
  await keyboard.press('Enter');

  await says(page, '#setup-title', /The screen/);
  await keyboard.type('50');
  await keyboard.press('Tab');
  await keyboard.type('50');
  await keyboard.press('Enter');
  await says(page, '#setup-title', /Calibration/);
  mock.failCalibrations('Not sufficient pupil data');
  await keyboard.press('Enter');
  await says(page, '#setup-result', /Not sufficient pupil data.*try again/);
  mock.failCalibrations(null);
  await keyboard.press('Enter');
  await says(page, '#setup-title', /Accuracy/);
  await keyboard.press('Enter');
  await says(page, '#setup-title', /Light response/);
  await keyboard.press('Enter');
  // The stand-in's pupil is blind to the screen, and the check must notice.
  await says(page, '#setup-result', /did not follow the light\. Dim the room/);
  await keyboard.press('s');
  await says(
    page,
    '#setup-summary',
    /50 cm wide[^]*right eye[^]*surface "screen"[^]*calibrated[^]*off by 1\.[01]°/,
  );
  await keyboard.press('Enter');
  await playsOn(page);

  await keyboard.press('e');
  await keyboard.press('e');
  await says(page, '#end-screen', /code P01[^]*did not follow the light/);
  const first = sessionLog(home);
  expect(first.flags).toEqual(['brightness check failed']);
  expect(first.inputs('flat').map(({ luminance }) => luminance)).toEqual(
    BRIGHTNESS_SEQUENCE.map(({ luminance }) => luminance),
  );
  expect(first.inputs('stream').at(-1).info.widthDeg).toBeCloseTo(53.1, 1);
  expect(existsSync(join(home, 'profiles', 'participant-p01.json'))).toBe(true);
  await eventually(() =>
    expect(mock.notifications.map(({ subject }) => subject)).toEqual(
      expect.arrayContaining(['recording.should_start', 'recording.should_stop']),
    ),
  );

  await keyboard.press('Enter');
  await page.waitForSelector('#agree:focus');
  await keyboard.press('Enter');
  await playsOn(page);
  await keyboard.press('u');
  await says(page, '#setup-title', /Connection|Eye cameras/);
  await keyboard.press('q');
  await eventually(() => expect(play.output.stderr).toMatch(/This viewer has not calibrated/));
  expect(sessionLog(home)).toMatchObject({
    participant: null,
    flags: expect.arrayContaining(['not calibrated for this viewer']),
  });
});

test('without a tracker the stream plays on, and the dashboard can skip each step', async () => {
  const gone = await startMockPupil({ port: 0 });
  await gone.close();
  const home = footage.freshHome();
  const play = await startPlay([footage.folder, '--source', 'pupil', '--pupil', `127.0.0.1:${gone.port}`], {
    home,
  });
  const viewer = await startViewing(play.url);
  const dashboard = await openPage(play.dashboard);
  await says(dashboard, '#alarms', /does not answer at .* Start it/);
  expect(play.output.stderr.match(/does not answer/g)).toHaveLength(1);

  await dashboard.click('#setup-begin');
  for (const step of [1, 2, 3, 4, 5, 6, 7]) {
    await says(viewer, '#setup-title', new RegExp(`^${step} of 7`));
    if (step === 2) await says(viewer, '#setup-result', /No tracker is sending.*Start it/);
    await dashboard.click('#setup-skip');
  }
  await says(dashboard, '#checks', /Calibration was skipped/);
  await dashboard.click('#setup-next');
  await playsOn(viewer);
});
