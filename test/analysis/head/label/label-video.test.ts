import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from '@msgpack/msgpack';
import { beforeAll, describe, expect, test } from 'vitest';
import { greyFrames } from '../../../../src/analysis/head/label/grey-frames.js';
import { HeadLabeller } from '../../../../src/analysis/head/label/head-labeller.js';
import { labelCausally, labelVideo } from '../../../../src/analysis/head/label/label-video.js';
import { UnknownLens } from '../../../../src/analysis/head/label/lens.js';
import { openSceneVideo } from '../../../../src/analysis/head/label/scene-video.js';
import { readTrace } from '../../../../src/analysis/head/motion/read-trace.js';
import { writeVideo } from '../../../../src/media/encode.js';
import { foveaJson, runFovea } from '../../../support/cli.js';
import { scratchFolder } from '../../../support/folders.js';
import {
  camera,
  fisheyeRays,
  labelErrors,
  panorama,
  patchwork,
  rgbaFrames,
  surfaces,
  wander,
} from '../../../support/head-films.js';

const SIZE = { width: 256, height: 144 };
const FRAMES = 24;
const folder = scratchFolder();
const [world, otherWorld] = [1, 2].map((seed) => panorama(patchwork(seed), 3));
const truth = { yaw: wander(1, 25, 0.6), pitch: wander(2, 8, 0.6) };
const [plain, fisheye] = ['plain.mp4', 'fisheye.mp4'].map((name) => join(folder, name));
const worstOf = (labels, against = truth) => Math.max(...Object.values(labelErrors(labels, against)));

async function film(path, frameAt, count = FRAMES, size = SIZE) {
  await writeVideo(path, { ...size, fps: 30, frames: rgbaFrames(frameAt, count) });
  return path;
}

beforeAll(async () => {
  await film(plain, camera({ world, ...truth }));
  await film(fisheye, camera({ world, rayAt: fisheyeRays(120), ...truth }));
});

describe('a video', () => {
  test('gets a label for each frame, at its time', async () => {
    const { labels, gaps, doubts } = await labelVideo(plain, { fovDeg: 70 });
    expect(labels.map(({ timeS }) => Math.round(30_000 * timeS))).toEqual(
      [...Array(FRAMES).keys()].map((frame) => 1000 * frame),
    );
    expect(worstOf(labels)).toBeLessThan(0.05);
    expect([gaps, doubts]).toEqual([[], []]);
  });

  test('later frames change no earlier label', async () => {
    const scene = await openSceneVideo(fisheye, { fovDeg: 93.7 });
    const labeller = new HeadLabeller(scene.lens);
    const early = [...greyFrames(scene)]
      .slice(0, 10)
      .map(({ timeS, picture }) => labeller.push(timeS, picture));
    expect((await labelCausally(scene)).slice(0, 10)).toEqual(early);
  });

  test('a fisheye is measured by its own projection, or else by learning it', async () => {
    const given = await labelVideo(fisheye, { fovDeg: 122.23, lens: 'fisheye' });
    const learnt = await labelVideo(fisheye, { fovDeg: 93.7 });
    const mistaken = await labelVideo(fisheye, { fovDeg: 93.7, lens: 'pinhole' });
    expect(worstOf(given.labels)).toBeLessThan(0.1);
    expect(worstOf(learnt.labels)).toBeLessThan(0.15);
    expect(worstOf(mistaken.labels)).toBeGreaterThan(0.5);
  });

  test('one that is stored on its side is measured as it is shown', async () => {
    const upright = camera({ world, ...truth });
    const onItsSide = (timeS) => {
      const { grey } = upright(timeS);
      return { grey: grey.map((_, at) => grey[(at % 144) * 256 + 255 - Math.floor(at / 144)]) };
    };
    const path = await film(join(folder, 'side.mp4'), onItsSide, 12, { width: 144, height: 256 });
    // A quarter turn clockwise, in the track header's display matrix.
    const bytes = readFileSync(path);
    const header = bytes.indexOf('tkhd');
    const matrix = header + (bytes[header + 4] === 1 ? 56 : 44);
    [0, 1, 0, -1, 0].forEach((value, index) => bytes.writeInt32BE(value << 16, matrix + 4 * index));
    writeFileSync(path, bytes);
    expect(worstOf((await labelVideo(path, { fovDeg: 70 })).labels)).toBeLessThan(0.05);
  });

  test('of noise has no angles at all, not even the first frame’s zero', async () => {
    const path = await film(join(folder, 'noise.mp4'), camera({ world: () => 100, noise: 25 }), 6);
    const { gaps } = await labelVideo(path, { fovDeg: 70 });
    expect(gaps).toEqual([
      { fromS: 0, toS: expect.closeTo(5 / 30), frames: 6, missing: 'texture', restarts: false },
    ]);
  });

  test('can be stopped', async () => {
    await expect(labelVideo(plain, { fovDeg: 70, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
  });
});

describe('a Pupil recording', () => {
  const stamps = Array.from({ length: FRAMES }, (_, frame) => 5000.25 + frame / 30 + (frame % 3) * 0.004);
  const calibration = (entry, version = 1) =>
    encode({
      version,
      '(256, 144)': {
        camera_matrix: [
          [120, 0, 127.5],
          [0, 120, 71.5],
          [0, 0, 1],
        ],
        dist_coefs: [[0], [0], [0], [0]],
        cam_type: 'fisheye',
        ...entry,
      },
    });
  const npy = (values) =>
    Buffer.concat([
      Buffer.from(
        `\x93NUMPY\x01\x00v\x00{'descr': '<f8', 'fortran_order': False, 'shape': (${values.length},), }`.padEnd(
          127,
        ) + '\n',
        'latin1',
      ),
      Buffer.from(Float64Array.from(values).buffer),
    ]);
  function recording(files = {}, video = fisheye) {
    const path = join(scratchFolder(), '000');
    mkdirSync(path);
    copyFileSync(video, join(path, 'world.mp4'));
    for (const [name, bytes] of Object.entries({
      'world_timestamps.npy': npy(stamps),
      'world.intrinsics': calibration({}),
      ...files,
    })) {
      if (bytes) writeFileSync(join(path, name), bytes);
    }
    return path;
  }

  test('is read with its own lens and clock', async () => {
    const scene = await openSceneVideo(join(recording(), '..'));
    expect(scene).toMatchObject({ lensFrom: 'recording', pupilStartS: 5000.25, warnings: [] });
    const { labels } = await labelVideo(scene);
    expect(labels[4].timeS).toBeCloseTo(4 / 30 + 0.004, 6);
    expect(worstOf(labels.map((label, frame) => ({ ...label, timeS: frame / 30 })))).toBeLessThan(0.1);
  });

  test('a field of view overrides its lens, with a warning', async () => {
    const scene = await openSceneVideo(join(recording(), 'world.mp4'), { fovDeg: 90 });
    expect(scene).toMatchObject({
      lensFrom: 'fov',
      timestampCount: FRAMES,
      warnings: [expect.stringMatching(/in place of/)],
    });
  });

  test('without a calibration, Pupil’s usual lens is assumed only for its own sizes', async () => {
    const size = { width: 640, height: 480 };
    const vga = await film(join(folder, 'vga.mp4'), () => ({ grey: new Uint8Array(640 * 480) }), 1, size);
    expect(await openSceneVideo(recording({}, vga))).toMatchObject({
      lensFrom: 'usual-pupil-lens',
      warnings: [expect.stringMatching(/usual wide lens/)],
    });
    await expect(openSceneVideo(vga)).rejects.toThrow(UnknownLens);
    await expect(
      openSceneVideo(recording({ 'world.intrinsics': calibration({ cam_type: 'dummy' }) })),
    ).rejects.toThrow(UnknownLens);
  });

  test('frames beyond its timestamps carry on at its rate', async () => {
    const scene = await openSceneVideo(recording({ 'world_timestamps.npy': npy([7, 7.1, 7.2]) }));
    expect(scene.timeOf(4, 0)).toBeCloseTo(0.4);
  });

  test.each([-5000, 1e9])('a clock that leaps by %d s gives way to the video’s own times', async (leapS) => {
    const leaping = stamps.map((stampS, frame) => stampS + (frame < 9 ? 0 : leapS));
    const scene = await openSceneVideo(recording({ 'world_timestamps.npy': npy(leaping) }));
    expect(scene.warnings).toEqual([expect.stringMatching(/leaps at frame 9/)]);
    expect(scene.timeOf(12, 0.4)).toBe(0.4);
  });

  test.each([
    [{ 'world.intrinsics': Buffer.from('nonsense') }, /not a Pupil lens calibration/],
    [{ 'world.intrinsics': calibration({ camera_matrix: [[0]] }) }, /not a Pupil lens calibration/],
    [{ 'world.intrinsics': calibration({}, 2) }, /version 2/],
    [{ 'world_timestamps.npy': npy(stamps).subarray(0, 200) }, /world_timestamps.npy is damaged/],
    [{ 'world_timestamps.npy': npy([1, NaN]) }, /world_timestamps.npy is damaged/],
    [{ 'world.mp4': Buffer.from('nonsense') }, /world.mp4: not a readable video/],
  ])('damage is named (%#)', async (files, message) => {
    await expect(openSceneVideo(recording(files))).rejects.toThrow(message);
  });

  test('a folder without scene video, and a path to nothing, are named', async () => {
    await expect(openSceneVideo(scratchFolder())).rejects.toThrow(/has no world.mp4/);
    await expect(openSceneVideo(join(folder, 'absent.mp4'))).rejects.toThrow(/no file or folder/);
  });
});

describe('fovea head label', () => {
  const out = join(folder, 'labels.csv');

  test('writes three columns, leaves a cut empty, and says so', async () => {
    const [first, second] = [world, otherWorld].map((seen) => camera({ world: seen, ...truth }));
    const path = await film(join(folder, 'cut.mp4'), (timeS, frame) => (frame < 12 ? first : second)(timeS));
    const result = await foveaJson(['head', 'label', path, '--fov', '70', '--out', out]);
    expect(result).toMatchObject({
      frames: FRAMES,
      labelled: FRAMES - 1,
      gaps: [{ missing: 'cut', frames: 1, restarts: true }],
      warnings: [expect.stringMatching(/No angles at 0.40 s: a cut/)],
    });
    const lines = readFileSync(out, 'utf8').split('\n');
    expect([lines[0], lines[1], lines[13], lines[14]]).toEqual([
      't_s,yaw_deg,pitch_deg',
      '0,0,0',
      '0.4,,',
      '0.433333,0,0',
    ]);
    expect((await readTrace(out)).yawDeg[11]).toBeCloseTo(truth.yaw(11 / 30), 1);
  });

  test('warns that walking along a flat wall is not the turn that it seems', async () => {
    const wall = surfaces(world, [{ axis: 2, at: 2, plane: patchwork(3), pxPerM: 70 }]);
    const walk = camera({ world: wall, fovDeg: 90, place: (timeS) => [0.5 * timeS, 0, 0] });
    const path = await film(join(folder, 'wall.mp4'), walk, 36);
    expect(await foveaJson(['head', 'label', path, '--fov', '90', '--out', out])).toMatchObject({
      doubts: [{ fromS: expect.closeTo(0.4, 0), toS: expect.closeTo(35 / 30) }],
      warnings: [expect.stringMatching(/Do not rely .* flat wall/)],
    });
  });

  test('asks for the field of view, and never writes over its video', async () => {
    expect(await runFovea(['head', 'label', plain, '--out', out])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/--fov 90/),
    });
    expect(await runFovea(['head', 'label', plain, '--fov', '70', '--out', plain])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/is the input/),
    });
  });
});
