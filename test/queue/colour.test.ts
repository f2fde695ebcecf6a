import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.js';
import { ColourIndex } from '../../src/queue/colour-index.js';
import { colourDistance, colourOf } from '../../src/queue/colour.js';
import { histogramOf } from '../support/footage.js';

test('the distance is the mean move of pixels matched in order of level', () => {
  const channel = fc.array(fc.integer({ min: 0, max: 31 }), { minLength: 16, maxLength: 16 });
  const picture = fc.tuple(channel, channel, channel);
  const colour = (channels) => {
    const histogram = new Float32Array(96);
    channels.forEach((levels, at) => levels.forEach((level) => (histogram[32 * at + level] += 1 / 16)));
    return colourOf(histogram);
  };
  const inOrder = (channels) => channels.flatMap((levels) => levels.toSorted((a, b) => a - b));
  fc.assert(
    fc.property(picture, picture, (first, second) => {
      const moves = inOrder(first).map((level, at) => Math.abs(level - inOrder(second)[at]) / 32);
      expect(colourDistance(colour(first), colour(second))).toBeCloseTo(
        moves.reduce((a, b) => a + b) / 48,
        6,
      );
      const whole = colourDistance(colour(first), colour(second));
      expect(colourDistance(colour(first), colour(second), whole)).toBe(whole);
      expect(colourDistance(colour(first), colour(second), whole - 1e-9)).toBe(Infinity);
    }),
  );
});

test('the index finds what a full search finds, however it was filled and filtered', () => {
  const batches = fc.array(fc.integer({ min: 0, max: 150 }), { maxLength: 6 });
  fc.assert(
    fc.property(fc.nat(), batches, fc.integer({ min: 0, max: 8 }), (seed, sizes, count) => {
      const { uniform } = seededRandom(seed);
      const coarse = () => Math.round(uniform() * 12) / 12;
      const colour = () => colourOf(histogramOf([coarse(), coarse(), coarse()], 0.05 + coarse() / 4));
      const index = new ColourIndex();
      const items = sizes.flatMap((size) => {
        const batch = Array.from({ length: size }, () => ({
          colour: colour(),
          owner: Math.floor(uniform() * 60),
        }));
        index.add(batch);
        return batch;
      });
      const [query, accepts] = [colour(), (owner) => owner % 3 > 0];
      const best = new Map();
      for (const { colour, owner } of items.filter(({ owner }) => accepts(owner))) {
        best.set(owner, Math.min(best.get(owner) ?? Infinity, colourDistance(query, colour)));
      }
      const expected = [...best.values()].sort((a, b) => a - b).slice(0, count);
      expect(index.nearest(query, count, accepts).map(({ distance }) => distance)).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});
