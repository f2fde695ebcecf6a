import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/math/random.js';
import { agreementWithOthers } from '../../src/study/agreement.js';
import { estimateGap, estimateMean } from '../../src/study/estimates.js';
import { judge, withinGroup } from '../../src/study/verdict.js';

/** A row per viewer, and a column per contender. `extra(viewer, contender)` adds to a score. */
function within(rows, extra = undefined, leastSd = 0) {
  const contenders = rows[0].map((_, column) => ({
    name: 'ABCDE'[column],
    scores: rows.map((row, viewer) => ({
      pair: `v${viewer}`,
      groups: [],
      value: row[column],
      ...extra?.(viewer, column),
    })),
  }));
  return { contenders, isWithinViewers: true, leastSd };
}
const noisy = (random, viewers, means) =>
  Array.from({ length: viewers }, () => means.map((mean) => mean + random.normal()));
const winRate = (studies, study) =>
  Array.from({ length: studies }, study).filter(({ winner }) => winner).length / studies;

describe('estimates', () => {
  it("match SciPy's Welch test and regression", () => {
    const gap = estimateGap(estimateMean([5, 6, 4, 7, 6, 5]), estimateMean([3, 5, 4, 2, 4]));
    expect(gap.mean / gap.standardError).toBeCloseTo(2.85357, 4);
    expect(gap.freedom).toBe(8);
    const adjusted = estimateMean([1.2, 0.7, 1.5, 0.9, -0.1, 0.4], [1, 1, 1, 1, -1, -1]);
    expect(adjusted.mean).toBeCloseTo(0.6125, 6);
    expect(adjusted.standardError).toBeCloseTo(0.15194, 5);
  });

  it('give one viewer no interval', () => {
    expect(estimateMean([3])).toMatchObject({ mean: 3, low: null, high: null });
  });
});

describe('a verdict', () => {
  it.each([2, 3, 5])('names a winner among %i equals in at most about one study in twenty', (count) => {
    const random = seededRandom(count);
    const rate = winRate(2000, () => judge(within(noisy(random, 12, Array(count).fill(0)))));
    expect(rate).toBeLessThan(0.065);
    if (count === 2) expect(rate).toBeGreaterThan(0.035);
  });

  it('asks for as many more viewers as settle the gap four times in five', () => {
    const rows = Array.from({ length: 12 }, (_, viewer) => [
      0.6 + (viewer % 2 ? 1 : -1) * Math.sqrt(11 / 6),
      0,
    ]);
    const { winner, leads } = judge(within(rows));
    expect(winner).toBeNull();
    const random = seededRandom(1);
    const rate = winRate(1000, () => judge(within(noisy(random, 12 + leads[0].moreViewers, [0.6, 0]))));
    expect(rate).toBeGreaterThan(0.75);
    expect(rate).toBeLessThan(0.85);
  });

  it('is not fooled by coming first, when the orders are out of balance', () => {
    const isAFirst = (viewer) => viewer < 24;
    const rows = noisy(seededRandom(2), 30, [0, 0]).map(([a, b], viewer) =>
      isAFirst(viewer) ? [a + 4, b] : [a, b + 4],
    );
    expect(judge(within(rows)).winner).toBe('A');
    const place = (viewer, column) => ({ place: isAFirst(viewer) === (column === 0) ? -0.5 : 0.5 });
    expect(judge(within(rows, place)).winner).toBeNull();
    expect(judge(within(rows.slice(0, 24), place)).leads[0].outcome).toBe('one order');
  });

  it('names no winner by a gap that brightness could cause, however many agree', () => {
    const rows = noisy(seededRandom(3), 500, [0.3, 0]);
    expect(judge(within(rows)).winner).toBe('A');
    const { winner, leads } = judge(within(rows, (_, column) => ({ lightDoubt: column * 0.5 })));
    expect(winner).toBeNull();
    expect(leads[0]).toMatchObject({ outcome: 'within brightness', lightAllowance: 0.5, moreViewers: null });
  });

  it('needs three viewers, and data on every contender', () => {
    expect(
      judge(
        within([
          [7, 1],
          [7, 1.01],
        ]),
      ).leads[0].outcome,
    ).toBe('too few');
    const contest = within(noisy(seededRandom(4), 12, [9, 0]));
    contest.contenders.push({ name: 'C', scores: [] });
    expect(judge(contest)).toMatchObject({ winner: null, unseen: ['C'] });
  });

  it('does not take a few equal answers for certainty', () => {
    expect(judge(within(Array(3).fill([5, 4]), undefined, 0.29)).winner).toBeNull();
    expect(judge(within(Array(12).fill([5, 4]), undefined, 0.29)).winner).toBe('A');
  });

  it('uses yoked pairs where there are some', () => {
    const contest = {
      ...within([1, 7, 3, 5, 2].map((level, at) => [level + 1 + at / 50, level])),
      isWithinViewers: false,
    };
    expect(judge(contest)).toMatchObject({ winner: 'A', leads: [{ isPaired: true }] });
    for (const score of contest.contenders[1].scores) score.pair += ' apart';
    expect(judge(contest)).toMatchObject({ winner: null, leads: [{ isPaired: false }] });
  });

  it('can differ by group', () => {
    const rows = noisy(seededRandom(5), 12, [0, 0]).map(([a, b], viewer) =>
      viewer % 2 ? [a + 5, b] : [a, b + 5],
    );
    const contest = within(rows, (viewer) => ({ groups: [viewer % 2 ? 'odd' : 'even'] }));
    expect(
      [contest, withinGroup(contest, 'odd'), withinGroup(contest, 'even')].map((one) => judge(one).winner),
    ).toEqual([null, 'A', 'B']);
  });

  it("does not depend on each viewer's own level, or on the order of the list", () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 1, max: 15 }), (seed, viewers) => {
        const random = seededRandom(seed);
        const rows = noisy(random, viewers, [1.5, 0, 0]);
        const shifted = within(rows.map((row, viewer) => row.map((value) => value + viewer ** 2)));
        shifted.contenders.reverse();
        expect(judge(shifted).winner).toBe(judge(within(rows)).winner);
      }),
    );
  });
});

describe('agreement', () => {
  const trace = (value, from = 0) => new Map(Array.from({ length: 200 }, (_, at) => [from + at, value(at)]));

  it('leaves the viewer out of the mean that they are compared with', () => {
    const random = seededRandom(6);
    for (const value of agreementWithOthers([trace(random.normal), trace(random.normal)]))
      expect(Math.abs(value)).toBeLessThan(0.2);
  });

  it('finds the one who differs, and is unknown without shared time', () => {
    const [first, , , odd, apart] = agreementWithOthers([
      ...Array(3).fill(trace(Math.sin)),
      trace((at) => -Math.sin(at)),
      trace(Math.sin, 900),
    ]);
    expect(first).toBeCloseTo(1);
    expect(odd).toBeCloseTo(-1);
    expect(apart).toBeNull();
  });
});
