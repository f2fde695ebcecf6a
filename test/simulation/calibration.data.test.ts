import { expect, test } from 'vitest';
import {
  ceapResiduals,
  diemLost,
  gapsOf,
  noiseOf,
  simulatedLost,
  simulatedResiduals,
} from '../../bench/simulation/eye-statistics.js';
import { realData } from '../support/folders.js';

const offBy = (simulated, real) => Math.abs(simulated / real - 1);

test("the viewers' pupil noise is as large and as slow as CEAP's", () => {
  const [real, simulated] = [
    noiseOf(ceapResiduals(realData('viewing', 'ceap-360vr'))),
    noiseOf(simulatedResiduals(60)),
  ];
  expect(offBy(simulated.sdMm, real.sdMm)).toBeLessThan(0.1);
  real.changeMm.forEach((changeMm, lag) =>
    expect(offBy(simulated.changeMm[lag], changeMm)).toBeLessThan(0.1),
  );
});

test("their blinks and dropouts are like DIEM's", () => {
  const [real, simulated] = [gapsOf(diemLost(realData('viewing', 'diem'))), gapsOf(simulatedLost(120))];
  for (const name of Object.keys(real)) expect(offBy(simulated[name], real[name]), name).toBeLessThan(0.2);
});
