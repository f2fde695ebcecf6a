import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { fvidPath, mp4Path } from '../../src/library/store.js';
import { readSession } from '../../src/session/reader.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { expectSound, HOSTILE, LAPTOP, press, shows, textOf, expectFrame } from '../support/pages.js';
import { recordSession } from '../support/recorded.js';
import { eventually, ingestedClips, openPage, startPlay } from '../support/stage.js';

const { clips, freshHome } = await ingestedClips({ each: 3 });

test('a session is scrubbed, played and rescored, and still replays when its videos have gone', async () => {
  const home = locateHome(freshHome());
  const id = await recordSession(home, clips, {
    durationS: 50,
    brightnessSequence: true,
    notes: [...Array(60).keys()].map((at) => [
      at + 1,
      { kind: 'note', text: at === 51 ? HOSTILE : `at ${at + 1}` },
    ]),
  });
  const { cuts, inputs, outputs } = readSession(id, home, (session) => ({
    cuts: session.cuts(),
    inputs: [...session.inputs()],
    outputs: [...session.outputs()],
  }));
  const gazes = inputs
    .flatMap(({ samples = [] }) => samples)
    .filter(({ kind, confidence }) => kind === 'gaze' && confidence > 0.6);
  const { url } = await startPlay(['--source', 'simulated'], { home: home.root });
  const page = await openPage(`${url}/dashboard/replay?session=${id}`, LAPTOP);
  const slider = page.locator('[type=range]');
  const seek = (timeS) => slider.fill(String(Number(timeS.toFixed(3))));
  await page.waitForSelector('#stage[data-frame]');

  /** Goes to a frame that the log says was shown, and checks all that should be in step with it. */
  async function visit(nearS, { hasVideo = true } = {}) {
    const hasGaze = (timeS) => gazes.some((gaze) => gaze.timeS <= timeS && gaze.timeS > timeS - 0.1);
    const { timeS, segmentIndex, frame } = inputs.find(
      (input) => input.type === 'shown' && input.timeS >= nearS && hasGaze(input.timeS),
    );
    const { segment, choice } = cuts.find((cut) => cut.segment.index === segmentIndex);
    const atS = Number((timeS + 0.005).toFixed(3));
    await seek(atS);
    await page.waitForSelector(`#stage[data-frame="${segment.hash}/${frame}"]`);
    expect(await textOf(page, '#decisions [aria-current]')).toContain(
      choice.clip.topic + choice.clip.title + choice.reason,
    );
    const { eyes } = outputs.find((output) => output.type === 'moment' && output.eyes.timeS > atS);
    expect(await textOf(page, '.lane')).toContain(`cleaned${eyes.pupil?.toFixed(2) ?? '–'}`);
    const gazeX = await page.locator('#gaze-point').evaluate(({ style }) => parseFloat(style.left) / 100);
    expect(gazeX).toBeCloseTo(gazes.findLast((gaze) => gaze.timeS <= atS).x, 3);
    if (!hasVideo) return;
    const [red, , blue] = await eventually(() => expectFrame(page, frame));
    expect(red > blue ? 'tiger' : 'dolphin').toBe(choice.clip.topic);
  }
  for (const nearS of [64.4, 25.7, 26.5, 45.2, 30]) await visit(nearS);
  await seek(5);
  await shows(page, '.caption', 'flat grey');
  await press(page.locator('#notes'), 'Later');
  await shows(page, '#last-note', '0:50 note: at 50');
  for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
  await shows(page, '#last-note', HOSTILE);

  const before = await page.getAttribute('#stage', 'data-frame');
  await slider.press('Space');
  await eventually(async () => expect(await page.getAttribute('#stage', 'data-frame')).not.toBe(before));
  await page.selectOption('[aria-label=Speed]', '32');
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  expect(await slider.inputValue()).toMatch(/^(69|70)/);
  await page.check('#whole');
  await page.waitForSelector('#movement-strip', { state: 'hidden' });

  await press(page, 'Rescore');
  await shows(page, '#verdict', `as recorded, ${cuts.length} of ${cuts.length} decisions came out the same`);
  await page.selectOption('#policy', 'random');
  await press(page, 'Rescore');
  const differing = (await replaySession(id, { home, policy: 'random' })).verdicts.filter(
    ({ same }) => !same,
  );
  expect(differing.length).toBeGreaterThan(0);
  await shows(
    page,
    '#decisions .differs',
    differing.map(({ replayed }) => replayed.topic + replayed.title).join('\n'),
  );
  await expectSound(page);

  for (const pathOf of [mp4Path, fvidPath]) {
    for (const { hash } of clips) rmSync(pathOf(home.footage, hash));
    await page.reload();
    await shows(page, '.caption', 'not in this home');
    await visit(45.2, { hasVideo: false });
    await eventually(async () =>
      expect((await page.locator('#stage .box').count()) > 0).toBe(pathOf === mp4Path),
    );
  }
  await page.goto(`${url}/dashboard/replay?session=20200101-000000-0000`);
  await shows(page, '#opening', 'There is no session');
});
