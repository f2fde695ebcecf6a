import { expect, test } from 'vitest';
import { ForecastCorrection } from '../../src/interest/forecast-correction.js';
import { HORIZON_STEPS } from '../../src/interest/forecast.js';
import { seededRandom } from '../../src/math/random.js';

const lightPart = (step) => 0.05 * Math.sin(step / 13);

function networkForecast(step, halfInterval = 0.1) {
  const light = HORIZON_STEPS.map((ahead) => lightPart(step + ahead));
  const pupil = light.map((share) => 4 * (1 + share));
  const [low, high] = [-1, 1].map((side) => pupil.map((value) => value + side * halfInterval));
  const cues = { mean: 4, pupil: Array(6).fill(0), light };
  return {
    originS: step / 10,
    unit: 'mm' as const,
    horizonsS: HORIZON_STEPS.map((ahead) => ahead / 10),
    pupil,
    low,
    high,
    cues,
  };
}

/** Returns the share of the later half's outcomes that fell in the 1 s interval. */
function watch(correction, steps, pupilAt, halfInterval = 0.1) {
  const inside = [];
  const due = new Map();
  for (let step = 1; step <= steps; step++) {
    const pupil = pupilAt(step);
    correction.observe({ timeS: step / 10, pupil });
    if (due.has(step) && step > steps / 2)
      inside.push(pupil >= due.get(step).low[1] && pupil <= due.get(step).high[1]);
    if (step % 5 === 0) due.set(step + 10, correction.correct(networkForecast(step, halfInterval)));
  }
  return inside.filter(Boolean).length / inside.length;
}

test('a stranger gets the forecast as it is, without its cues', () => {
  const { cues, ...plain } = networkForecast(0);
  const corrected = new ForecastCorrection().correct({ ...plain, cues });
  expect(corrected.pupil).toEqual(plain.pupil);
  expect(corrected).not.toHaveProperty('cues');
});

test('it learns a viewer who responds twice as much to light, and keeps that as JSON', () => {
  const correction = new ForecastCorrection();
  watch(correction, 1200, (step) => 4 * (1 + 2 * lightPart(step)));
  const returning = new ForecastCorrection(JSON.parse(JSON.stringify(correction.save())));
  const { pupil } = returning.correct(networkForecast(0));
  HORIZON_STEPS.forEach((ahead, at) => expect(pupil[at]).toBeCloseTo(4 * (1 + 2 * lightPart(ahead)), 1));
  expect(pupil).toEqual(correction.correct(networkForecast(0)).pupil);
});

test.each([0.05, 0.8])('an interval of ±%s mm comes to hold four outcomes in five', (halfInterval) => {
  const random = seededRandom(1);
  const share = watch(
    new ForecastCorrection(),
    6000,
    (step) => 4 * (1 + lightPart(step)) + 0.15 * random.normal(),
    halfInterval,
  );
  expect(share).toBeGreaterThan(0.74);
  expect(share).toBeLessThan(0.86);
});

test('lost pupil teaches nothing', () => {
  const correction = new ForecastCorrection();
  watch(correction, 400, () => null);
  expect(correction.save()).toEqual(new ForecastCorrection().save());
});

test('a newer profile is refused', () => {
  expect(() => new ForecastCorrection({ ...new ForecastCorrection().save(), version: 2 })).toThrow(/newer/);
});
