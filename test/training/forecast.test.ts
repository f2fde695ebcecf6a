import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { openForecaster } from '../../src/lstm/forecaster.js';
import { writeForecasts } from '../../src/training/forecast.js';
import { readViewings } from '../../src/training/viewings.js';
import { scratchFolder } from '../support/folders.js';
import { madeLight, madeViewing, writeGazeTable } from '../support/pupil-viewings.js';

const folder = scratchFolder();
const inFolder = (name) => join(folder, name);
const shipped = await openForecaster();

async function forecastOf(path, options = {}) {
  const result = await writeForecasts(path, shipped, locateHome(folder), {
    out: inFolder('out.csv'),
    ...options,
  });
  const [header, ...rows] = readFileSync(result.out, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return { ...result, header, rows, pupil: rows.map((row) => +row[2]) };
}

/** 25 s at 30 Hz. From `changedFrom` on, the pupil and its confidence are the given ones. */
function writeChanged(changedFrom = Infinity, changes = [[0, 0]]) {
  const { pupil, light } = madeViewing(1, { steps: 250 });
  const rows = Array.from({ length: 750 }, (_, row) => {
    const step = Math.floor(row / 3);
    const eye = row < changedFrom ? [pupil[step], 1] : changes[row % changes.length];
    return [(row / 30).toFixed(4), (Math.floor(row / 14) * 0.37) % 1, 0.5, ...eye, light[step], 'a'].join();
  });
  writeFileSync(inFolder('changed.csv'), ['t_s,x,y,pupil_mm,confidence,luminance,clip', ...rows].join('\n'));
  return inFolder('changed.csv');
}

const laterChanges = [
  fc.integer({ min: 150, max: 700 }),
  fc.array(fc.tuple(fc.double({ min: 0, max: 12, noNaN: true }), fc.constantFrom(0, 0.5, 1)), {
    minLength: 1,
    maxLength: 5,
  }),
] as const;

test('changing later pupil samples changes no earlier forecast', async () => {
  const other = writeGazeTable(inFolder('other.csv'), [madeViewing(2, { clip: 'a' })]);
  const options = { audience: [other, inFolder('changed.csv')] };
  const before = (await forecastOf(writeChanged(), options)).rows;
  await fc.assert(
    fc.asyncProperty(...laterChanges, async (from, changes) => {
      const { rows } = await forecastOf(writeChanged(from, changes), options);
      const isEarlier = ([timeS]) => +timeS < from / 30;
      expect(rows.filter(isEarlier)).toEqual(before.filter(isEarlier));
      expect(rows).not.toEqual(before);
    }),
    // The first change falls on the sample just after an origin.
    { numRuns: 20, examples: [[451, [[0, 0]]]] },
  );
});

test("nor does it change an earlier step of the live cleaner, which reads Pupil's recordings", async () => {
  const stepsOf = async (path) =>
    (await readViewings({ ...(await openGazeFile(path)), format: 'Pupil recording' }, 'a', path))[0].pupil;
  const before = await stepsOf(writeChanged());
  await fc.assert(
    fc.asyncProperty(...laterChanges, async (from, changes) => {
      const earlier = Math.ceil(from / 3);
      expect((await stepsOf(writeChanged(from, changes))).slice(0, earlier)).toEqual(
        before.slice(0, earlier),
      );
    }),
    { numRuns: 20 },
  );
});

test("rows keep each clip's own time, at ten horizons every half second", async () => {
  const clips = ['tiger', '=eagle'].map((clip, seed) => madeViewing(seed, { steps: 121, clip }));
  const { header, rows, inputs } = await forecastOf(writeGazeTable(inFolder('clips.csv'), clips));
  expect(header).toEqual(['t_s', 'horizon_s', 'pupil', 'low', 'high', 'clip']);
  expect(inputs).toEqual(['fixations', 'light']);
  expect(rows.slice(0, 10).map((row) => +row[1])).toEqual([0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]);
  const origins = Array.from({ length: 19 }, (_, at) => 3 + at / 2);
  expect(rows.filter((row) => row[1] === '5').map((row) => +row[0])).toEqual([...origins, ...origins]);
  expect([rows[0][5], rows.at(-1)[5]]).toEqual(['tiger', `"'=eagle"`]);
});

test('pixels of any size, and grey levels for luminance, give the same forecast', async () => {
  const viewing = [madeViewing(3, { steps: 200 })];
  const small = await forecastOf(
    writeGazeTable(inFolder('small.csv'), viewing, { column: 'pupil_px', scale: 10 }),
  );
  const luminance = (light) => 255 * light ** (1 / 2.2);
  const large = await forecastOf(
    writeGazeTable(inFolder('large.csv'), viewing, { column: 'pupil_px', scale: 300, luminance }),
  );
  large.pupil.forEach((pupil, at) => expect(pupil / 30).toBeCloseTo(small.pupil[at], 2));
  expect([large.unit, ...large.warnings]).toEqual(['px', expect.stringMatching(/grey levels/)]);
});

test('a copy of the recording is no audience, and earlier recordings are learnt from but not written', async () => {
  const light = madeLight(300, 5);
  const [own, other] = [1, 2].map((seed) =>
    writeGazeTable(inFolder(`${seed}.csv`), [madeViewing(seed, { steps: 300, light, clip: 'a' })]),
  );
  copyFileSync(own, inFolder('copy.csv'));
  const plain = await forecastOf(own);
  expect(await forecastOf(own, { audience: [own, inFolder('copy.csv')] })).toMatchObject({
    rows: plain.rows,
    warnings: [expect.stringMatching(/No other viewer/)],
  });
  for (const options of [{ audience: [other] }, { earlier: [other] }]) {
    const { pupil } = await forecastOf(own, options);
    expect(pupil).toHaveLength(plain.pupil.length);
    expect(pupil).not.toEqual(plain.pupil);
  }
});

test('bad input is refused, and the files stay as they were', async () => {
  const good = writeGazeTable(inFolder('good.csv'), [madeViewing(1, { steps: 100 })]);
  const { out } = await forecastOf(good);
  const [written, input] = [out, good].map((path) => readFileSync(path, 'utf8'));
  await expect(
    forecastOf(writeGazeTable(inFolder('short.csv'), [madeViewing(1, { steps: 20 })])),
  ).rejects.toThrow(/too little pupil/);
  await expect(
    forecastOf(writeGazeTable(inFolder('none.csv'), [madeViewing(1)], { column: 'other' })),
  ).rejects.toThrow(/no pupil size/);
  await expect(
    forecastOf(writeGazeTable(inFolder('minus.csv'), [madeViewing(1)], { luminance: () => -1 })),
  ).rejects.toThrow(/negative/);
  await expect(forecastOf(good, { out: good })).rejects.toThrow(/is the input/);
  expect([out, good].map((path) => readFileSync(path, 'utf8'))).toEqual([written, input]);
});
