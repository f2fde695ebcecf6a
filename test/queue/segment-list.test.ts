import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SegmentList } from '../../src/queue/segment-list.js';

const segment = (index, streamStartS) => ({
  index,
  clipId: `c${index}`,
  hash: 'h',
  fps: 30,
  fromFrame: 30,
  toFrame: 150,
  streamStartS,
});

test('a cut ends the segment before it, and replaces those that start later', () => {
  const list = new SegmentList();
  [segment(0, 0), segment(1, 4), segment(2, 2.5)].forEach((each) => list.add(each));
  expect(list.all().map((each) => [each.index, list.endS(each)])).toEqual([
    [0, 2.5],
    [2, 6.5],
  ]);
  expect([2.49, 2.499999, 9].map((streamS) => list.at(streamS).index)).toEqual([0, 2, 2]);
  expect(list.add(segment(1, 4))).toBe(false);
});

test('any run of cuts leaves a short, ordered timeline that ends with the last', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -3, max: 8 }), { minLength: 1, maxLength: 200, size: 'max' }),
      (steps) => {
        const list = new SegmentList();
        let startS = 0;
        steps.forEach((step, index) => list.add(segment(index, (startS += step / 2))));
        const starts = list.all().map(({ streamStartS }) => streamStartS);
        expect(starts).toEqual([...new Set(starts)].sort((a, b) => a - b));
        expect(starts.at(-1)).toBe(startS);
        expect(starts.length).toBeLessThanOrEqual(32);
      },
    ),
  );
});
