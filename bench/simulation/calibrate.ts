// Sets the built-in viewers beside real recordings. See docs/simulation.md.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { locateHome } from '../../src/files/home.js';
import { prepareDemo } from '../../src/station/demo-library.js';
import { Simulator } from '../../src/headless/simulator.js';
import {
  ceapResiduals,
  diemLost,
  gapsOf,
  LAGS_S,
  noiseOf,
  simulatedLost,
  simulatedResiduals,
} from './eye-statistics.js';
import { dwellSeparation, settledMm } from './responses.js';
import { DATA } from '../support.js';

const SEEDS = 120;
const viewing = process.argv[2] ?? `${DATA}/viewing`;
const rounded = (row: object): object =>
  Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(3))]));
const noiseRow = ({ sdMm, changeMm }: ReturnType<typeof noiseOf>): object =>
  rounded({ sd: sdMm, ...Object.fromEntries(LAGS_S.map((lagS, index) => [`${lagS} s`, changeMm[index]])) });

console.log('Pupil noise in mm, and its root-mean-square change over each lag');
console.table({
  CEAP: noiseRow(noiseOf(ceapResiduals(join(viewing, 'ceap-360vr')))),
  simulated: noiseRow(noiseOf(simulatedResiduals(SEEDS))),
});
console.table({
  DIEM: rounded(gapsOf(diemLost(join(viewing, 'diem')))),
  simulated: rounded(gapsOf(simulatedLost(SEEDS))),
});

const home = locateHome(join(tmpdir(), 'fovea-bench-simulation'));
const clips = await prepareDemo({ home });
const { footage } = new Simulator({ home, clips });
const lights = clips.map(({ hash, shotIndex }) => footage(hash).header.shots[shotIndex]!.luminance);
console.table(
  rounded({
    'Favourite less ordinary, mm': settledMm('liked', 0.2, SEEDS) - settledMm('other', 0.2, SEEDS),
    'Darkest demo clip less brightest, mm':
      settledMm('other', Math.min(...lights), SEEDS) - settledMm('other', Math.max(...lights), SEEDS),
    ...Object.fromEntries(
      [4, 8, 12].map((showingS) => [
        `Dwell separation over ${showingS} s, SD`,
        dwellSeparation(clips, footage, showingS, SEEDS),
      ]),
    ),
  }),
);
