import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { predictVideo } from '../../src/analysis/head/forecast/predict-video.js';
import { probeVideo } from '../../src/media/probe.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { flat, makeVideo, tone } from '../support/videos.js';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const predict = (video, ...rest) => ['head', 'predict', video, '--fov', '40', '--home', folder, ...rest];
const rowsOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));

const blotches = (x, y) =>
  Array(3).fill(
    128 + 100 * Math.sign(Math.sin(61 * x + 3 * Math.sin(47 * y)) + Math.sin(83 * y + 3 * Math.sin(37 * x))),
  );
const turningRight = { frames: 30, draw: (frame) => (x, y) => blotches(x + frame / 160, y) };
const size = { width: 320, height: 180 };

test('a turn to the right is forecast to go on, until the picture goes blank', async () => {
  const video = await makeVideo(at('turn.mp4'), [turningRight, flat([90, 90, 90], 15)], {
    ...size,
    sound: tone(0.2, 1.5),
  });
  const result = await foveaJson(
    predict(video, '--model', 'motion', '--out', at('turn.csv'), '--out', at('drawn.mp4')),
  );
  expect(result).toMatchObject({ moments: 15, basis: { fusion: 0, motion: 10, none: 5 }, model: null });
  // The drawn picture slides evenly, as a wall would.
  expect(result.warnings).toEqual([
    expect.stringMatching(/flat wall/),
    expect.stringMatching(/5 of 15 moments have no forecast.*texture/),
  ]);

  const [header, ...rows] = rowsOf(at('turn.csv'));
  expect(header.join()).toBe('t_s,horizon_s,yaw_deg,pitch_deg,yaw_change_deg,pitch_change_deg,speaker,basis');
  expect(Number(rows.find(([timeS, horizonS]) => timeS === '0.9' && horizonS === '0.1')[4])).toBeGreaterThan(
    0.1,
  );
  expect(rows.at(-1)).toEqual(['1.4', '1', '', '', '', '', '', 'none']);
  const drawn = await probeVideo(at('drawn.mp4'));
  expect(drawn).toMatchObject({ width: 640, height: 360, durationS: expect.closeTo(1.6, 0) });
  expect(drawn.sound.loudnessLufs).not.toBeNull();
});

test('a blank, silent video gets no angles, and a list of what it lacks', async () => {
  const video = await makeVideo(at('blank.mp4'), [flat([90, 90, 90], 15)], size);
  const senses = { sight: async () => ({ search: async () => [] }) } as never;
  const { missing, moments, card } = await predictVideo(video, { fovDeg: 40, modelsFolder: folder, senses });
  expect(missing).toEqual(['sound', 'people', 'faces', 'texture']);
  expect(moments.map(({ forecast }) => forecast)).toEqual(Array(5).fill(null));
  expect(card).toBeNull();
});

test('it does not write over its input, or a kind of file that it cannot make', async () => {
  const video = await makeVideo(at('input.mp4'), [flat([90, 90, 90], 3)]);
  expect(await runFovea(predict(video, '--out', video))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is the input/),
  });
  expect(await runFovea(predict(video, '--out', at('a.avi')))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/\.csv or \.mp4/),
  });
});

test('evaluate takes a folder of head traces', async () => {
  const traces = scratchFolder();
  for (const pace of [1, 2]) {
    const rows = Array.from(
      { length: 90 },
      (_, row) => `${row / 30},${10 * Math.sin((pace * row) / 30)},${Math.cos(row / 9)}`,
    );
    writeFileSync(join(traces, `wearer-${pace}.csv`), ['t_s,yaw_deg,pitch_deg', ...rows].join('\n'));
  }
  const { errors, wearers } = await foveaJson(['head', 'evaluate', traces]);
  expect(wearers).toHaveLength(2);
  expect(Object.keys(errors)).toEqual(['head motion', 'no movement', 'constant velocity']);
});
