import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chanceOfPlace, drawPlace } from '../../src/queue/draw.js';

test('each chance is the share of all dice that draw that place', () => {
  const option = fc.record({
    weight: fc.integer({ min: 0, max: 4 }),
    allowed: fc.array(fc.boolean(), { minLength: 1, maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.array(option, { minLength: 1, maxLength: 5 }), (options) => {
      const totalWeight = options.reduce((sum, { weight }) => sum + weight, 0);
      fc.pre(totalWeight > 0);
      const lots = {
        count: options.length,
        totalWeight,
        weight: (at) => options[at].weight,
        entryCount: (at) => options[at].allowed.length,
        isAllowed: ({ option, entry }) => options[option].allowed[entry],
      };
      const drawn = Array.from({ length: 6 * totalWeight }, (_, cell) =>
        drawPlace(lots, [(Math.floor(cell / 6) + 0.5) / totalWeight, ((cell % 6) + 0.5) / 6]),
      );
      expect(drawn.includes(null)).toBe(!options.some(({ allowed }) => allowed.includes(true)));
      options.forEach(({ allowed }, option) =>
        allowed.forEach((_, entry) => {
          const count = drawn.filter((place) => place?.option === option && place.entry === entry).length;
          expect(chanceOfPlace(lots, { option, entry })).toBeCloseTo(count / drawn.length, 10);
        }),
      );
    }),
  );
});
