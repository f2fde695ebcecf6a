import { expect, test } from 'vitest';
import { startMockPupil } from '../../src/pupil/mock.js';
import { scratchFolder } from '../support/folders.js';
import { sessionLog } from '../support/sessions.js';
import { eventually, playsOn, startPlay, startViewing } from '../support/stage.js';

test('with nothing at all, the demo plays to a simulated viewer until the pointer takes over', async () => {
  const gone = await startMockPupil({ port: 0 });
  await gone.close();
  const home = scratchFolder();
  const play = await startPlay(['--pupil', `127.0.0.1:${gone.port}`], { home });
  const page = await startViewing(play.url);
  expect(await page.textContent('#source-label')).toMatch(/^Simulated viewer.*move the pointer/);
  await playsOn(page, 2);

  await page.mouse.move(200, 150);
  await page.mouse.move(600, 250, { steps: 20 });
  await eventually(async () => expect(await page.textContent('#source-label')).toMatch(/^Pointer as gaze/));
  await page.mouse.move(400, 200, { steps: 5 });

  await playsOn(page, 5);
  const log = sessionLog(home);
  expect(log.sources).toEqual(['simulated', 'pointer']);
  expect(
    log.outputs('moment').some(({ eyes }) => Math.abs(eyes.gaze?.x - 0.5) < 0.001 && eyes.pupil === null),
  ).toBe(true);
  expect(log.outputs('moment').at(-1).eyes.gaze).toBeNull();
  expect(log.outputs('evidence').findLast(({ span }) => span === 'second').interest).toBeNull();
});
