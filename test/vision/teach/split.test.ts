import { expect, test } from 'vitest';
import { holdAside, sampleExamples } from '../../../src/vision/teach/split.js';

const pictures = (pictureLabel, length) =>
  Array.from({ length }, (_, index) => ({ path: `${pictureLabel}/${index}`, boxes: [], pictureLabel }));
const countOf = (examples, label) =>
  [...examples].filter(({ pictureLabel }) => pictureLabel === label).length;

test('one class out of a large set gets its full share, and all the others share one', () => {
  const others = Array.from({ length: 80 }, (_, index) => pictures(`other ${index}`, 30)).flat();
  const sample = sampleExamples([...others, ...pictures('tiger', 300)], ['tiger'], 0);
  expect([countOf(sample, 'tiger'), sample.length]).toEqual([200, 400]);
});

test('a fifth of each class is held aside, and one of three', () => {
  const held = holdAside([...pictures('tiger', 20), ...pictures('deer', 3)], ['tiger', 'deer'], 0);
  expect([countOf(held, 'tiger'), countOf(held, 'deer')]).toEqual([4, 1]);
});
