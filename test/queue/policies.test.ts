import { describe, expect, test } from 'vitest';
import { animalLibrary, makeLibrary } from '../support/footage.js';
import { likes, plainViewer } from '../support/plain-viewer.js';
import { Screening } from '../support/screening.js';

const library = animalLibrary();
const idsOf = (screening) => screening.played().map(({ segment }) => segment.clipId);

test('classic takes darkness for interest', () => {
  const screening = new Screening(library, { settings: { policy: 'classic' } }).listen();
  expect(screening.play(200, plainViewer({ liking: likes('bear') })).share('dolphin', 50)).toBeGreaterThan(
    0.9,
  );
});

test('random logs one over the clips on offer, times one over their entry points', () => {
  const chances = new Screening(library, { settings: { policy: 'random' } })
    .play(60)
    .played()
    .map((cut) => cut.probability);
  expect(chances.slice(0, 5).map((chance) => Math.round(1 / chance))).toEqual([160, 150, 140, 130, 130]);
});

test("adaptive's logged chances are how often it makes each choice", () => {
  const alike = makeLibrary(
    [0, 1, 2].map((index) => ({ id: `a-${index}`, fps: 5, luminance: 0.2 + index / 400 })),
  );
  const seeds = 400;
  const paths = new Map();
  for (let seed = 0; seed < seeds; seed++) {
    const cuts = new Screening(alike, { seed }).play(18).all('cut').slice(0, 4);
    const path = cuts.map(({ segment }) => `${segment.clipId}@${segment.fromFrame}`).join();
    const chance = cuts.reduce((product, { probability }) => product * probability, 1);
    paths.set(path, { chance, count: (paths.get(path)?.count ?? 0) + 1 });
  }
  expect(paths.size).toBeGreaterThan(3);
  expect([...paths.values()].reduce((sum, { chance }) => sum + chance, 0)).toSatisfy(
    (sum) => sum > 0.98 && sum < 1.000001,
  );
  for (const { chance, count } of paths.values()) {
    expect(Math.abs(count - seeds * chance)).toBeLessThan(4 * Math.sqrt(seeds * chance) + 1);
  }
});

describe('sequences', () => {
  test('yoked repeats a session to the frame, for another viewer and seed', () => {
    const first = new Screening(library)
      .listen()
      .play(120, plainViewer({ liking: likes('tiger') }))
      .played();
    const sequence = first.map(({ segment, lengthS }) => ({
      clipId: segment.clipId,
      fromFrame: segment.fromFrame,
      lengthS,
    }));
    const second = new Screening(library, { seed: 9, settings: { policy: 'yoked', sequence } }).listen();
    second.play(120, plainViewer({ liking: likes('bear') }));
    const shown = (cuts) =>
      cuts.map(({ segment }) => [segment.clipId, segment.fromFrame, segment.streamStartS.toFixed(4)]);
    expect(shown(second.played()).slice(0, first.length)).toEqual(shown(first));
    expect(new Set(second.played().map(({ probability }) => probability))).toEqual(new Set([1]));
  });

  test('fixed loops, passes over a missing clip, and keeps its place after a pin', () => {
    const sequence = ['bear-1', 'gone', 'eagle-0', 'eagle-0'].map((clipId) => ({ clipId, lengthS: 4 }));
    const screening = new Screening(library, { settings: { policy: 'fixed', sequence } }).play(1);
    screening.send({ type: 'command', command: { name: 'pin', clipId: 'tiger-2' } });
    expect(idsOf(screening.play(40)).slice(0, 6)).toEqual([
      'bear-1',
      'tiger-2',
      'eagle-0',
      'eagle-0',
      'bear-1',
      'eagle-0',
    ]);
  });

  test('fixed without a sequence takes the whole library in order', () => {
    const ids = idsOf(new Screening(library, { settings: { policy: 'fixed' } }).play(135));
    const inOrder = library.clips.map(({ id }) => id).sort();
    expect(ids).toEqual([...inOrder, inOrder[0]]);
  });

  test.each([
    { flashes: false, toFrame: 1200 },
    { flashes: true, toFrame: 300 },
  ])('a whole video plays across its shots, unless another flashes: $flashes', ({ flashes, toFrame }) => {
    const long = makeLibrary([{ id: 'a-0', durationS: 40 }]);
    const { shots } = long.footage('hash-a-0').header;
    shots.push({ ...shots[0], fromFrame: 300, flashes, entries: shots[0].entries.slice(10) });
    Object.assign(shots[0], { toFrame: 300, entries: shots[0].entries.slice(0, 10) });
    const settings = { policy: 'fixed', sequence: [{ clipId: 'a-0', whole: true, lengthS: 99 }] };
    expect(new Screening(long, { settings }).play(45).played()[0]).toMatchObject({
      segment: { toFrame },
      lengthS: toFrame / 30,
    });
  });
});

describe("a user's policy", () => {
  test('has the weights of a clip that it lists twice added up', () => {
    const rank = () => [{ clipId: 'bear-0' }, { clipId: 'bear-0', weight: 2 }, { clipId: 'eagle-0' }];
    const played = new Screening(library, { policy: { rank } }).play(100).played();
    const chances = new Set(played.map(({ segment, probability }) => `${segment.clipId} ${probability}`));
    expect(chances).toEqual(new Set(['bear-0 0.75', 'eagle-0 0.25']));
  });

  test('cannot cut fast enough to flash', () => {
    const rank = ({ clips }) => clips.map(({ id }) => ({ clipId: id, lengthS: 0.01 }));
    const played = new Screening(library, { policy: { rank } }).play(10).played().slice(0, -1);
    expect(Math.min(...played.map(({ lengthS }) => lengthS))).toBeCloseTo(0.5);
  });

  test.each([
    [[], /no option with a weight/],
    [Promise.resolve([]), /must return an array/],
    [['bear-0'], /needs a clipId/],
    [[{ clipId: 'unicorn' }], /"unicorn", which is banned or not in the library/],
    [[{ clipId: 'bear-0', weight: NaN }], /weight for "bear-0"/],
    [[{ clipId: 'bear-0', lengthS: -1 }], /lengthS for "bear-0"/],
    [[{ clipId: 'bear-0', entry: 'start' }], /entry for "bear-0"/],
    [[{ clipId: 'bear-0', parts: { luck: 'high' } }], /"luck" is not a number/],
  ])('is told what is wrong with %j', (options, message) => {
    expect(() => new Screening(library, { policy: { rank: () => options } }).play(1)).toThrow(message);
  });
});

test.each([
  [{ policy: 'best' }, /no policy "best". Choose adaptive, random/],
  [{ policy: 'yoked' }, /needs another session's sequence/],
  [{ smoothness: 2 }, /smoothness/],
  [{ shortestS: 30 }, /shortestS.*above longestS/],
])('the settings %j are refused', (settings, message) => {
  expect(() => new Screening(library, { settings })).toThrow(message);
});
