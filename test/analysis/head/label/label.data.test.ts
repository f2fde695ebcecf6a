import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { doubtsIn } from '../../../../src/analysis/head/label/gaps.js';
import { greyFrames } from '../../../../src/analysis/head/label/grey-frames.js';
import { staysInPlace } from '../../../../src/analysis/head/label/head-label.js';
import { HeadLabeller } from '../../../../src/analysis/head/label/head-labeller.js';
import { labelVideo } from '../../../../src/analysis/head/label/label-video.js';
import { fieldOfView, lensFromFov, lensFromIntrinsics } from '../../../../src/analysis/head/label/lens.js';
import { readIntrinsics, readTimestamps } from '../../../../src/analysis/head/label/pupil-scene.js';
import { openSceneVideo } from '../../../../src/analysis/head/label/scene-video.js';
import { realData } from '../../../support/folders.js';
import { backdrop, camera, labelErrors, wander } from '../../../support/head-films.js';
import { labelledTruth, segmentErrors, steadyDrift, TRUTHS } from '../../../support/head-truths.js';

const [GOPRO, PHONE] = TRUTHS;

test('a walk with a wide lens is within the paper’s errors over 5 s segments', async () => {
  const { frames, labels, truth } = await labelledTruth(realData(), GOPRO);
  const errors = segmentErrors(labels, truth, GOPRO.segmentFrames);
  expect(mean(errors.map(({ yawDeg }) => yawDeg))).toBeLessThan(0.47);
  expect(mean(errors.map(({ pitchDeg }) => pitchDeg))).toBeLessThan(0.22);
  expect(doubtsIn(frames)).toEqual([]);
  expect(staysInPlace(frames)).toBe(false);
});

// The gyroscope drifts against the distant skyline, at the rate that bench/head/label.ts measures with OpenCV.
test('a drive among buses differs from its gyroscope only by that gyroscope’s drift', async () => {
  const { frames, labels, truth } = await labelledTruth(realData(), PHONE);
  const { rateDegPerS, corrected } = steadyDrift(labels, truth);
  expect(Math.hypot(rateDegPerS.yawDeg + 0.311, rateDegPerS.pitchDeg + 0.351)).toBeLessThan(0.12);
  expect(Math.max(...Object.values(segmentErrors(labels, corrected, PHONE.segmentFrames)[0]))).toBeLessThan(
    0.11,
  );
  expect(doubtsIn(frames)).toEqual([]);
  expect(staysInPlace(frames)).toBe(false);
});

test('a busy square, turned by known rotations, is within a tenth of a degree', async () => {
  const truth = { yaw: wander(11, 8), pitch: wander(12, 5), roll: wander(13, 2) };
  const size = { width: 480, height: 270 };
  let square;
  const film = camera({ ...size, fovDeg: 55, world: (place, x, y, z) => square(place, x, y, z), ...truth });
  const labeller = new HeadLabeller(lensFromFov(55, size));
  const labels = [];
  for (const { timeS, picture } of greyFrames(
    await openSceneVideo(realData('tracking/TUD-Stadtmitte/video.mp4'), { fovDeg: 75 }),
  )) {
    if (timeS > 3) break;
    square = backdrop({ ...picture, values: Float32Array.from(picture.grey) }, 75);
    labels.push(labeller.push(timeS, film(timeS)));
  }
  expect(Math.max(...Object.values(labelErrors(labels, truth)))).toBeLessThan(0.1);
  expect(staysInPlace(labels)).toBe(true);
});

test('an edited film breaks at its five cuts, and elsewhere only while traffic hides the scene', async () => {
  const { gaps } = await labelVideo(realData('video/multi-shot/bikes.mp4'), { fovDeg: 60 });
  const clear = gaps.filter(({ fromS }) => fromS < 3.8 || fromS > 4.3);
  expect(clear.map(({ fromS, restarts }) => [fromS, restarts])).toEqual(
    [1.2, 3.04, 5.48, 7.48, 9.68].map((atS) => [expect.closeTo(atS, 1), true]),
  );
});

test('an eagle against a dark hill gives no angles', async () => {
  const { gaps, labels } = await labelVideo(realData('video/animals/eagle/flight-dark.mp4'), { fovDeg: 30 });
  expect(gaps).toMatchObject([{ missing: 'texture', frames: labels.length }]);
});

test('a video of uneven rate keeps its frames’ own times', async () => {
  const frames = [
    ...greyFrames(await openSceneVideo(realData('video/formats/cursed-vfr.mp4'), { fovDeg: 60 })),
  ];
  const stepsS = frames.slice(1).map(({ timeS }, frame) => timeS - frames[frame].timeS);
  expect(Math.min(...stepsS)).toBeGreaterThan(0);
  expect(Math.max(...stepsS)).toBeGreaterThan(1.5 * Math.min(...stepsS));
});

test('the calibration and timestamps that Pupil Capture wrote are read', async () => {
  const folder = 'pupil-core/capture-3.5-binocular';
  const intrinsics = await readIntrinsics(realData(folder, 'world.intrinsics'), { width: 1280, height: 720 });
  // Pupil Labs gives 103° by 54° for this lens.
  expect(fieldOfView(lensFromIntrinsics(intrinsics))).toEqual({
    horizontal: expect.closeTo(103, -1),
    vertical: expect.closeTo(54, -1),
  });
  const stamps = await readTimestamps(realData(folder, 'world_timestamps.npy'));
  expect(stamps).toHaveLength(353);
  expect(stamps[352] - stamps[0]).toBeGreaterThan(5);
});
