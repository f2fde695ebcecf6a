import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  listPreparedVideos,
  readPreparedVideo,
  writePreparedVideo,
} from '../../../../src/analysis/head/prepare/prepared-set.js';
import type { PreparedVideo } from '../../../../src/analysis/head/prepare/prepared-video.js';
import { scratchFolder } from '../../../support/folders.js';

const word = { text: '=één "x"', startS: 0, endS: 0.1 };
const body = { x: 0.5, y: 0.4, width: 0.2, height: 0.3 };
const video: PreparedVideo = {
  ...{
    name: 'talk.mp4',
    wearer: 'p01',
    rendered: false,
    durationS: 5,
    fovDeg: { horizontal: 90, vertical: 60 },
  },
  segments: [{ startS: 0, endS: 5 }],
  missing: ['faces'],
  moments: [
    {
      timeS: 0,
      yawDeg: null,
      pitchDeg: null,
      speaker: 1,
      thumbnail: Uint8Array.of(1, 2, 3),
      people: [{ id: 1, body, face: null, mouthMovement: null, facing: null }],
    },
  ],
  head: { timesS: [0, 0.1], yawDeg: [NaN, 1.25], pitchDeg: [NaN, -2] },
  utterances: [{ ...word, knownAtS: 0.3, speaker: 'wearer', voice: 1, words: [word] }],
  sound: Float32Array.of(0, 1, -1),
};

async function saved() {
  const folder = scratchFolder();
  await writePreparedVideo(join(folder, 'a.fhead'), video, 'recipe');
  return { folder, path: join(folder, 'a.fhead') };
}

test('a video comes back as it was written, and is listed without its body', async () => {
  const { folder, path } = await saved();
  writeFileSync(join(folder, '._a.fhead'), 'left by macOS');
  expect(await readPreparedVideo(path)).toEqual(video);
  const { moments, head, utterances, sound, ...summary } = video;
  expect(await listPreparedVideos(folder)).toEqual([{ ...summary, path, recipe: 'recipe' }]);
});

test('a file that is cut short, or changed in its body, is called damaged', async () => {
  const { path } = await saved();
  const bytes = readFileSync(path);
  const bodyAt = bytes.indexOf('moments');
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 1), fc.boolean(), async (at, isCut) => {
      writeFileSync(
        path,
        isCut || at < bodyAt
          ? bytes.subarray(0, at)
          : bytes.map((byte, index) => byte ^ Number(index === at)),
      );
      await expect(readPreparedVideo(path)).rejects.toThrow(/a\.fhead is damaged/);
    }),
  );
});

test('a newer format, and a folder that is no set, are refused by name', async () => {
  const { folder, path } = await saved();
  writeFileSync(path, encode({ format: 'fovea-head', version: 2 }));
  await expect(listPreparedVideos(folder)).rejects.toThrow(/a\.fhead.*newer Fovea/);
  await expect(listPreparedVideos(scratchFolder())).rejects.toThrow(/holds no prepared video/);
  await expect(listPreparedVideos(join(folder, 'none'))).rejects.toThrow(/There is no folder/);
});
