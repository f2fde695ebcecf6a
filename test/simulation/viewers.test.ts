import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { mean } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { dwellSeparation, settledMm } from '../../bench/simulation/responses.js';
import { loadViewer, VIEWER_NAMES } from '../../src/simulation/viewers.js';
import { Watcher } from '../../src/simulation/watcher.js';
import { scratchFolder } from '../support/folders.js';
import { animalLibrary } from '../support/footage.js';

const topics = ['bear', 'dolphin', 'eagle', 'tiger'];
const viewOf = (topic, more = {}) => ({
  timeS: 0,
  clipId: topic,
  topic,
  luminance: 0.2,
  action: 0.1,
  objects: [],
  ...more,
});
const watchFor = (viewer, seconds, view) => Array.from({ length: 60 * seconds }, () => viewer.watch(view));
const makeViewer = async (name, seed = 0) => (await loadViewer(name))({ seed, topics });

describe('built-in viewers', () => {
  test('give finite measures, and the same again for the same seed', async () => {
    const unit = fc.double({ min: 0, max: 1, noNaN: true });
    const box = fc.record({ label: fc.constant('thing'), x: unit, y: unit, width: unit, height: unit });
    const view = fc.record({
      topic: fc.constantFrom(...topics, 'new topic', null),
      luminance: unit,
      action: unit,
      objects: fc.array(box, { maxLength: 3 }),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...VIEWER_NAMES),
        fc.nat(),
        fc.array(view, { minLength: 1, maxLength: 4 }),
        async (name, seed, views) => {
          const [first, second] = [await makeViewer(name, seed), await makeViewer(name, seed)].map((viewer) =>
            views.flatMap((seen) => watchFor(viewer, 1, viewOf(seen.topic, seen))),
          );
          expect(first).toEqual(second);
          expect(first.flatMap(Object.values).every(Number.isFinite)).toBe(true);
          expect(first.every(({ confidence }) => confidence >= 0 && confidence <= 1)).toBe(true);
        },
      ),
      { numRuns: 40 },
    );
  });

  test('interest moves the pupil by about 0.2 mm, and light by over 1 mm', () => {
    expect(settledMm('liked', 0.2, 30) - settledMm('other', 0.2, 30)).toBeCloseTo(0.2, 1);
    expect(settledMm('other', 0.05, 30) - settledMm('other', 0.6, 30)).toBeGreaterThan(1);
  });

  test('the pupil closes faster than it opens', async () => {
    // One seed has the same noise, so the difference between two of its viewers is the reflex alone.
    const shareAfterOneSecond = async (from, to) => {
      const [changed, steady] = [await makeViewer('no-preference'), await makeViewer('no-preference')];
      for (const viewer of [changed, steady]) watchFor(viewer, 1, viewOf(null, { luminance: from }));
      const after = watchFor(changed, 10, viewOf(null, { luminance: to }));
      const gaps = watchFor(steady, 10, viewOf(null, { luminance: from })).map(
        ({ pupilMm }, look) => after[look].pupilMm - pupilMm,
      );
      const seen = (fromLook) => mean(gaps.slice(fromLook, fromLook + 20).filter(Boolean));
      return seen(50) / seen(580);
    };
    expect(await shareAfterOneSecond(0.05, 0.6)).toBeGreaterThan(0.75);
    expect(await shareAfterOneSecond(0.6, 0.05)).toBeLessThan(0.55);
  });

  test('dwell tells a liked clip from others, but not surely', () => {
    const { clips, footage } = animalLibrary(2);
    const separation = dwellSeparation(clips, footage, 8, 24);
    expect(separation).toBeGreaterThan(0.5);
    expect(separation).toBeLessThan(1.1);
  });

  test('the dolphin lover tires of dolphins, and likes them again after a rest', async () => {
    const viewer = await makeViewer('Dolphin-Lover');
    const dolphins = watchFor(viewer, 300, viewOf('dolphin'));
    expect([dolphins[0].enjoyment, dolphins.at(-1).enjoyment]).toEqual([1, -0.5]);
    expect(watchFor(viewer, 100, viewOf('tiger'))[0].enjoyment).toBe(0);
    expect(viewer.watch(viewOf('dolphin')).enjoyment).toBe(1);
  });

  test('tastes are as their names say', async () => {
    const likings = async (name, action = 0.1, viewedS = 0) => {
      const { character } = await makeViewer(name, 5);
      return topics.map((topic) => character.taste(topic, action, viewedS));
    };
    expect((await likings('one-favourite')).sort()).toEqual([0, 0, 0, 1]);
    expect((await likings('graded')).map((liking) => Math.round(3 * liking)).sort()).toEqual([0, 1, 2, 3]);
    expect(await likings('no-preference')).toEqual([0, 0, 0, 0]);
    expect(await likings('likes:Eagle')).toEqual([0, 0, 1, 0]);
    expect(await likings('calm-lover', 0)).toEqual(await likings('action-lover', 1));
    expect((await likings('changing-taste', 0, 299)).indexOf(1)).not.toBe(
      (await likings('changing-taste', 0, 301)).indexOf(1),
    );
  });

  test('an unknown name or topic is answered with the known ones', async () => {
    await expect(loadViewer('constructor')).rejects.toThrow(/no viewer "constructor".*one-favourite/);
    await expect(makeViewer('likes:yak')).rejects.toThrow(/no topic "yak".*bear, dolphin/);
  });
});

describe('viewer modules', () => {
  const folder = scratchFolder();
  let count = 0;
  const fromSource = (source) => {
    const path = join(folder, `my viewer ${count++}.mjs`);
    writeFileSync(path, source);
    return makeViewer(path);
  };
  const returning = (reaction) => `export default () => ({ watch: () => (${reaction}) })`;

  test.each([
    ['export default {', /could not be loaded/],
    ['export const watch = 1', /must have a default export/],
    ['export default () => { throw new Error("no data") }', /failed to start: Error: no data/],
    ['export default () => ({})', /must return \{ watch \}/],
    [returning('missing'), /failed at 0.00 s: ReferenceError/],
    [returning('undefined'), /must return \{ x, y, pupilMm, confidence \}/],
    [returning('Promise.resolve()'), /at once/],
    [returning('{ x: 0, y: 0, pupil: 3, confidence: 1 }'), /pupilMm must be a number/],
    [returning('{ x: 0, y: 0, pupilMm: 3, confidence: 90 }'), /confidence must be a number from 0 to 1/],
    [returning('{ x: 0, y: 0, pupilMm: 3, confidence: 1, enjoyment: "high" }'), /enjoyment must be a number/],
  ])('%s is refused, with the file and the cause', async (source, cause) => {
    const error = await fromSource(source)
      .then((viewer) => viewer.watch(viewOf('bear')))
      .catch((thrown) => thrown);
    expect(error.message).toMatch(cause);
    expect(error.message).toContain('my viewer');
  });

  test('a blink needs no numbers, and a module cannot change what the engine sees', async () => {
    const viewer = await fromSource(
      'export default () => ({ watch({ objects }) { objects[0].x = 9; return { pupilMm: NaN, confidence: 0 } } })',
    );
    const { clips, footage } = animalLibrary(1);
    const frame = footage(clips[0].hash).frame(0);
    const samples = new Watcher(viewer).watch(0, 0.01, { clip: clips[0], frame });
    expect(samples).toMatchObject([
      { diameter: 0, confidence: 0 },
      { x: 0, y: 0, confidence: 0 },
    ]);
    expect(frame.objects[0].x).toBe(0.5);
  });
});

describe('the watcher', () => {
  test('looks 60 times a second, however time is divided', async () => {
    const create = await loadViewer('graded');
    const watchUntil = (endsS) => {
      const watcher = new Watcher(create({ seed: 1, topics }));
      return endsS.flatMap((toS, index) => watcher.watch(endsS[index - 1] ?? 0, toS, { luminance: 0.3 }));
    };
    expect(watchUntil([2])).toHaveLength(240);
    fc.assert(
      fc.property(fc.array(fc.double({ min: 0, max: 2, noNaN: true })), (timesS) => {
        expect(watchUntil([...timesS.sort((a, b) => a - b), 2])).toEqual(watchUntil([2]));
      }),
      { numRuns: 30 },
    );
  });

  test('passes on only the signals that it declares', async () => {
    const watcher = new Watcher(await makeViewer('graded'), 'pupil');
    expect(watcher.info).toMatchObject({ source: 'simulated', pupilUnit: 'mm', gazeSpace: 'none' });
    expect(new Set(watcher.watch(0, 1, { luminance: 0.3 }).map(({ kind }) => kind))).toEqual(
      new Set(['pupil']),
    );
  });
});
