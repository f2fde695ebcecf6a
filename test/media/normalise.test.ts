import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { Library } from '../../src/library/library.js';
import { writeVideo } from '../../src/media/encode.js';
import { probeVideo } from '../../src/media/probe.js';
import { Source } from '../../src/media/source.js';
import { readStills } from '../../src/media/stills.js';
import { scratchFolder } from '../support/folders.js';
import { flat, makeVideo, scenery, tone, withDisc } from '../support/videos.js';

const [videos, home] = [scratchFolder(), locateHome(scratchFolder())];
const library = new Library(home);
const path = (name) => join(videos, `${name}.mp4`);
let clips;
const clipOf = (name) => clips.find(({ title }) => title === name);
const footageOf = (name) => library.footage(clipOf(name).hash);
const mediaOf = (name) => library.mediaPath(clipOf(name).hash);

// Display matrices as (a, b, c, d), and where each must put the stored top left (R) and top right (G) corners.
const ORIENTATIONS = [
  ['upright', [1, 0, 0, 1], 'RG..'],
  ['mirrored', [-1, 0, 0, 1], 'GR..'],
  ['flipped', [1, 0, 0, -1], '..RG'],
  ['half-turn', [-1, 0, 0, -1], '..GR'],
  ['clockwise', [0, 1, -1, 0], '.R.G'],
  ['anticlockwise', [0, -1, 1, 0], 'G.R.'],
  ['transposed', [0, 1, 1, 0], 'R.G.'],
  ['transverse', [0, -1, -1, 0], '.G.R'],
];

beforeAll(async () => {
  const corners = (x, y) => (y > 0.28 ? [90, 90, 90] : x < 0.5 ? [200, 30, 30] : [30, 200, 30]);
  const stored = readFileSync(await makeVideo(path('upright'), [{ frames: 30, draw: () => corners }]));
  for (const [name, matrix] of ORIENTATIONS) {
    const matrixAt = stored.indexOf('tkhd') + 44;
    [0, 1, 3, 4].forEach((cell, at) => stored.writeInt32BE(matrix[at] * 65536, matrixAt + 4 * cell));
    writeFileSync(path(name), stored);
  }
  await makeVideo(path('loud'), [{ frames: 60, seed: 1 }], { sound: tone(0.9, 2) });
  await makeVideo(path('quiet'), [{ frames: 60, seed: 2 }], { sound: tone(0.01, 2) });
  await makeVideo(path('large'), [flat([200, 60, 120], 30)], { width: 400, height: 300 });
  const view = scenery(4);
  const walk = { frames: 60, draw: (frame) => withDisc(view, 0.2 + frame / 100, 0.5) };
  await makeVideo(path('square'), [walk], { width: 90, height: 90 });
  await makeVideo(path('edited'), [flat([0, 0, 0], 5), { frames: 40, seed: 1 }, { frames: 55, seed: 2 }], {
    fps: 25,
    sound: tone(0.1, 4).fill(0, 0, 2 * 48_000),
  });
  await makeVideo(
    path('fast'),
    [
      { frames: 90, seed: 1 },
      { frames: 60, seed: 3 },
    ],
    { fps: 60 },
  );
  ({ clips } = await ingest([videos], { home, detector: 'motion', height: 180 }));
});

test.each(ORIENTATIONS)('a video stored %s is shown as its matrix asks', async (name, [a], expected) => {
  const { width, height } = footageOf(name).header.media;
  expect([width, height]).toEqual(a === 0 ? [54, 96] : [96, 54]);
  const rgb = readStills(mediaOf(name), [10], 30, { width: 8, height: 8 }).get(10);
  const corners = [9, 14, 49, 54].map((pixel) =>
    rgb[3 * pixel] > 150 ? 'R' : rgb[3 * pixel + 1] > 150 ? 'G' : '.',
  );
  expect(corners.join('')).toBe(expected);
  expect((await probeVideo(mediaOf(name))).turnedOrMirrored).toBe(false);
});

test('a large picture is shrunk in proportion, and keeps its colour', () => {
  expect(footageOf('large').header.media).toMatchObject({ width: 240, height: 180 });
  const rgb = readStills(mediaOf('large'), [0], 30, { width: 8, height: 8 }).get(0);
  [200, 60, 120].forEach((level, channel) => expect(Math.abs(rgb[channel] - level)).toBeLessThanOrEqual(3));
  // Linear luminance 0.169, over three quarters of the screen.
  expect(footageOf('large').frame(0).luminance).toBeCloseTo(0.75 * 0.169, 2);
});

test('boxes are placed on the screen, bars included', () => {
  const [subject] = footageOf('square').frame(50).objects;
  expect(Math.abs(subject.x - (0.5 + 0.2 * (9 / 16)))).toBeLessThan(0.04);
  expect(Math.abs(subject.y - 0.5)).toBeLessThan(0.04);
});

test('loud and quiet come out level, and silence stays silent', async () => {
  for (const name of ['loud', 'quiet'])
    expect((await probeVideo(mediaOf(name))).sound.loudnessLufs).toBeCloseTo(-23, 0);
  expect((await probeVideo(mediaOf('large'))).sound).toEqual({
    codec: 'aac',
    channels: 2,
    loudnessLufs: null,
  });
});

describe('the timeline', () => {
  const spans = (name) => footageOf(name).header.shots.map(({ fromFrame, toFrame }) => [fromFrame, toFrame]);

  test('shots keep their times at another rate, without the black leader', () => {
    expect(spans('edited')).toEqual([
      [6, 54],
      [54, 120],
    ]);
    expect(spans('fast')).toEqual([
      [0, 45],
      [45, 75],
    ]);
  });

  test('each fragment plays with only the init segment, from its own frame on', () => {
    const { media, frameCount, shots } = footageOf('edited').header;
    expect(shots.map(({ entries }) => entries.map(({ frame }) => frame))).toEqual([
      [6, 36],
      [54, 84, 114],
    ]);
    const bytes = readFileSync(mediaOf('edited'));
    media.fragments.forEach(({ frame, byteOffset, byteLength }, at) => {
      const piece = join(home.root, 'piece.mp4');
      writeFileSync(
        piece,
        Buffer.concat([
          bytes.subarray(0, media.initByteLength),
          bytes.subarray(byteOffset, byteOffset + byteLength),
        ]),
      );
      const source = new Source(piece);
      const stamps = Array.from(source.frames(source.picture), (timed) => Number(timed.frame.pts) / 1000);
      source.close();
      const end = media.fragments[at + 1]?.frame ?? frameCount;
      expect(stamps).toEqual(Array.from({ length: end - frame }, (_, index) => frame + index));
    });
  });

  test('sound stays in step, and outlasts the picture', () => {
    const source = new Source(mediaOf('edited'));
    const sound = Array.from(source.frames(source.sound), ({ frame, timeS, durationS }) => {
      const samples = new Float32Array(new Uint8Array(frame.data[0]).buffer, 0, frame.nbSamples);
      const first = samples.findIndex((sample) => Math.abs(sample) > 0.02);
      return { onsetS: first < 0 ? null : timeS + first / 48_000, endS: timeS + durationS };
    });
    source.close();
    expect(Math.abs(sound.find(({ onsetS }) => onsetS !== null).onsetS - 2)).toBeLessThan(0.005);
    expect(sound.at(-1).endS).toBeGreaterThan(4.09);
  });
});

test('writeVideo refuses a frame of the wrong size', async () => {
  const frames = [new Uint8Array(10)];
  await expect(writeVideo(path('wrong'), { width: 8, height: 8, fps: 30, frames })).rejects.toThrow(
    '8×8 RGBA',
  );
});
