import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  pictureToSurface,
  screenLayout,
  surfaceToPicture,
  TAG_CELLS,
  tagCells,
} from '../../src/gaze/tags.js';

test('tag 0 is the official one, inside a black ring and a white one', () => {
  const rows = tagCells(0).map((row) => row.map(Number).join(''));
  const data = '110101 011101 011000 101000 010110 000100'.split(' ').map((bits) => `10${bits}01`);
  expect(rows).toEqual(['1111111111', '1000000001', ...data, '1000000001', '1111111111']);
  expect(() => tagCells(4)).toThrow(RangeError);
});

test('surface [0.1, 0.9] is near the top left, and converts back', () => {
  const point = surfaceToPicture([0.1, 0.9]);
  expect(point).toEqual({ x: expect.closeTo(0.1, 1), y: expect.closeTo(0.1, 1) });
  expect(pictureToSurface(point)).toEqual([expect.closeTo(0.1, 9), expect.closeTo(0.9, 9)]);
});

test("in any window, the surface's corners are the outer black corners of the tags", () => {
  const side = fc.integer({ min: 200, max: 5000 });
  fc.assert(
    fc.property(side, side, (widthPx, heightPx) => {
      const { picture, tags } = screenLayout(widthPx, heightPx);
      expect(picture.width / picture.height).toBeCloseTo(16 / 9);
      expect(Math.min(picture.x, picture.y)).toBeCloseTo(0);
      [
        [0, 1],
        [1, 1],
        [1, 0],
        [0, 0],
      ].forEach(([u, v], id) => {
        const { x, y } = surfaceToPicture([u, v]);
        const cell = tags[id].width / TAG_CELLS;
        expect(picture.x + x * picture.width).toBeCloseTo(tags[id].x + (u ? 9 : 1) * cell);
        expect(picture.y + y * picture.height).toBeCloseTo(tags[id].y + (v ? 1 : 9) * cell);
      });
    }),
  );
});
