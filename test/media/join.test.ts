import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { convert } from '../../src/library/convert.js';
import { mp4Path } from '../../src/library/store.js';
import { joinExcerpts } from '../../src/media/join.js';
import { Source } from '../../src/media/source.js';
import { openObjectFinder } from '../../src/vision/finder.js';
import { scratchFolder } from '../support/folders.js';
import { makeVideo, tone } from '../support/videos.js';

const folder = scratchFolder();
const out = join(folder, 'joined.mp4');
const WHOLE = { width: 96, height: 54, fps: 30 };
const footage = {};

/** Three seconds that grow lighter by two levels a frame, with a beep in the second half of each second. */
async function normalised(name, { fps = 30, ...size }) {
  const sound = tone(0.1, 3).map((sample, at) =>
    at % 48_000 >= 24_000 && at % 48_000 < 36_000 ? sample : 0,
  );
  const ramp = { frames: 90, draw: (frame) => () => Array(3).fill(40 + 2 * frame) };
  const path = await makeVideo(join(folder, `${name}.mp4`), [ramp], { ...size, sound });
  const conversion = { path, origin: { name }, recipe: { fps, maxHeight: 90 }, credit: null };
  const { hash } = await convert(
    conversion,
    folder,
    await openObjectFinder({ detector: 'motion' }),
    () => {},
  );
  footage[name] = { path: mp4Path(folder, hash), fps };
}

beforeAll(async () => {
  await normalised('fitting', {});
  await normalised('square', { width: 40, height: 40 });
  await normalised('slow', { fps: 10 });
});

function decoded(path, kind, read) {
  const source = new Source(path);
  const results = Array.from(source.frames(source[kind]), read);
  source.close();
  return results;
}

const centreLevels = (path) =>
  decoded(
    path,
    'picture',
    ({ frame }) => frame.data[0][(frame.height / 2) * frame.linesize[0] + frame.width / 2],
  );

function beepsS(path) {
  const loudS = decoded(path, 'sound', ({ frame, timeS }) =>
    [...new Float32Array(new Uint8Array(frame.data[0]).buffer, 0, frame.nbSamples)].flatMap((sample, at) =>
      Math.abs(sample) > 0.04 ? timeS + at / 48_000 : [],
    ),
  ).flat();
  return loudS.filter((timeS, at) => timeS - (loudS[at - 1] ?? -1) > 0.1);
}

test('pictures of the same size and rate are not encoded again, and the index is in front', async () => {
  const { path } = footage.fitting;
  const pictures = (file) => decoded(file, 'picture', ({ frame }) => frame.toBuffer());
  const excerpts = [
    { fromFrame: 30, toFrame: 61 },
    { fromFrame: 0, toFrame: 17 },
  ];
  await joinExcerpts(
    out,
    excerpts.map((span) => ({ ...footage.fitting, ...span })),
    WHOLE,
  );
  const source = new Source(path);
  const { data: keyframe } = Array.from(source.packets(1), ({ packet }) => ({
    data: Buffer.from(packet.data),
    index: packet.streamIndex,
  })).find(({ index }) => index === 0);
  source.close();
  const [bytes, original] = [readFileSync(out), pictures(path)];
  expect(bytes.includes(keyframe)).toBe(true);
  expect(
    Buffer.concat(pictures(out)).equals(Buffer.concat([...original.slice(30, 61), ...original.slice(0, 17)])),
  ).toBe(true);
  expect(bytes.indexOf('moov')).toBeLessThan(bytes.indexOf('mdat'));
});

test('any mix of excerpts keeps each frame, and sound within half a packet', async () => {
  const levels = Object.fromEntries(
    Object.entries(footage).map(([name, { path }]) => [name, centreLevels(path)]),
  );
  // In tenths of a second. One that starts at 0.2 s does not start at a keyframe.
  const excerpt = fc.tuple(
    fc.constantFrom('fitting', 'fitting', 'square', 'slow'),
    fc.constantFrom(0, 2, 10, 20),
    fc.integer({ min: 7, max: 8 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(excerpt, { minLength: 1, maxLength: 6 }), async (plan) => {
      const [wantedLevels, wantedBeepsS] = [[], []];
      const excerpts = plan.map(([name, from, length]) => {
        const { fps } = footage[name];
        wantedBeepsS.push(wantedLevels.length / 30 + (5 - (from % 10)) / 10);
        for (let at = 3 * from; at < 3 * (from + length); at++)
          wantedLevels.push(levels[name][Math.floor((at * fps) / 30)]);
        return { ...footage[name], fromFrame: (from * fps) / 10, toFrame: ((from + length) * fps) / 10 };
      });
      await joinExcerpts(out, excerpts, WHOLE);
      const worst = (got, wanted) =>
        got.length === wanted.length
          ? Math.max(...got.map((value, at) => Math.abs(value - wanted[at])))
          : Infinity;
      expect(worst(centreLevels(out), wantedLevels)).toBeLessThanOrEqual(1);
      expect(worst(beepsS(out), wantedBeepsS)).toBeLessThan(0.012);
    }),
    { numRuns: 8, seed: 1 },
  );
});

test('footage that is cut short is refused', async () => {
  const { path } = footage.slow;
  truncateSync(path, readFileSync(path).lastIndexOf('moof') - 4);
  await expect(joinExcerpts(out, [{ ...footage.slow, fromFrame: 0, toFrame: 30 }], WHOLE)).rejects.toThrow(
    'is cut short',
  );
});
