import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairUp } from '../../src/vision/assignment.js';

const MOST_COST = 10;

function leastTotal([line, ...rest]: number[][], taken = []) {
  if (!line) return 0;
  const totals = line.map((cost, column) =>
    taken.includes(column) ? Infinity : cost + leastTotal(rest, [...taken, column]),
  );
  return Math.min(MOST_COST + leastTotal(rest, taken), ...totals);
}

test('pairs as cheaply as trying every way does, in order of row', () => {
  const lines = (width) =>
    fc.array(fc.array(fc.nat(20), { minLength: width, maxLength: width }), { maxLength: 5 });
  fc.assert(
    fc.property(fc.nat(5).chain(lines), (costs: number[][]) => {
      const pairs = pairUp(costs, MOST_COST);
      const rows = pairs.map(([row]) => row);
      expect(rows).toEqual([...new Set(rows)].sort());
      expect(new Set(pairs.map(([, column]) => column)).size).toBe(pairs.length);
      const saved = pairs.reduce((total, [row, column]) => total + MOST_COST - costs[row][column], 0);
      expect(MOST_COST * costs.length - saved).toBe(leastTotal(costs));
    }),
  );
});
