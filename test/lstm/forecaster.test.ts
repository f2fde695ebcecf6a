import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { Audience } from '../../src/lstm/audience.js';
import { forecastViewings } from '../../src/lstm/forecast-viewings.js';
import { forecasterFrom, openForecaster, SHIPPED_MODEL } from '../../src/lstm/forecaster.js';
import { visitSteps } from '../../src/lstm/viewing.js';
import { scratchFolder } from '../support/folders.js';
import { errorOf, madeViewing } from '../support/pupil-viewings.js';

const shipped = await openForecaster();
const steady = madeViewing(1, { slope: 0, light: new Float32Array(300).fill(0.1) });
const request = [...visitSteps([steady])].findLast((visit) => visit.request).request;

test('the shipped model is from data that may ship, and its card file is its own', () => {
  expect(shipped.card).toMatchObject({
    data: [{ name: 'edvam', licence: 'MIT License' }],
    sessions: [],
    films: [],
  });
  expect(JSON.parse(readFileSync(SHIPPED_MODEL.replace('.onnx', '.card.json'), 'utf8'))).toEqual(
    shipped.card,
  );
});

test('a bright shot ahead shrinks the forecast, a dark one widens it, and neither acts early', async () => {
  const ahead = async (light) =>
    (await shipped.forecast({ ...request, comingLight: [...Array(20).fill(0.1), ...Array(30).fill(light)] }))
      .pupil;
  const [bright, same, dim] = [await ahead(0.6), await ahead(0.1), await ahead(0.01)];
  expect(bright[7]).toBeLessThan(0.93 * same[7]);
  expect(dim[9]).toBeGreaterThan(1.05 * same[9]);
  expect(Math.abs(bright[1] / same[1] - 1)).toBeLessThan(0.01);
});

test('fixation position and duration reach the network', async () => {
  const withFixation = async (fixation) => {
    const fixations = [
      { x: 0.5, y: 0.5, startS: 25, durationS: 0.3 },
      { x: 0.5, y: 0.5, startS: 28, durationS: 0.3, ...fixation },
    ];
    return (await shipped.forecast({ ...request, fixations })).pupil;
  };
  for (const change of [{ x: 0.9 }, { y: 0.1 }, { durationS: 1.2 }])
    expect(await withFixation(change)).not.toEqual(await withFixation({}));
});

test('learning helps a viewer whose response to light is unusual', async () => {
  const viewing = madeViewing(2, { steps: 2400, slope: -0.25 });
  const errorWith = (learn) => errorOf(forecastViewings(shipped, [viewing], { learn }));
  expect(await errorWith('all')).toBeLessThan(0.85 * (await errorWith('means')));
});

test('any pupil and light give a finite, positive forecast inside its interval', async () => {
  const values = (min, max) =>
    fc.array(fc.option(fc.float({ min: Math.fround(min), max, noNaN: true }), { nil: NaN }), {
      minLength: 150,
      maxLength: 150,
    });
  await fc.assert(
    fc.asyncProperty(values(0.001, 70000), values(0, 1), async (pupil, light) => {
      const viewing = {
        ...steady,
        unit: 'px' as const,
        pupil: Float32Array.from(pupil),
        light: Float32Array.from(light),
      };
      for await (const { forecast } of forecastViewings(shipped, [viewing])) {
        const { low, high } = forecast;
        expect(
          forecast.pupil.every(
            (value, at) => value > 0 && low[at] <= value && value <= high[at] && high[at] < Infinity,
          ),
        ).toBe(true);
      }
    }),
    { numRuns: 20 },
  );
});

test("a viewer's audience never includes that viewer", () => {
  const [own, again, other] = [1, 1, 2].map((seed) => madeViewing(seed, { clip: 'a' }));
  expect(new Audience([own, again]).traceFor(own)).toBeNull();
  const alone = new Audience([other]).traceFor(own);
  new Audience([own, again, other])
    .traceFor(own)
    .forEach((value, step) => expect(value).toBeCloseTo(alone[step], 6));
});

test('a missing, foreign or newer model is refused with the reason', async () => {
  const home = locateHome(scratchFolder());
  await expect(openForecaster('nope', home)).rejects.toThrow(/no model at nope/);
  writeFileSync(join(home.root, 'notes.onnx'), 'hello');
  await expect(openForecaster(join(home.root, 'notes.onnx'), home)).rejects.toThrow(/not a forecast model/);
  const newer = readFileSync(SHIPPED_MODEL, 'latin1').replace('{"version":1', '{"version":2');
  await expect(forecasterFrom(Buffer.from(newer, 'latin1'))).rejects.toThrow(/version 2/);
});
