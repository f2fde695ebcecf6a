import fc from 'fast-check';
import { expect, test } from 'vitest';
import { regionsAt, retimeRegion, withKey } from '../../src/fvid/regions.js';
import { regionsSchema } from '../../src/library/regions.js';

const logo = {
  label: 'logo',
  fromFrame: 5,
  toFrame: 40,
  keys: [
    { frame: 10, x: 0.25, y: 0.5, width: 0.125, height: 0.25 },
    { frame: 30, x: 0.75, y: 0.25, width: 0.375, height: 0.25 },
  ],
};

test.each([
  ['rests before its first key', 5, { x: 0.25, y: 0.5, width: 0.125 }],
  ['moves evenly between keys', 15, { x: 0.375, y: 0.4375, width: 0.1875 }],
  ['rests after its last key', 39, { x: 0.75, y: 0.25, width: 0.375 }],
])('a region %s', (_name, frame, box) => {
  expect(regionsAt([logo], frame)).toEqual([{ ...box, height: 0.25, label: 'logo', trackId: -1 }]);
});

test('a region is absent outside its span, and keeps its id when others are', () => {
  expect([4, 40].flatMap((frame) => regionsAt([logo], frame))).toEqual([]);
  expect(regionsAt([logo, { ...logo, toFrame: 99 }], 50)).toMatchObject([{ trackId: -2 }]);
});

test('keys set in any order give a valid region that meets the last, at any frame rate', () => {
  const share = fc.double({ min: 0.01, max: 1, noNaN: true });
  const key = fc.record({ frame: fc.nat(60), x: share, y: share, width: share, height: share });
  fc.assert(
    fc.property(fc.array(key, { minLength: 1 }), fc.constantFrom(0.2, 25 / 30, 2), (keys, ratio) => {
      const region = keys.reduce(withKey, logo);
      const { frame, ...box } = keys.at(-1);
      expect(regionsAt([region], frame)).toMatchObject([box]);
      expect(regionsSchema.safeParse([region, retimeRegion(region, ratio)]).error).toBeUndefined();
    }),
  );
});
