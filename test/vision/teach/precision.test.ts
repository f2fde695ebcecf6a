import { expect, test } from 'vitest';
import { averagePrecision, judge } from '../../../src/vision/teach/precision.js';

const box = (x, score = 1) => ({ x, y: 0, width: 3, height: 3, label: '', score });

test('a true box makes only its surest detection right, from half overlap', () => {
  const judged = judge([box(0, 0.6), box(1, 0.9), box(11.1, 0.5)], [box(0), box(10)]);
  expect(judged.map(({ isRight }) => isRight)).toEqual([true, false, false]);
});

test('average precision interpolates, and counts what was never found', () => {
  const judged = [true, false, false, true, true].map((isRight, rank) => ({ isRight, score: -rank }));
  expect(averagePrecision(judged, 4)).toBeCloseTo((1 + 3 / 5 + 3 / 5) / 4);
});
