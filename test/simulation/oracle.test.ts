import { expect, test } from 'vitest';
import { Appetite } from '../../src/simulation/appetite.js';
import { gain } from '../../src/simulation/comparison.js';
import { ORACLE_SLOT_S, planViewing, scoreOracle } from '../../src/simulation/oracle.js';
import { favourite, likesCalm } from '../../src/simulation/tastes.js';
import { gradualTiring, lastingTiring, suddenTiring } from '../../src/simulation/tiring.js';

const offers = ['a', 'b', 'c'].map((topic) => ({ topic, action: 0 }));

function worth(character, plan) {
  const appetite = new Appetite(character);
  return plan.reduce((sum, { topic, action }) => sum + appetite.watch(topic, action, ORACLE_SLOT_S), 0);
}

test.each([gradualTiring(6, 8), suddenTiring(5, 10), lastingTiring(5)])(
  'the plan is the best of all, for $style tiring',
  (tiring) => {
    const character = { taste: (topic) => ({ a: 0.6, b: 1, c: 0.8 })[topic], tiring };
    const slots = 9;
    const everyPlan = Array.from({ length: 3 ** slots }, (_, code) =>
      Array.from({ length: slots }, (_, slot) => offers[Math.floor(code / 3 ** slot) % 3]),
    );
    const best = Math.max(...everyPlan.map((plan) => worth(character, plan)));
    expect(worth(character, planViewing(character, offers, slots * ORACLE_SLOT_S))).toBeGreaterThan(
      best - 0.01 * slots,
    );
    expect(best).toBeGreaterThan(worth(character, Array(slots).fill(offers[1])) + 0.05 * slots);
  },
);

test('more search adds almost nothing to a whole session', () => {
  const character = { taste: favourite('a'), tiring: suddenTiring(100, 150) };
  const [usual, longer] = [undefined, 200].map(
    (moves) => worth(character, planViewing(character, offers, 600, moves)) / (600 / ORACLE_SLOT_S),
  );
  expect(longer - usual).toBeLessThan(0.005);
});

test("it takes each topic's best clip, and scores the whole time", () => {
  const score = scoreOracle(
    { taste: likesCalm, tiring: lastingTiring(Infinity) },
    [
      { topic: 'a', action: 1 },
      { topic: 'a', action: 0 },
    ],
    45,
  );
  expect(score).toMatchObject({
    enjoyment: 1,
    topicS: { a: 45 },
    parts: [{ topicS: { a: 30 } }, { topicS: { a: 15 } }],
  });
});

test("gain is a share of the oracle's, and unknown where there is nothing to gain or nothing told", () => {
  const scores = (...values) => values.map((enjoyment) => ({ enjoyment, topicS: {}, parts: [] }));
  expect(gain(scores(2, 5), scores(1, 2), scores(3, 8))).toEqual({ mean: 0.5, low: 0.5, high: 0.5 });
  expect(gain(scores(2, 5), scores(1, 2), scores(1, 2))).toBeNull();
  expect(gain(scores(null, 5), scores(1, 2), scores(3, 8))).toBeNull();
});
