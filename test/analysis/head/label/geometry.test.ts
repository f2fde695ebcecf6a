import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Attitude } from '../../../../src/analysis/head/label/attitude.js';
import { fieldOfView, lensFromFov, lensFromIntrinsics } from '../../../../src/analysis/head/label/lens.js';
import { usualIntrinsics } from '../../../../src/analysis/head/label/pupil-scene.js';
import {
  anglesOf,
  compose,
  FORWARD,
  NO_ROTATION,
  rotate,
  rotationBy,
  rotationOf,
  turnOf,
} from '../../../../src/analysis/head/label/rotation.js';

const within = (reach) => fc.integer({ min: -1000, max: 1000 }).map((step) => (step * reach) / 1000);
const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test('angles and turns come back from their rotations', () => {
  fc.assert(
    fc.property(within(179), within(85), within(179), (yawDeg, pitchDeg, rollDeg) => {
      expect(Object.values(anglesOf(rotationOf({ yawDeg, pitchDeg, rollDeg })))).toEqual(
        close([yawDeg, pitchDeg, rollDeg], 8),
      );
      const turn = [yawDeg / 120, pitchDeg / 120, rollDeg / 120] as const;
      expect(turnOf(rotationBy(turn))).toEqual(close(turn, 8));
    }),
  );
  expect(rotate(rotationOf({ yawDeg: 90, pitchDeg: 30, rollDeg: 0 }), FORWARD)).toEqual(
    close([Math.sqrt(0.75), -0.5, 0], 9),
  );
});

test('every kind of lens spans the field of view that it is given', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 5, max: 170 }),
      fc.constantFrom('auto', 'pinhole', 'wide', 'fisheye'),
      (fovDeg, kind) => {
        expect(fieldOfView(lensFromFov(fovDeg, { width: 4, height: 3 }, kind)).horizontal).toBeCloseTo(
          fovDeg,
          6,
        );
      },
    ),
  );
  expect(fieldOfView(lensFromFov(180, { width: 2, height: 1 }, 'fisheye')).vertical).toBeCloseTo(90);
  expect(fieldOfView(lensFromFov(90, { width: 2, height: 1 })).vertical).toBeCloseTo(53.13);
  expect(() => lensFromFov(180, { width: 2, height: 1 })).toThrow(/from 5 to 170/);
  expect(() => lensFromFov(NaN, { width: 2, height: 1 })).toThrow(RangeError);
});

// Where OpenCV's projectPoints and fisheye.projectPoints put the ray (x, y, 1).
test.each([
  [1280, 720, 0.9, -0.45, 1144.954, 141.807],
  [1920, 1080, 1.8, -0.9, 1604.669, 247.395],
  [1280, 720, -0.3, 0.2, 407.866, 547.335],
  [1920, 1080, -0.6, 0.4, 562.817, 832.285],
])('Pupil’s lens at %i×%i undoes OpenCV’s projection', (width, height, x, y, xPx, yPx) => {
  const ray = lensFromIntrinsics(usualIntrinsics({ width, height })).ray(
    (xPx + 0.5) / width,
    (yPx + 0.5) / height,
  );
  expect([ray[0] / ray[2], ray[1] / ray[2]]).toEqual(close([x, y], 3));
});

test('where a calibration folds back there is no ray, but still a field of view', () => {
  const lens = lensFromIntrinsics({
    width: 200,
    height: 100,
    model: 'radial',
    focalPx: [100, 100],
    centrePx: [100, 50],
    distortion: [-0.3],
  });
  expect(lens.ray(0.7, 0.5)[0]).toBeGreaterThan(0);
  expect(lens.ray(1, 1)[0]).toBeNaN();
  expect(fieldOfView(lens).horizontal).toBeGreaterThan(90);
});

test('running angles are those against the first frame, and yaw goes on past a full turn', () => {
  const attitude = new Attitude(NO_ROTATION);
  for (let step = 1; step <= 200; step++) {
    const angles = { yawDeg: 4 * step, pitchDeg: 20 * Math.sin(step / 9), rollDeg: 10 * Math.sin(step / 5) };
    expect(Object.values(attitude.follow(rotationOf(angles), 0.1))).toEqual(close(Object.values(angles), 6));
  }
});

test('an hour’s drift in roll does not turn yaw into pitch', () => {
  const attitude = new Attitude(NO_ROTATION);
  const drifted = (timeS) => rotationOf({ yawDeg: 0, pitchDeg: 0, rollDeg: timeS / 40 });
  for (let timeS = 1; timeS <= 3600; timeS++) attitude.follow(drifted(timeS), 1);
  const { yawDeg } = attitude.follow(
    compose(drifted(3600), rotationOf({ yawDeg: 10, pitchDeg: 0, rollDeg: 0 })),
    0.1,
  );
  expect(yawDeg).toBeGreaterThan(8.9);
});
