import { expect, test } from 'vitest';
import { carryBetween } from '../../src/vision/carry.js';
import { greyPyramid } from '../../src/vision/optical-flow.js';
import { drawScene } from '../support/scenes.js';

// Out and back again, which a straight line between the two detections would miss by 30 px.
const xAt = (step) => 50 + 30 * Math.sin((Math.PI * step) / 14);
const pictures = Array.from({ length: 15 }, (_, step) =>
  greyPyramid(drawScene({ discs: [{ x: xAt(step), y: 45, radius: 18 }] })),
);
const disc = { x: 50 / 160, y: 0.5, width: 36 / 160, height: 0.4, label: 'tiger', score: 1 };

test.each([
  ['both ends', [disc], [disc]],
  ['the start', [disc], null],
  ['the end', null, [disc]],
])('a box follows its object between looks, when detected at %s', (_, first, last) => {
  const steps = carryBetween(first, last, pictures);
  expect(steps.map((objects) => objects.length)).toEqual(Array(15).fill(1));
  steps.forEach(([{ x }], step) => expect(Math.abs(x * 160 - xAt(step))).toBeLessThan(4));
});

test('an object that the next look does not find is kept for half the way', () => {
  expect(
    carryBetween([disc], [], pictures)
      .map((objects) => objects.length)
      .join(''),
  ).toBe('111111100000000');
});
