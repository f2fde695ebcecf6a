import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { readTrainingData } from '../../src/training/data.js';
import { scratchFolder } from '../support/folders.js';

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, lines] of Object.entries<string[]>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), lines.join('\r\n'));
  }
  return folder;
}
const read = (references, options = {}) => readTrainingData(references, locateHome(scratchFolder()), options);
const rows = (count, row) => Array.from({ length: count }, (_, at) => row(at));
const table = (row = (at) => `${at / 10},4,a`, count = 50) => ['t_s,pupil_mm,clip', ...rows(count, row)];

test('DIEM: the root of the left area, blinks by their event, gaze in the video, and clips in order', async () => {
  const events = rows(90, (at) =>
    [at + 1, at < 45 ? 890 : 400, 580, ...(at >= 58 && at <= 63 ? [950, 0] : [900, 1]), 0, 0, 0, -1].join(
      '\t',
    ),
  );
  const folder = folderOf({
    'a_1000x400/event_data/diem2s01.asc_12_a_1000x400.txt': events,
    'b_1000x400/event_data/diem2s1.asc_3_b_1000x400.txt': events,
    'b_1000x400/video/b_1000x400.mp4': [],
  });
  const { viewings, credits, skipped } = await read([folder]);
  expect(viewings.map(({ viewer, clips }) => `${viewer} ${clips[0].clip}`)).toEqual([
    'diem2s1 b_1000x400',
    'diem2s1 a_1000x400',
  ]);
  expect([...viewings[0].pupil.slice(19, 23)]).toEqual([30, NaN, NaN, 30]);
  expect([...viewings[0].fixations.values()][0]).toMatchObject({
    x: expect.closeTo(0.75),
    y: expect.closeTo(0.75),
    startS: 0,
  });
  expect([credits.map(({ licence }) => licence), skipped]).toEqual([['CC BY-NC-SA 3.0'], []]);
});

test('Actions in the Eye: microseconds, blinks by letter, and video that fills the width', async () => {
  const samples = rows(
    1000,
    (at) => `${2000 * at}  20.5 330  ${at < 400 ? 320 : 900} 672 ${at > 700 && at <= 800 ? 'B' : 'F'}`,
  );
  const folder = folderOf({
    'gaze_hollywood2/geometry.txt': ['0.6 0.475 0.295', '1280 1024'],
    'gaze_hollywood2/resolution.txt': ['other.avi 100 100 25', 'actioncliptest00001.avi 640 320 25'],
    'gaze_hollywood2/samples/007_actioncliptest00001.avi.txt': samples,
  });
  const {
    viewings: [viewing],
    credits,
  } = await read([folder]);
  expect([...viewing.pupil.slice(14, 18)]).toEqual([20.5, NaN, NaN, 20.5]);
  expect([...viewing.fixations.values()][0]).toMatchObject({
    x: expect.closeTo(0.25),
    y: expect.closeTo(0.75),
  });
  expect([viewing.viewer, credits[0].licence]).toEqual(['actions-007', expect.stringMatching(/academic/)]);
});

test('a folder gives its tables once each, its licence, and a reason for what it skips', async () => {
  const folder = folderOf({
    'LICENSE.txt': ['', 'MIT License', '', 'Copyright (c) 2020 A Lab'],
    'P1/gaze.csv': table(),
    'P2/gaze.csv': table(),
    'ratings.csv': ['viewer,rating', 'P1,4'],
  });
  symlinkSync(folder, join(folder, 'P2', 'loop'));
  const { viewings, credits, skipped } = await read([folder, join(folder, 'P1', 'gaze.csv')]);
  expect([viewings.length, new Set(viewings.map(({ viewer }) => viewer)).size]).toEqual([2, 2]);
  expect(credits).toMatchObject([{ licence: 'MIT License', credit: 'Copyright (c) 2020 A Lab' }]);
  expect(skipped).toEqual([{ source: join(folder, 'ratings.csv'), reason: expect.stringMatching(/no t_s/) }]);
  await expect(read([join(folder, 'ratings.csv')])).rejects.toThrow(/no t_s/);
  await expect(read([join(folder, 'absent')])).rejects.toThrow(/no file or folder/);
  await expect(read([scratchFolder()])).rejects.toThrow(/no pupil data/);
});

test('a pattern joins the files of one viewer', async () => {
  const folder = folderOf({ 'who1_a.csv': table(), 'who1_b.csv': table(), 'who2_a.csv': table() });
  const { viewings } = await read([folder], { viewerPattern: /(who\d)_/ });
  expect(viewings.map(({ viewer }) => viewer)).toEqual(['who1', 'who1', 'who2']);
});

test.each([
  ['short clips that run on are one viewing', (at) => `${at / 10},4,${at < 100 ? 'a' : 'b'}`, [0]],
  ['a long clip is a trial of its own', (at) => `${at / 10},4,${at < 500 ? 'a' : 'b'}`, [0, 500]],
  ['so is a clip after a pause', (at) => (at < 100 ? `${at / 10},4,a` : `${at / 10 + 2},4,b`), [0, 120]],
  ['a long silence takes no memory', (at) => `${at / 10 + (at < 100 ? 0 : 3000)},4,a`, [0, 30100]],
])('%s', async (_, row, firstSteps) => {
  const { viewings } = await read([folderOf({ 'gaze.csv': table(row, 600) })]);
  expect(viewings.map(({ firstStep }) => firstStep)).toEqual(firstSteps);
  expect(viewings.reduce((steps, { pupil }) => steps + pupil.length, 0)).toBe(600);
});

test('luminance that is written once a second holds in between', async () => {
  const lines = [
    't_s,pupil_mm,luminance',
    ...rows(25, (at) => `${at / 10},4,${at % 10 === 0 ? 0.25 + at / 40 : ''}`),
  ];
  const { viewings } = await read([folderOf({ 'gaze.csv': lines })]);
  expect([...viewings[0].light]).toEqual(rows(25, (at) => 0.25 + Math.floor(at / 10) / 4));
});
