import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  differenceAfterShift,
  estimateCameraShift,
  greyPyramid,
  STILL_CAMERA,
} from '../../src/vision/camera-shift.js';
import { drawScene } from '../support/scenes.js';

const seen = (scene) => greyPyramid(drawScene(scene));

test('finds a pan to a tenth of a pixel, whatever a subject does', () => {
  const pixels = fc.double({ min: -6, max: 6, noNaN: true });
  fc.assert(
    fc.property(pixels, pixels, (cameraX, cameraY) => {
      const before = seen({ discs: [{ x: 60, y: 45, radius: 20 }] });
      const shift = estimateCameraShift(
        before,
        seen({ cameraX, cameraY, discs: [{ x: 64, y: 43, radius: 20 }] }),
      );
      expect(Math.hypot(shift.xPx + cameraX, shift.yPx + cameraY)).toBeLessThan(0.1);
    }),
    { numRuns: 30 },
  );
});

test('finds a zoom', () => {
  expect(estimateCameraShift(seen({}), seen({ zoom: 1.03 })).zoom).toBeCloseTo(1.03, 2);
});

test('a subject on a plain background is not the camera', () => {
  const [before, after] = [60, 63].map((x) => seen({ isPlain: true, discs: [{ x, y: 45, radius: 15 }] }));
  expect(estimateCameraShift(before, after)).toEqual(STILL_CAMERA);
});

test('the shift explains a pan', () => {
  const [before, after] = [seen({}), seen({ cameraX: 2.5 })];
  const left = differenceAfterShift(before, after, estimateCameraShift(before, after));
  expect(left).toBeLessThan(differenceAfterShift(before, after, STILL_CAMERA) / 10);
});

test('a picture too small to follow counts as still', () => {
  const speck = greyPyramid({ width: 2, height: 1, rgb: new Uint8Array(6) });
  expect(estimateCameraShift(speck, speck)).toEqual(STILL_CAMERA);
});
