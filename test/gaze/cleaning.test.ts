import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.js';
import { pupil, stepsOf, timesS, within } from '../support/eyes.js';

const known = (steps) => steps.flatMap((step) => step.pupil ?? []);
const largestJump = (values) =>
  Math.max(...values.slice(1).map((value, index) => Math.abs(value - values[index])));
const farthestFrom = (level, steps) => Math.max(...known(steps).map((value) => Math.abs(value - level)));

describe.each([11, 30, 120, 200])('at %i Hz', (rateHz) => {
  test('a real swell passes unchanged, with no empty step', () => {
    const swell = (timeS) => 4 + 0.8 * Math.sin(2 * timeS);
    const steps = stepsOf(timesS(8, rateHz).map((timeS) => pupil(timeS, swell(timeS)))).filter((step) =>
      within(step.timeS, 0.2, 7.9),
    );
    for (const step of steps)
      expect(Math.abs(step.pupil - swell(step.timeS - 0.05))).toBeLessThan(rateHz < 30 ? 0.1 : 0.03);
    expect(Math.min(...steps.map((step) => step.pupilQuality))).toBe(1);
  });

  test.each([30, 110, -7580, 7, NaN])(
    '4 mm, then %f mm for 200 ms at confidence 0.98, is rejected',
    (wild) => {
      const steps = stepsOf(
        timesS(6, rateHz).map((timeS) => pupil(timeS, within(timeS, 3, 3.2) ? wild : 4, 0.98)),
      );
      expect(farthestFrom(4, steps)).toBeLessThan(1e-9);
      expect(steps.at(3.2).pupil).toBeNull();
      expect(steps.at(3.6).pupil).toBeCloseTo(4);
      expect(steps.some((step) => step.blinked)).toBe(false);
    },
  );
});

test('pixels are held to their own recent level', () => {
  const steps = stepsOf(
    timesS(6, 30).map((timeS) => pupil(timeS, within(timeS, 3, 4) ? 68_000 : 80)),
    { pupilUnit: 'px' },
  );
  expect(farthestFrom(80, steps)).toBeLessThan(1e-9);
  expect(steps.at(3.5).rawPupil).toBe(68_000);
});

test('the edges of a blink, where the lid still passes for a pupil, are left out', () => {
  const lid = (timeS) => Math.max(0, 0.04 - Math.max(3 - timeS, timeS - 3.2)) * 10;
  const steps = stepsOf(
    timesS(6).map((timeS) => pupil(timeS, 4 - lid(timeS), within(timeS, 3, 3.2) ? 0.1 : 0.9)),
  );
  expect(farthestFrom(4, steps)).toBeLessThan(1e-9);
});

test('dropped frames cost no edges', () => {
  const steps = stepsOf(
    timesS(4)
      .filter((timeS) => !within(timeS, 2, 2.1))
      .map((timeS) => pupil(timeS, 4)),
  );
  expect([2, 2.2].map((timeS) => steps.at(timeS).pupilQuality)).toEqual([1, 1]);
  expect(steps.some((step) => step.blinked)).toBe(false);
});

describe('two eyes', () => {
  const random = seededRandom(1);
  const both = (right, left) =>
    stepsOf(
      timesS(12).flatMap((timeS) =>
        [right, left].map((eyeAt, eye) =>
          pupil(timeS + eye * 0.003, eyeAt(timeS) + 0.01 * random.normal(), eyeAt(timeS) ? 1 : 0, eye),
        ),
      ),
    );

  test('are merged to their mean, with no jump when either drops out', () => {
    const steps = both(
      (timeS) => (within(timeS, 4, 6) ? 0 : 4),
      (timeS) => (within(timeS, 8, 10) ? 0 : 5),
    );
    expect(farthestFrom(4.5, steps)).toBeLessThan(0.04);
    expect(steps.at(5).pupil).not.toBeNull();
    expect(steps.some((step) => step.blinked)).toBe(false);
  });

  test('an eye that joins late, or comes back at another level, causes no jump', () => {
    const steps = both(
      () => 4,
      (timeS) => (timeS < 4 || within(timeS, 7, 8) ? 0 : timeS < 7 ? 5 : 3.5),
    );
    expect(largestJump(known(steps))).toBeLessThan(0.04);
  });

  test('quality is told for each', () => {
    const quality = both(
      () => 4,
      (timeS) => (timeS % 1 < 0.5 ? 4 : 0),
    ).stream.quality();
    expect(quality.rightEye).toBeGreaterThan(0.95);
    expect(quality.leftEye).toBeGreaterThan(0.3);
    expect(quality.leftEye).toBeLessThan(0.5);
    expect(quality.gaze).toBeNull();
  });
});

describe('a sudden step that stays', () => {
  const samples = timesS(8).map((timeS) => pupil(timeS, timeS > 5 ? 4.8 : 4));

  test("is a refit of Pupil's eye model, and is let in no faster than drift", () => {
    const steps = stepsOf(samples);
    expect(largestJump(known(steps))).toBeLessThan(0.01);
    expect(steps.at(7).pupil).toBeCloseTo(4, 1);
  });

  test.each(['simulated', 'recording'])('is real where there is no eye model: %s', (source) => {
    expect(stepsOf(samples, { source }).at(5.3).pupil).toBeCloseTo(4.8);
  });
});
