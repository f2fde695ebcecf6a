import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { expect, onTestFinished, test } from 'vitest';
import { foveaJson, startFovea } from '../support/cli.js';
import { realData, scratchFolder } from '../support/folders.js';
import { eventually, startPlay } from '../support/stage.js';
import { watchWholeLoop } from '../support/whole-loop.js';

test('real footage plays to a real recording of Pupil Core', async () => {
  const home = scratchFolder();
  const folder = scratchFolder();
  for (const topic of ['bear', 'dolphin', 'eagle', 'elephant', 'tiger']) {
    const videos = realData('video', 'animals', topic);
    for (const name of readdirSync(videos).sort().slice(0, 2))
      cpSync(join(videos, name), join(folder, topic, name));
  }
  await foveaJson([
    'ingest',
    folder,
    '--detector',
    'motion',
    '--height',
    '180',
    '--jobs',
    '2',
    '--home',
    home,
  ]);
  const mock = startFovea([
    'mock-pupil',
    realData('pupil-core', 'capture-3.5-binocular'),
    '--port',
    '0',
    '--json',
  ]);
  onTestFinished(() => mock.stop());
  const { port } = await eventually(() => JSON.parse(mock.output.stdout));

  const play = await startPlay(
    [folder, '--source', 'pupil', '--pupil', `127.0.0.1:${port}`, '--shortest', '1', '--longest', '2'],
    { home },
  );
  const log = await watchWholeLoop(play, home);

  const pupils = log.outputs('moment').flatMap(({ eyes }) => eyes.pupil ?? []);
  // The recording's medians are 4.345 and 4.280 mm.
  expect(median(pupils)).toBeCloseTo(4.31, 0);
  expect(new Set(log.cuts.map(({ choice }) => choice.clip.topic)).size).toBe(5);
});
