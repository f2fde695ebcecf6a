import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EYE_LOOKAHEAD_S, EyeStream } from '../../src/gaze/eye-stream.js';
import { seededRandom } from '../../src/math/random.js';
import { gaze, LIVE, pupil, scanpathDeg, stepsOf, timesS, within } from '../support/eyes.js';

const watching = (toS, rateHz = 120, fromS = 0) =>
  timesS(toS, rateHz, fromS).flatMap((timeS) => [
    pupil(timeS, 4 + 0.3 * Math.sin(timeS - fromS)),
    gaze(timeS, 0.2 + scanpathDeg(timeS - fromS) / 40),
  ]);
const all = (samples, toS) => {
  const stream = new EyeStream(LIVE);
  stream.push(samples);
  return stream.advanceTo(toS);
};
const blinksIn = (steps) => steps.filter((step) => step.blinked).length;

test.each([15, 30, 60, 200])('steps tell fixation from pursuit, with its velocity, at %i Hz', (rateHz) => {
  const steps = stepsOf(watching(6, rateHz));
  expect([0.5, 1.5, 3, 5.5].map((timeS) => steps.at(timeS).movement)).toEqual([
    'fixation',
    'fixation',
    'pursuit',
    'fixation',
  ]);
  expect(steps.at(3).velocityPerS.x).toBeCloseTo(6 / 40, 3);
  expect(steps.at(0.5).gaze.x).toBeCloseTo(0.2);
  const first = steps.find((step) => step.endedFixation).endedFixation;
  expect(first.x).toBeCloseTo(0.2, 2);
  expect(Math.abs(first.durationS - 1)).toBeLessThan(0.1);
});

test('NSLR-HMM runs live too', () => {
  const steps = stepsOf(watching(6, 200), {}, { classifier: 'nslr-hmm' });
  expect(steps.filter((step) => within(step.timeS, 0.1, 5.9) && step.movement === 'lost')).toEqual([]);
  expect(steps.at(3).movement).toBe('pursuit');
  expect(steps.at(0.5).movement).toBe('fixation');
});

test('all timestamps negative give the same steps', () => {
  const [plain, negative] = [stepsOf(watching(6)), stepsOf(watching(-323_794, 120, -323_800))];
  for (const timeS of [0.5, 3, 5]) {
    expect(negative.at(timeS - 323_800).pupil).toBeCloseTo(plain.at(timeS).pupil, 5);
    expect(negative.at(timeS - 323_800).movement).toBe(plain.at(timeS).movement);
  }
});

test('gaze at 10.020, 10.012, 10.024 s, and twice at one time, gives no negative dwell or infinite speed', () => {
  const odd = [10.02, 10.012, 10.024, 10.024, 10.024 + 1e-9].map((timeS, index) =>
    gaze(timeS, 0.5 + index / 1000),
  );
  const steps = all(
    [
      ...timesS(10, 120, 9).map((timeS) => gaze(timeS, 0.5)),
      ...odd,
      ...timesS(11, 120, 10.03).map((timeS) => gaze(timeS, 0.5)),
    ],
    12,
  );
  expect(steps.flatMap((step) => step.endedFixation?.durationS ?? [])).toEqual([expect.closeTo(2, 1)]);
  expect(Math.max(...steps.map((step) => Math.abs(step.velocityPerS?.x ?? 0)))).toBeLessThan(0.05);
});

test('a spike from one badly seen eye breaks no fixation', () => {
  const steps = stepsOf(timesS(3).map((timeS, index) => gaze(timeS, index % 50 === 25 ? 0.9 : 0.5)));
  expect(steps.filter((step) => step.endedFixation)).toHaveLength(0);
  expect(Math.max(...steps.map((step) => step.gaze?.x ?? 0))).toBeCloseTo(0.5);
});

test('400 ms of silence is unknown: no blink, and no gaze', () => {
  const steps = stepsOf(watching(2).filter(({ timeS }) => !within(timeS, 0.4, 0.8)));
  expect(steps.at(0.6)).toMatchObject({ pupil: null, gaze: null, gazeQuality: 0, movement: 'lost' });
  expect(blinksIn(steps)).toBe(0);
});

describe('blinks', () => {
  const closed = (fromS, toS) =>
    watching(4).map((sample) => (within(sample.timeS, fromS, toS) ? { ...sample, confidence: 0.1 } : sample));
  const edges = (pattern, fromS) =>
    [...pattern].map((letter, index) => ({
      kind: 'blink',
      timeS: fromS + index * 0.04,
      edge: letter === 'v' ? 'onset' : 'offset',
    }));

  test('are derived where the tracker sends none, from pupils or from gaze alone', () => {
    const steps = stepsOf(closed(1.5, 1.7));
    expect(steps.at(1.6).movement).toBe('blink');
    expect(blinksIn(steps)).toBe(1);
    expect(
      blinksIn(
        stepsOf(
          closed(1.5, 1.7).filter(({ kind }) => kind === 'gaze'),
          { pupilUnit: 'none' },
        ),
      ),
    ).toBe(1);
  });

  test.each(['vvvv^^^^', 'v^v^v^v^', 'vv^v^^v^'])(
    'four onsets and four offsets in 300 ms are one blink: %s',
    (pattern) => {
      expect(blinksIn(stepsOf([...watching(4), ...edges(pattern, 1.5)]))).toBe(1);
      expect(blinksIn(stepsOf([...closed(1.5, 1.75), ...edges(pattern, 1.5)]))).toBe(1);
    },
  );

  test('an onset with no offset is lost tracking, and so is a long closure', () => {
    for (const toS of [3, 4]) {
      const steps = stepsOf([...closed(1.5, toS), ...edges('v', 1.5)]);
      expect(blinksIn(steps)).toBe(0);
      expect(steps.at(2.5).movement).toBe('lost');
    }
  });

  test('a pointer that leaves does not blink', () => {
    const samples = closed(1.5, 1.7).filter(({ kind }) => kind === 'gaze');
    expect(blinksIn(stepsOf(samples, { source: 'pointer', pupilUnit: 'none' }))).toBe(0);
  });
});

test('samples older than the returned steps decide nothing', () => {
  const [plain, fed] = [new EyeStream(LIVE), new EyeStream(LIVE)];
  for (const stream of [plain, fed]) stream.advanceTo(3);
  fed.push(timesS(3).map((timeS) => pupil(timeS, 8)));
  for (const stream of [plain, fed]) stream.push(watching(5, 120, 3));
  expect(fed.advanceTo(5)).toEqual(plain.advanceTo(5));
});

test('a leap of years in time returns at once', () => {
  const steps = all([...watching(1), ...watching(1e8 + 1, 120, 1e8)], 1e8 + 1);
  expect(steps.length).toBeLessThan(40_000);
  expect(steps.at(-2).pupil).not.toBeNull();
});

test('a step depends on nothing beyond its look-ahead, nor on the order of arrival', () => {
  const samples = watching(5, 60);
  const expected = all(samples, 5);
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 45 }), fc.nat(), (tenth, seed) => {
      const known = samples.filter(({ timeS }) => timeS <= tenth / 10 + EYE_LOOKAHEAD_S + 1e-6);
      expect(all(seededRandom(seed).shuffle(known), tenth / 10)).toEqual(expected.slice(0, tenth));
    }),
    { numRuns: 20 },
  );
});

test('whatever comes in, steps are consecutive and hold only finite numbers', () => {
  const value = fc.oneof(fc.double(), fc.double({ min: 0, max: 6, noNaN: true }));
  const timeS = fc.integer({ min: 0, max: 600 }).map((tick) => tick / 200);
  const sample = fc.oneof(
    fc.tuple(timeS, value, value, fc.constantFrom(0, 1)).map((parts) => pupil(...parts)),
    fc.tuple(timeS, value, value, value).map((parts) => gaze(...parts)),
  );
  fc.assert(
    fc.property(
      fc.array(sample, { minLength: 100, maxLength: 400 }),
      fc.constantFrom('rules', 'nslr-hmm', 'idt'),
      (samples, classifier) => {
        const steps = stepsOf(samples, {}, { classifier });
        steps.forEach((step, index) => expect(step.timeS).toBeCloseTo(steps[0].timeS + index / 10));
        const numbers = steps
          .flatMap(Object.values)
          .flatMap((field) => (typeof field === 'object' ? Object.values(field ?? {}) : field));
        expect(numbers.filter((field) => typeof field === 'number' && !Number.isFinite(field))).toEqual([]);
      },
    ),
    { numRuns: 30, endOnFailure: true },
  );
});
