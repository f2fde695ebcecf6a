import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, inBalancedOrder, orderCount } from '../../src/study/assignment.js';
import { studySchema } from '../../src/study/study.js';

const clips = ['tiger', 'bear', 'eagle', 'dolphin'].map((topic, index) => ({
  id: topic,
  hash: String(index).repeat(32),
  shotIndex: 0,
  topic,
  title: topic,
}));
const draft = {
  version: 1,
  name: 'A',
  mode: 'stream',
  clips,
  model: null,
  modelHash: '',
  minutes: 1,
  seed: 1,
  groups: [],
  questions: [],
};
const [adaptive, random, yoked] = [
  { name: 'a', policy: 'adaptive' },
  { name: 'r', policy: 'random' },
  { name: 'y', policy: 'yoked', follows: 'a' },
];

function run(study, groups) {
  const taken = [];
  for (const group of groups) {
    taken.push({
      sessionId: `s${taken.length}`,
      place: assign('study-a', study, taken, group),
      groups: group ? [group] : [],
      completed: true,
    });
  }
  return taken;
}

const spread = (options, chosen) => {
  const counts = options.map((option) => chosen.filter((each) => each === option).length);
  return Math.max(...counts) - Math.min(...counts);
};

test('conditions, and openings within them, stay in balance in each group, and yoked pairs match', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.array(fc.constantFrom('young', 'old'), { maxLength: 40, size: 'max' }),
      (seed, groups) => {
        const taken = run(
          studySchema.parse({ ...draft, seed, conditions: [adaptive, random, yoked] }),
          groups,
        );
        for (const group of ['young', 'old']) {
          const places = taken.filter((session) => session.groups[0] === group).map(({ place }) => place);
          expect(
            spread(
              ['a', 'r', 'y'],
              places.map(({ condition }) => condition),
            ),
          ).toBeLessThanOrEqual(1);
          for (const name of ['a', 'r']) {
            expect(
              spread(
                [0, 1, 2, 3],
                places.filter(({ condition }) => condition === name).map(({ order }) => order),
              ),
            ).toBeLessThanOrEqual(1);
          }
        }
        const followers = taken.filter(({ place }) => place.condition === 'y');
        expect(new Set(followers.map(({ place }) => place.follows)).size).toBe(followers.length);
        for (const { place, groups } of followers) {
          expect(taken.find(({ sessionId }) => sessionId === place.follows)).toMatchObject({
            groups,
            place: { condition: 'a', order: place.order },
          });
        }
      },
    ),
  );
});

test('nobody is yoked to a session that is still running', () => {
  const study = studySchema.parse({ ...draft, conditions: [adaptive, yoked] });
  const [first] = run(study, [null]);
  expect(assign('study-a', study, [{ ...first, completed: false }], null).condition).toBe('a');
  expect(assign('study-a', study, [first], null)).toMatchObject({ condition: 'y', follows: 's0' });
});

test('the seed decides who gets which condition', () => {
  const orders = [1, 2, 3, 4].map((seed) =>
    run(studySchema.parse({ ...draft, seed, conditions: [adaptive, random] }), Array(12).fill(null))
      .map(({ place }) => place.condition)
      .join(''),
  );
  expect(new Set(orders).size).toBe(4);
});

test.each([2, 3, 4, 5, 6])(
  'over a whole set of orders, each of %i videos takes each place and follows each other equally often',
  (size) => {
    const items = [...Array(size).keys()];
    const rows = [...Array(orderCount(size)).keys()].map((order) => inBalancedOrder(items, order, 7));
    for (const at of items)
      expect(
        spread(
          items,
          rows.map((row) => row[at]),
        ),
      ).toBe(0);
    const pairs = items.flatMap((a) => items.filter((b) => b !== a).map((b) => `${a}${b}`));
    expect(
      spread(
        pairs,
        rows.flatMap((row) => row.slice(1).map((item, at) => `${row[at]}${item}`)),
      ),
    ).toBe(0);
  },
);

test.each([
  [{ conditions: [] }, /at least one condition/],
  [{ conditions: [yoked] }, /must follow a condition/],
  [{ conditions: [adaptive, { ...random, name: 'A' }] }, /one name/],
  [{ mode: 'comparison', conditions: [], clips: [clips[0]] }, /2 to 50 videos/],
  [{ conditions: [adaptive], version: 2 }, /newer Fovea/],
])('a study with %j is refused', (change, message) => {
  expect(studySchema.safeParse({ ...draft, ...change }).error.issues[0].message).toMatch(message);
});
