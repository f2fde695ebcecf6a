import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { beforeAll, expect, test } from 'vitest';
import { timeLeft } from '../../src/cli/progress.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { flat, makeVideo, scenery, withDisc } from '../support/videos.js';

const [folder, home] = [scratchFolder(), scratchFolder()];
const video = join(folder, 'walk.mp4');
let fvid;

beforeAll(async () => {
  const view = scenery(1);
  await makeVideo(video, [
    { frames: 60, draw: (frame) => withDisc(view, 0.2 + frame / 100) },
    flat([20, 60, 200], 30),
  ]);
  const { clips } = await foveaJson(['ingest', video, '--detector', 'motion', '--home', home]);
  fvid = join(home, 'footage', `${clips[0].hash}.fvid`);
});

test('a .fvid is printed as JSON, and drawn with its pictures and colour strip', async () => {
  const plot = join(folder, 'sheet.png');
  const { valid, shots, frames } = await foveaJson(['inspect', fvid, '--frames', '--plot', plot]);
  expect(valid).toBe(true);
  expect(shots).toMatchObject([
    { fromFrame: 0, tracks: [{ label: 'moving object' }] },
    { fromFrame: 60, tracks: [] },
  ]);
  expect([frames.length, frames[89].histogram.length, frames[89].luminanceGrid.length]).toEqual([90, 96, 48]);

  const image = await loadImage(plot);
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  for (const y of [60, image.height - 80]) {
    const [red, , blue] = context.getImageData(image.width - 100, y, 1, 1).data;
    expect(Math.abs(red - 20) + Math.abs(blue - 200)).toBeLessThan(16);
  }
});

test('a video is described, with its shots once it is in the library', async () => {
  const facts = await foveaJson(['inspect', video, '--home', home]);
  expect(facts).toMatchObject({
    kind: 'video',
    width: 96,
    height: 54,
    fps: 30,
    footage: { shots: { length: 2 } },
  });
});

test('a damaged .fvid fails in one line', async () => {
  const damaged = join(folder, 'damaged.fvid');
  writeFileSync(damaged, readFileSync(fvid).subarray(0, -5));
  expect(await runFovea(['inspect', damaged])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^fovea: .*damaged.fvid is not a valid .fvid: it is damaged or cut short.*\n$/,
    ),
  });
});

test('time left is told in a fitting unit', () => {
  expect([timeLeft(0, 9), timeLeft(0.5, 20), timeLeft(0.1, 60), timeLeft(0.01, 120)]).toEqual([
    '',
    '(20 s left)',
    '(9 min left)',
    '(3.3 h left)',
  ]);
});
