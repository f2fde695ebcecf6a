import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { analysePictures } from '../../src/library/analyse.js';
import { ingest } from '../../src/library/ingest.js';
import { Library } from '../../src/library/library.js';
import { normalPictures } from '../../src/media/pictures.js';
import { probeVideo } from '../../src/media/probe.js';
import { RgbScaler } from '../../src/media/rgb.js';
import { Source } from '../../src/media/source.js';
import { realData, scratchFolder } from '../support/folders.js';
import { makeVideo } from '../support/videos.js';

function analyse(path) {
  const source = new Source(path);
  const pictures = Array.from(
    analysePictures(normalPictures(source, { fps: 30, maxHeight: 1080 }), 30),
    (picture) => {
      picture.frame.free();
      return { startsShot: picture.startsShot, flashes: picture.flashingSinceS !== null };
    },
  );
  source.close();
  const cuts = pictures.flatMap(({ startsShot }, at) => (startsShot && at > 0 ? at : []));
  return { cuts, flashes: pictures.some(({ flashes }) => flashes) };
}

function firstPicture(name, size = undefined) {
  const source = new Source(realData('video/formats', name));
  const [{ frame }] = normalPictures(source, { fps: 30, maxHeight: 1080 });
  const picture = new RgbScaler().scale(frame, size ?? frame);
  source.close();
  return picture;
}

test.each([
  // The first two frames are a black leader.
  ['multi-shot/wildlife.mp4', [2, 126, 214, 354, 519, 625, 738]],
  ['multi-shot/bikes.mp4', [30, 76, 137, 187, 242]],
  ['animals/tiger/zoo-pacing.mp4', []],
  ['animals/tiger/walking-square.mp4', []],
  ['animals/tiger/snow-forest.mp4', []],
  ['animals/dolphin/bow-blue.mp4', []],
  ['animals/eagle/flight-dark.mp4', []],
])('%s has its cuts, no others, and no flashing', (name, cuts) => {
  expect(analyse(realData('video', name))).toEqual({ cuts, flashes: false });
});

test('every awkward format plays in proportion, or is refused for a true reason', async () => {
  const home = locateHome(scratchFolder());
  const { clips, skipped } = await ingest([realData('video/formats')], {
    home,
    detector: 'motion',
    height: 360,
  });
  const library = new Library(home);
  const outcomes = Object.fromEntries([
    ...skipped.map(({ source, reason }) => [basename(source), reason.split(':')[0]]),
    ...(await Promise.all(
      clips.map(async ({ source, hash }) => {
        const { width, height, hdr, interlaced, turnedOrMirrored } = await probeVideo(
          library.mediaPath(hash),
        );
        expect([hdr, interlaced, turnedOrMirrored]).toEqual([false, false, false]);
        return [
          basename(source),
          `${width}x${height}, ${Math.round(library.footage(hash).header.frameCount / 30)} s`,
        ];
      }),
    )),
  ]);
  expect(outcomes).toEqual({
    'Turning Lime.mkv': '480x360, 1 s',
    'ac3.mkv': 'no picture',
    'cursed-vfr.mp4': '640x294, 9 s',
    'dolbyVision-hdr.MOV': 'too short',
    'edts.mp4': 'no picture',
    'hdr10-av1.mp4': '202x360, 4 s',
    'hlg10-color-test.mp4': 'too short',
    'interlaced-made.mpg': '640x360, 2 s',
    'no_duration.webm': 'no picture',
    'pigs_in_a_polka.gif': '314x272, 3 s',
    'sample.avi': '640x266, 4 s',
    'sample_h264.ts': '640x360, 1 s',
    'sample_rotate_and_reflect.mp4': '240x360, 1 s',
    'sar_2x1.mp4': '640x180, 5 s',
    'sideways movie.mov': '270x360, 1 s',
    'test5seconds.electricsheep.300x400.ogv': '400x300, 5 s',
    'transparent.webm': '200x200, 5 s',
    'weird_aspect.small.mpg': '500x288, 1 s',
  });
});

test('an HDR colour chart comes out saturated, with a neutral, bright white', () => {
  const { rgb } = firstPicture('hlg10-color-test.mp4', { width: 400, height: 226 });
  const at = (x, y) => [...rgb.subarray(3 * (400 * y + x), 3 * (400 * y + x) + 3)];
  const [red, white] = [at(163, 132), at(60, 182)];
  expect(red[0]).toBeGreaterThan(3 * Math.max(red[1], red[2]));
  expect(Math.min(...white)).toBeGreaterThan(200);
  expect(Math.max(...white) - Math.min(...white)).toBeLessThan(20);
});

test('BT.601 footage keeps its colours as BT.709', () => {
  const [asStored, normalised] = [false, true].map((normalise) => {
    const source = new Source(realData('video/animals/tiger/yawn-close.mp4'));
    const pictures = normalise
      ? normalPictures(source, { fps: 30, maxHeight: 1080 })
      : source.frames(source.picture);
    const { frame } = pictures.next().value;
    return { matrix: frame.colorSpace, ...new RgbScaler().scale(frame, { width: 32, height: 18 }) };
  });
  expect(normalised.matrix).not.toBe(asStored.matrix);
  expect(
    Math.max(...Array.from(asStored.rgb, (level, at) => Math.abs(level - normalised.rgb[at]))),
  ).toBeLessThan(4);
});

test('interlaced footage has no combing', () => {
  const { width, rgb } = firstPicture('interlaced-made.mpg');
  const differenceOver = (rows) =>
    rgb
      .subarray(6 * width)
      .reduce((sum, value, at) => sum + Math.abs(value - rgb[at + 3 * width * (2 - rows)]), 0);
  // In a combed picture, neighbouring rows differ more than rows of the same field do.
  expect(differenceOver(1)).toBeLessThan(0.8 * differenceOver(2));
});

test('GNU parallel spreads an archive over one home, or over homes that are merged', async () => {
  const [archive, homes] = [scratchFolder(), scratchFolder()];
  const names = ['tiger/a', 'tiger/b c', 'polar bear/d', 'polar bear/e', 'eagle/f', 'eagle/g'];
  const files = await Promise.all(
    names.map((name, seed) => makeVideo(join(archive, `${name}.mp4`), [{ frames: 45, seed }])),
  );
  const fovea = [process.execPath, '--import', 'tsx', 'src/cli/main.ts'];
  for (const home of [join(homes, 'shared'), join(homes, 'tasks', '{%}')]) {
    const command = [...fovea, 'ingest', '--root', archive, '--detector', 'motion', '--home', home, '{}'];
    execFileSync('parallel', ['--will-cite', '-q', '-0', '-j3', '-n2', ...command], {
      input: files.join('\0'),
      stdio: 'pipe',
    });
  }
  expect(readdirSync(join(homes, 'tasks')).length).toBeGreaterThan(1);
  await ingest([join(homes, 'tasks')], { home: locateHome(join(homes, 'merged')) });
  for (const name of ['shared', 'merged']) {
    const library = new Library(locateHome(join(homes, name)));
    expect(
      library
        .clips()
        .map(({ topic, title }) => `${topic}/${title}`)
        .sort(),
    ).toEqual([...names].sort());
    library.close();
  }
  const again = await ingest([archive], { home: locateHome(join(homes, 'shared')), detector: 'motion' });
  expect(again.unchangedFiles).toBe(6);
});
