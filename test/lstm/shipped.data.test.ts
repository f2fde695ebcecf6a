import { expect, test } from 'vitest';
import { crossValidatedRidge, persistence, runningMean } from '../../bench/forecast/baselines.js';
import { forecastAll, predictFrom, withoutLight } from '../../bench/forecast/product.js';
import { windowMean } from '../../bench/forecast/protocol.js';
import { openDataSet } from '../../bench/forecast/report.js';
import { score } from '../../bench/forecast/score.js';
import { locateHome } from '../../src/files/home.js';
import { openForecaster } from '../../src/lstm/forecaster.js';
import { readTrainingData } from '../../src/training/data.js';
import { realData, scratchFolder } from '../support/folders.js';

const sum = (values) => values.reduce((total, value) => total + value);

test.each([
  ['ceap', 17039, [0.253, 0.314, 0.366, 0.386, 0.397, 0.405]],
  ['diem', 21390, [3.62, 4.94, 6.19, 6.86, 7.33, 7.72]],
] as const)(
  'on %s the shipped model beats both simple baselines everywhere, and matches ridge',
  async (name, origins, knownRidge) => {
    const { traces, viewings, inMm } = await openDataSet(name, {
      root: realData('viewing'),
      scratch: scratchFolder(),
    });
    const rmse = (predict) => score(traces, predict, inMm).rmse;
    const ridge = rmse(crossValidatedRidge(traces, inMm));
    expect(sum(traces.map((trace) => trace.origins.length))).toBe(origins);
    ridge.forEach((error, horizon) => expect(error / knownRidge[horizon]).toBeCloseTo(1, 2));

    const shipped = await openForecaster();
    const unlit = rmse(predictFrom(await forecastAll(shipped, withoutLight(viewings))));
    for (const simple of [rmse(persistence), rmse(runningMean)])
      unlit.forEach((error, horizon) => expect(error).toBeLessThan(simple[horizon]));
    expect(sum(unlit) / sum(ridge)).toBeLessThan(1.01);
    if (name !== 'ceap') return;
    expect(sum(rmse(predictFrom(await forecastAll(shipped, viewings)))) / sum(ridge)).toBeLessThan(0.97);
    const { held, pupil } = traces.find(({ viewer, clip }) => viewer === 'P01' && clip === 'V2');
    expect([pupil[100], windowMean(held, 100), pupil[150]]).toEqual(
      [3.35, 3.2636, 3.024].map((value) => expect.closeTo(value, 3)),
    );
  },
);

test('a Pupil recording is found in its folder, and read as one viewer in millimetres', async () => {
  const { viewings } = await readTrainingData(
    [realData('pupil-core', 'capture-3.5-binocular')],
    locateHome(scratchFolder()),
  );
  const measured = viewings[0].pupil.filter((pupil) => pupil > 1.5 && pupil < 9);
  expect([viewings.length, viewings[0].unit]).toEqual([1, 'mm']);
  expect(measured.length / viewings[0].pupil.length).toBeGreaterThan(0.7);
});
