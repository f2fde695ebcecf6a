import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test, vi } from 'vitest';
import { pupilAnswers } from '../../src/pupil/bridge.js';
import { foveaJson, runFovea, startFovea } from '../support/cli.js';
import { scanpathDeg, timesS, within } from '../support/eyes.js';
import { folderWith } from '../support/pupil.js';

const times = [...timesS(106, 200, 100).toSpliced(300, 0, 0), ...timesS(35, 200, 34)];
const row = (timeS) =>
  within(timeS, 105, 105.2) ? `${timeS},,,` : `${timeS},${scanpathDeg(timeS - 100).toFixed(3)},-2,4.25`;
const folder = folderWith({ 'eyes.csv': `t_s,yaw_deg,pitch_deg,pupil_mm\n${times.map(row).join('\n')}\n` });
const [table, home] = [join(folder, 'eyes.csv'), ['--home', join(folder, 'home')]];
const cellsOf = (name) =>
  readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));

test("events writes a row per input sample, in the input's own time, and the fixations", async () => {
  const result = await foveaJson([
    'events',
    table,
    '--out',
    join(folder, 'labels.csv'),
    '--fixations',
    join(folder, 'fixations.csv'),
    ...home,
  ]);
  const [header, ...rows] = cellsOf('labels.csv');
  expect(header).toEqual(['t_s', 'yaw_deg', 'pitch_deg', 'confidence', 'label']);
  expect(rows.map(([timeS]) => Number(timeS))).toEqual(times.map((timeS) => expect.closeTo(timeS, 6)));
  const at = (timeS) => rows.find((cells) => Math.abs(cells[0] - timeS) < 0.001);
  expect([100.5, 101.025, 0, 103, 105.1, 34.5].map((timeS) => at(timeS)[4])).toEqual([
    'fixation',
    'saccade',
    'lost',
    'pursuit',
    'blink',
    'fixation',
  ]);
  expect(at(103).slice(1, 3)).toEqual(['16', '-2']);
  expect(result).toMatchObject({
    samples: times.length,
    warnings: [/lone/, /clock jumps/].map((text) => expect.stringMatching(text)),
  });
  expect(cellsOf('fixations.csv').at(-1)).toEqual(['34.005', '0', '-2', '0.995']);
});

test('events never writes over its input, and needs somewhere to write', async () => {
  expect(await runFovea(['events', table, '--out', table, ...home])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is the input'),
  });
  expect(await runFovea(['events', table, ...home])).toMatchObject({ code: 2 });
});

test('inspect sums up a recording, and draws its pupil and its pursuit', async () => {
  const plot = join(folder, 'eyes.png');
  expect(await foveaJson(['inspect', table, '--plot', plot, ...home])).toMatchObject({
    kind: 'gaze',
    durationS: expect.closeTo(7, 0),
    medianPupilMm: 4.25,
    blinks: 1,
  });
  const context = createCanvas(1600, 1000).getContext('2d');
  context.drawImage(await loadImage(plot), 0, 0);
  const colourAt = (x, y) => [...context.getImageData(x, y, 1, 1).data.subarray(0, 3)];
  expect(colourAt(720, 756)).toEqual([0, 158, 115]);
  expect(colourAt(200, 756)).toEqual([255, 255, 255]);
  expect(Math.max(...colourAt(720, 244))).toBeLessThan(120);
});

test('mock-pupil serves a table until it is stopped', async () => {
  const mock = startFovea([
    'mock-pupil',
    table,
    '--port',
    '0',
    '--surface-gaze',
    '0.3,0.6',
    '--json',
    ...home,
  ]);
  const { port } = await vi.waitFor(() => JSON.parse(mock.output.stdout), { timeout: 60_000 });
  expect(await pupilAnswers('127.0.0.1', port, 30_000)).toBe(true);
  expect(await mock.stop()).toMatchObject({ code: 0 });
});
