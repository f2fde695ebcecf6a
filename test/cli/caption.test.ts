import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadImage } from '@napi-rs/canvas';
import { expect, it } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { canvasOfRgb } from '../../src/media/rgb-canvas.js';
import { addTinyModels } from '../support/captions.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { paint, scenery } from '../support/videos.js';

const cwd = scratchFolder();
const options = { cwd, env: { FOVEA_HOME: addTinyModels(locateHome(scratchFolder())).root } };
const files = {
  'a.png': canvasOfRgb(paint(scenery(1))).encodeSync('png'),
  'b.jpg': canvasOfRgb(paint(scenery(2))).encodeSync('jpeg'),
  'gaze.csv': 't_s,x,y\n0,0.2,0.5\n0.1,0.22,0.5',
  'pool.txt': 'a tiger in the snow\n=a dolphin\na bear',
  'formula.txt': '=a dolphin',
  'empty.txt': '\n',
  'cases.csv':
    'picture,gaze,candidates,reference\na.png,gaze.csv,pool.txt,tiger\nb.jpg,gaze.csv,formula.txt,dolphin',
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
const RANK = ['caption', 'a.png', '--gaze', 'gaze.csv', '--candidates', 'pool.txt'];

it('ranks candidates as JSON with a plot, and as text one a line', async () => {
  const { captions } = await foveaJson([...RANK, '--plot', 'plot.png'], options);
  expect(captions.map(({ text }) => text).sort()).toEqual(files['pool.txt'].split('\n').sort());
  expect(captions.find(({ text }) => text === 'a bear')).toMatchObject({
    score: expect.any(Number),
    words: [{ word: 'a' }, { word: 'bear' }],
  });
  expect((await loadImage(join(cwd, 'plot.png'))).height).toBeGreaterThan(500);
  const lines = (await runFovea(RANK, options)).stdout.trimEnd().split('\n');
  expect(lines.map((line) => [parseFloat(line), line.slice(18)])).toEqual(
    captions.map(({ score, text, demoted }) => [
      expect.closeTo(score, 1.9),
      text + (demoted ? `  [demoted: ${demoted}]` : ''),
    ]),
  );
});

it('evaluates a table of cases', async () => {
  const { count, measures } = await foveaJson(
    ['caption', 'evaluate', 'cases.csv', '--out', 'out.csv'],
    options,
  );
  expect(count).toBe(2);
  expect(Object.keys(measures)).toEqual([
    'recallAt1',
    'recallAt5',
    'recallAt10',
    'mAP',
    'mAPAt5',
    'similarity',
  ]);
  expect(measures.recallAt5.random).toEqual({ mean: 1, low: 1, high: 1 });
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toContain(`b.jpg,dolphin,"'=a dolphin",1`);
});

it.each([
  [['caption', 'a.png'], 2, 'with --gaze'],
  [['caption', 'lsat'], 1, 'no file or session lsat'],
  [['caption', 'last', '--plot', 'x.png'], 2, '--plot is not for a session'],
  [[...RANK, '--candidates', 'empty.txt'], 1, 'empty.txt holds no caption'],
  [[...RANK, '--model', 'absent'], 1, 'There is no vision-language model "absent"'],
  [[...RANK, '--plot', 'a.png'], 1, 'a.png is the input'],
])('explains what is wrong with %j', async (args, code, cause) => {
  expect(await runFovea(args, options)).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
});
