import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { madeViewing, writeGazeTable } from '../support/pupil-viewings.js';

test('a model trained on a folder is chosen by its name', async () => {
  const [data, home] = [scratchFolder(), scratchFolder()];
  const [table] = [1, 2].map((seed) => writeGazeTable(join(data, `${seed}.csv`), [madeViewing(seed)]));
  const trained = await foveaJson([
    'train',
    data,
    '--out',
    'lab',
    '--max-epochs',
    '1',
    '--seed',
    '5',
    '--licence',
    'CC0',
    '--home',
    home,
  ]);
  expect(trained).toMatchObject({
    model: join(home, 'models', 'lab.onnx'),
    card: { seed: 5, licence: 'CC0', viewers: 2, inputs: ['fixations', 'light'] },
  });
  expect(JSON.parse(readFileSync(trained.cardFile, 'utf8'))).toEqual(trained.card);

  const out = join(home, 'forecast.csv');
  const own = await foveaJson(['forecast', table, '--out', out, '--model', 'lab', '--home', home]);
  expect(own).toMatchObject({ forecasts: 114, unit: 'mm' });
  expect(own.model).not.toBe((await foveaJson(['forecast', table, '--out', out, '--home', home])).model);
});

test('a failure names its cause and writes nothing', async () => {
  const home = scratchFolder();
  const table = writeGazeTable(join(home, 'one.csv'), [madeViewing(1, { steps: 1200 })]);
  expect(await runFovea(['train', table, '--home', home])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/one viewer/),
  });
  expect(existsSync(join(home, 'models'))).toBe(false);
  expect((await runFovea(['forecast', table, '--home', home])).code).toBe(2);
});
