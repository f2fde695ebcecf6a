import { expect, test } from 'vitest';
import { meanInterval, ratioInterval } from '../../src/math/interval.js';
import { seededRandom } from '../../src/math/random.js';

test('one value has no interval', () => {
  expect(meanInterval([3])).toEqual({ mean: 3, low: null, high: null });
});

test.each([2, 5, 6, 40])('intervals from %i values hold the truth 95 times in 100', (count) => {
  const random = seededRandom(count);
  const draw = (centre) => Array.from({ length: count }, () => centre + random.normal());
  const coverage = (interval, truth) =>
    Array.from({ length: 3000 }, interval).filter(({ low, high }) => low <= truth && truth <= high).length /
    3000;
  expect(Math.abs(coverage(() => meanInterval(draw(7)), 7) - 0.95)).toBeLessThan(0.015);
  expect(Math.abs(coverage(() => ratioInterval(draw(5), draw(10)), 0.5) - 0.95)).toBeLessThan(0.015);
});
