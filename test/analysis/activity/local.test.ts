import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluateActivity } from '../../../src/analysis/activity/evaluate.js';
import { classifyWindow } from '../../../src/analysis/activity/local/classify.js';
import { withoutBursts } from '../../../src/analysis/activity/local/features/bursts.js';
import { featureCount, featuresOf } from '../../../src/analysis/activity/local/features/index.js';
import { growForest, vote } from '../../../src/analysis/activity/local/forest.js';
import { openActivityModel, saveActivityModel } from '../../../src/analysis/activity/local/model.js';
import { signalOf } from '../../../src/analysis/activity/local/signal.js';
import { trainActivityModel, TrainingSet } from '../../../src/analysis/activity/local/train.js';
import { medianOf, quantiles } from '../../../src/analysis/activity/quantiles.js';
import { scoreOf } from '../../../src/analysis/activity/score.js';
import { seededRandom } from '../../../src/math/random.js';
import { deskGaze } from '../../support/desk-gaze.js';
import { scratchFolder } from '../../support/folders.js';
import { simulatedPeople, stays, trackOf, windowOf } from './gaze.js';

const shipped = openActivityModel();
const features = (window, usesSize = false) => featuresOf(signalOf(window, window.startS), usesSize);
/** Four lines of eight words. */
const reading = (rateHz) =>
  stays(
    Array.from({ length: 32 }, (_, word) => [0.2 + 0.08 * (word % 8), 0.3 + 0.03 * (word >> 3), 1 / 3]),
    rateHz,
  );

it('finds the quantiles that sorting would, among ties too', () => {
  const value = fc.oneof(fc.integer({ min: 1, max: 3 }), fc.double({ min: 1, max: 1e3, noNaN: true }));
  const shares = [0, 0.1, 0.1, 0.5, 0.95, 1];
  fc.assert(
    fc.property(fc.array(value, { maxLength: 80, size: 'max' }), (values) => {
      const sorted = Float64Array.from(values).sort();
      expect(quantiles(Float64Array.from([...values, -1]), shares, values.length)).toEqual(
        shares.map((share) => sorted[Math.round(share * (values.length - 1))] ?? 0),
      );
      expect(medianOf(Float64Array.from(values))).toBe(median(values) ?? 0);
    }),
    { seed: 1 },
  );
});

describe('features', () => {
  it('do not change with position, scale or the clock', () => {
    const number = (min, max) => fc.double({ min, max, noNaN: true });
    fc.assert(
      fc.property(
        fc.nat(1000),
        number(0.001, 1),
        number(-0.5, 0.5),
        number(0, 1e5),
        (person, scale, shift, originS) => {
          const rows = deskGaze('browse', { person, seconds: 10, faults: 0.3 });
          const moved = rows.map(([timeS, x, y]) => [originS + timeS, scale * x + shift, scale * y - shift]);
          const [before, after] = [rows, moved].map((some) =>
            features(windowOf(some, { widthDeg: 4, heightDeg: 2.3 })),
          );
          expect(Math.max(...before.map((value, at) => Math.abs(value - after[at])))).toBeLessThan(1e-3);
        },
      ),
      { numRuns: 30 },
    );
  });

  it('include size only when asked to', () => {
    const [small, large] = [20, 40].map((widthDeg) =>
      features(windowOf(reading(30), { widthDeg, heightDeg: widthDeg }), true),
    );
    expect(large.at(-1) - small.at(-1)).toBeCloseTo(Math.log(2));
    expect([large.length, features(windowOf(reading(30))).length]).toEqual([
      featureCount(true),
      featureCount(false),
    ]);
  });

  it('are finite for any gaze', () => {
    const place = fc.oneof(fc.constantFrom(0.5, undefined), fc.double({ min: -1, max: 2, noNaN: true }));
    fc.assert(
      fc.property(
        fc.array(fc.tuple(place, place, fc.constantFrom(0.04, 0.1, 3)), {
          minLength: 1,
          maxLength: 60,
          size: 'max',
        }),
        (places) => {
          const window = windowOf(stays([...places, [0.5, 0.5, 10]]));
          expect(window.problem || (features(window, true) ?? []).every(Number.isFinite)).toBeTruthy();
        },
      ),
    );
  });

  it('take a burst of wild samples for a blink, and keep a saccade', () => {
    const random = seededRandom(1);
    const rows = stays([
      [0.3, 0.5, 5],
      [0.7, 0.5, 5],
    ]).map(([timeS, x, y]) => [timeS, x + 0.002 * random.normal(), y]);
    [0.9, 0.6, 1.2].forEach((y, offset) => (rows[60 + offset][2] = y));
    const { y, isSeen } = withoutBursts(signalOf(windowOf(rows), 0));
    expect([...isSeen.keys()].filter((slot) => !isSeen[slot])).toEqual([60, 61, 62]);
    expect(Math.max(...y)).toBe(0);
  });
});

describe('the shipped model', () => {
  it.each([15, 30, 60, 120, 1000])('knows reading at %i Hz, and says why', (rateHz) => {
    const { activity, reason, probabilities } = classifyWindow(windowOf(reading(rateHz)), shipped);
    expect(activity).toBe('reading');
    expect(reason).toMatch(/saccades that go right: \d+% \(usually \d+% against \d+%\)/);
    expect(probabilities.reading + probabilities.search + probabilities.inspection).toBeCloseTo(1);
  });

  it('does not take other looking for reading', () => {
    const windows = trackOf(deskGaze('play', { seconds: 100, faults: 0.2 })).windows();
    expect(windows.map((window) => classifyWindow(window, shipped).activity)).not.toContain('reading');
  });

  it('answers "unknown" with the reason', () => {
    const label = (rows) => classifyWindow(windowOf(rows), shipped);
    expect(label(reading(30).slice(0, 100))).toMatchObject({
      activity: 'unknown',
      reason: expect.stringMatching(/^Too short/),
      probabilities: null,
    });
    expect(label(stays([[0.5, 0.5, 10]]))).toMatchObject({
      activity: 'unknown',
      reason: 'The gaze does not move at all.',
    });
  });
});

it('grows trees that learn what no line can', () => {
  const { normal } = seededRandom(1);
  const columns = [0, 1, 2].map(() => Float32Array.from({ length: 400 }, normal));
  const rows = [true, false].map((isSame) =>
    [...columns[0].keys()].filter((row) => columns[0][row] * columns[1][row] > 0 === isSame),
  );
  const forest = growForest(columns, rows, seededRandom(2));
  const corners = [
    [1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
  ];
  expect(corners.map((corner) => Math.round(vote(forest, [...corner, 0], 2)[0]))).toEqual([1, 1, 0, 0]);
});

describe('training on simulated people', () => {
  const recordings = simulatedPeople([1, 2, 3], ['read', 'play'], { faults: 0.5 });

  it('learns nothing from the person left out', async () => {
    const odd = { ...recordings[0], person: 'p2', activity: 'juggle' };
    const held = (await TrainingSet.of([...recordings, odd])).fit('p2');
    const without = await trainActivityModel(recordings.filter(({ person }) => person !== 'p2'));
    expect([held.card, held.forest, held.cues]).toEqual([without.card, without.forest, without.cues]);
    held.discriminant.weights[0].forEach((weight, at) =>
      expect(weight).toBeCloseTo(without.discriminant.weights[0][at], 4),
    );
  });

  it('labels new people at each window length', async () => {
    const result = await evaluateActivity(recordings, { windowsS: [10, 25] });
    expect(result).toMatchObject({
      windowS: 10,
      windows: 36,
      people: 3,
      chance: 0.5,
      classes: ['play', 'read'],
      llm: null,
    });
    expect(result.byWindow.map(({ windows }) => windows)).toEqual([36, 12]);
    for (const { accuracy } of result.byWindow) expect(accuracy).toBeGreaterThan(0.85);
  });

  it('scores badly where only the person tells the label', async () => {
    const swapped = recordings
      .slice(0, 4)
      .map((one, at) => ({ ...one, activity: recordings[at < 2 ? at : at ^ 1].activity }));
    expect((await evaluateActivity(swapped)).accuracy).toBeLessThan(0.3);
    await expect(evaluateActivity(recordings.slice(0, 2))).rejects.toThrow(/needs usable recordings of two/);
  });
});

it('widens an interval where people differ, and counts "unknown" as wrong', () => {
  const guesses = (hitsByPerson) =>
    hitsByPerson.flatMap((hits, person) =>
      Array.from({ length: 20 }, (_, at) => ({
        person: `p${person}`,
        activity: 'a',
        guess: at < hits ? 'a' : 'unknown',
      })),
    );
  const [alike, unlike] = [
    [16, 16, 16, 16, 16],
    [20, 20, 20, 12, 8],
  ].map((hits) => scoreOf(guesses(hits), ['a', 'b']));
  // Wilson's interval for 80 of 100.
  expect(alike).toMatchObject({
    accuracy: 0.8,
    interval: { low: expect.closeTo(0.711, 3), high: expect.closeTo(0.867, 3) },
  });
  expect(alike.confusion.a).toEqual({ a: 80, b: 0, unknown: 20 });
  expect(unlike.interval).toEqual({ low: expect.closeTo(0.449, 3), high: 1 });
});

it('stores a model, and refuses one that is newer, damaged or something else', async () => {
  const path = join(scratchFolder(), 'model.json');
  await saveActivityModel(shipped, path);
  expect(openActivityModel(path)).toEqual(shipped);
  const opening = (change) => () => (
    writeFileSync(path, JSON.stringify({ ...shipped, ...change })),
    openActivityModel(path)
  );
  expect(opening({ version: 2, card: null })).toThrow(/a newer Fovea wrote it/);
  expect(opening({ forest: [[0, 0.5, 0]] })).toThrow(/do not fit together/);
  expect(opening({ card: { ...shipped.card, usesSize: true } })).toThrow(/do not fit together/);
  expect(opening({ kind: undefined })).toThrow(/not a model from "fovea activity train"/);
});
