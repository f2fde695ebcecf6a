import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMot, trackMotFile } from '../../src/vision/mot.js';
import { foveaJson } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';

const ROWS = Array.from({ length: 12 }, (_, index) => `${index + 1},-1,10.5,20,40,100,0.9,-1,-1,-1`).join(
  '\n',
);

function saved(text) {
  const path = join(scratchFolder(), 'det.txt');
  writeFileSync(path, text);
  return path;
}

test('fovea track writes MOT text, at the rate in seqinfo.ini', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'det'));
  writeFileSync(join(folder, 'det', 'det.txt'), ROWS);
  writeFileSync(join(folder, 'seqinfo.ini'), '[Sequence]\r\nframeRate=10\r\n');
  const out = join(folder, 'tracks.txt');
  expect(await foveaJson(['track', join(folder, 'det', 'det.txt'), '--out', out])).toMatchObject({
    tracks: 1,
    boxes: 12,
    fps: 10,
  });
  expect(readFileSync(out, 'utf8').split('\n')[11]).toBe('12,1,10.5,20,40,100,1,-1,-1,-1');
});

test.each([
  ['a title, a header and empty rows', `Camera 2\nframe,id,x,y,w,h,score\n\n${ROWS}\n\n`],
  ['semicolons and decimal commas', ROWS.replaceAll(',', ';').replaceAll('.', ',')],
  ['spaces and CRLF', ROWS.replaceAll(',', ' ').replaceAll('\n', '\r\n')],
])('reads %s', async (_, text) => {
  expect(await readMot(saved(text))).toEqual(await readMot(saved(ROWS)));
});

test.each([
  ['words', 'hello', /is not MOT text/],
  ['a damaged first row', `1,-1,ten,20,40,100\n${ROWS}`, /line 1: .*"ten"/],
  ['a short row', `${ROWS}\n13,-1,10,20`, /line 13: the width is missing/],
  ['a time in place of a frame', `0.04,-1,10,20,40,100`, /not a whole number/],
  ['a crowd', '1,-1,10,20,40,100\n'.repeat(1001), /over 1000 boxes/],
])('refuses %s, and writes nothing', async (_, text, message) => {
  const path = saved(text);
  await expect(trackMotFile(path, `${path}.out`)).rejects.toThrow(message);
  expect(existsSync(`${path}.out`)).toBe(false);
});

test('a detector that found nothing gives no tracks', async () => {
  const path = saved('');
  expect(await trackMotFile(path, `${path}.out`)).toMatchObject({ tracks: 0 });
});

test('does not write over its input', async () => {
  const path = saved(ROWS);
  await expect(trackMotFile(path, path)).rejects.toThrow(/is the input/);
});
