import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.js';
import { trackBoxes } from '../../src/vision/mot.js';

const walker = (from, to, xAt, y = 200) =>
  Array.from({ length: to - from + 1 }, (_, index) => {
    return { frame: from + index, id: -1, x: xAt(from + index), y, width: 40, height: 100, score: 0.9 };
  });
const ids = (boxes) => [...new Set(boxes.map(({ id }) => id))];

test('keeps an id through an occlusion, and fills the gap', () => {
  const xAt = (frame) => 3 * frame;
  const boxes = trackBoxes([...walker(1, 30, xAt), ...walker(55, 80, xAt)], 25);
  expect(boxes.map(({ frame, id }) => [frame, id])).toEqual(
    walker(1, 80, xAt).map(({ frame }) => [frame, 1]),
  );
  expect(boxes[41].x).toBeCloseTo(xAt(42), 0);
});

test('two who cross keep their ids, although one is hidden as they pass', () => {
  const hidden = walker(1, 80, (frame) => 340 - 3 * frame).filter(({ frame }) => Math.abs(frame - 40) > 6);
  const boxes = trackBoxes([...walker(1, 80, (frame) => 100 + 3 * frame), ...hidden], 25);
  const travel = (id) => boxes.findLast((box) => box.id === id).x - boxes.find((box) => box.id === id).x;
  expect(ids(boxes).map((id) => Math.round(travel(id) / 10))).toEqual([24, -24]);
});

test.each([
  ['somewhere else', walker(35, 60, () => 500)],
  ['long afterwards', walker(200, 230, () => 100)],
])('one who appears %s gets a new id', (_, later) => {
  expect(ids(trackBoxes([...walker(1, 30, () => 100), ...later], 25))).toEqual([1, 2]);
});

test('a detector that sees every tenth frame still gives a box on each', () => {
  const boxes = trackBoxes(
    walker(1, 101, (frame) => 2 * frame).filter(({ frame }) => frame % 10 === 1),
    25,
  );
  expect([boxes.length, ids(boxes)]).toEqual([101, [1]]);
});

test('a flicker is no track', () => {
  expect(ids(trackBoxes([...walker(1, 50, () => 100), ...walker(20, 21, () => 400)], 25))).toEqual([1]);
});

test('halves the jitter', () => {
  const random = seededRandom(1);
  const detections = walker(1, 100, (frame) => 2 * frame + 4 * random.normal());
  const error = (boxes) => Math.hypot(...boxes.map(({ frame, x }) => x - 2 * frame));
  expect(error(trackBoxes(detections, 25))).toBeLessThan(error(detections) / 2);
});

test.each([(score) => score / 3, (score) => score * 120, () => -1])(
  'the scale of the scores does not matter',
  (rescale) => {
    const detections = walker(1, 30, (frame) => frame);
    expect(
      trackBoxes(
        detections.map((box) => ({ ...box, score: rescale(box.score) })),
        25,
      ),
    ).toEqual(trackBoxes(detections, 25));
  },
);

test('any detections give finite tracks without holes or repeats, in whatever order they come', () => {
  const whole = (max) => fc.integer({ min: 1, max });
  const detection = fc.record({
    frame: whole(25),
    id: fc.constant(-1),
    x: whole(200),
    y: whole(60),
    width: whole(90),
    height: whole(90),
    score: fc.constant(1),
  });
  fc.assert(
    fc.property(
      fc.uniqueArray(detection, {
        maxLength: 150,
        size: 'max',
        selector: ({ frame, x, y }) => `${[frame, x, y]}`,
      }),
      (detections) => {
        const boxes = trackBoxes(detections, 10);
        expect(boxes.flatMap(Object.values).every(Number.isFinite)).toBe(true);
        for (const id of ids(boxes)) {
          const frames = boxes.filter((box) => box.id === id).map(({ frame }) => frame);
          expect(frames).toEqual(frames.map((_, index) => frames[0] + index));
        }
        expect(trackBoxes(detections.toReversed(), 10)).toEqual(boxes);
      },
    ),
    { numRuns: 30 },
  );
});
