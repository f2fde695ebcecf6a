import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { eyeSteps } from '../../src/gaze/eye-stream.js';
import { summariseGaze } from '../../src/gaze/summary.js';
import { PupilClock } from '../../src/pupil/clock.js';
import { Intake } from '../../src/pupil/intake.js';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { writeEvents } from '../../src/recordings/events.js';
import { scratchFolder } from '../support/folders.js';
import { blink, pldata, pupil2d, pupil3d, readAll, sceneGaze, surface } from '../support/pupil.js';
import {
  damagedBytes,
  damagedText,
  damagedValue,
  expectFinite,
  fuzz,
  rescaledColumn,
  resultOrClearError,
  TIMEOUT_MS,
} from './fuzz.js';

vi.setConfig({ testTimeout: TIMEOUT_MS });
const [folder, out] = [join(scratchFolder(), 'eyes'), join(scratchFolder(), 'labels.csv')];
const times = (count) => Array.from({ length: count }, (_, at) => 100.5 + at / 32);
const table = (header, row, count) => [header, ...times(count).map(row)].join('\n');

/** Takes the files through all that `inspect`, `events` and `forecast` read them with. */
function use(files, name = '') {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return resultOrClearError([folder, 'The recording'], async () => {
    const { samples } = await readAll(join(folder, name));
    expectFinite(samples);
    const file = await openGazeFile(join(folder, name));
    expectFinite(await summariseGaze(file));
    // Silence gives empty steps, so only the ends of a batch are looked at.
    for await (const steps of eyeSteps(file)) expectFinite([steps.slice(0, 40), steps.slice(-40)]);
    await writeEvents(file, { out, classifier: 'rules' });
    return samples;
  });
}

const GAZE_TABLE = (count) =>
  table(
    't_s,x,y,pupil_mm,confidence,luminance,clip',
    (timeS, at) => `${timeS},0.${at + 11},0.5,4.25,0.9,0.2,a`,
    count,
  );

test.each([
  ['a gaze table', 'a.csv', GAZE_TABLE(30)],
  ['a gaze table of a few rows', 'a.csv', GAZE_TABLE(3)],
  [
    'a table of angles',
    'a.csv',
    table('t_s;yaw_deg;pitch_deg;pupil_px', (timeS) => `${timeS};179,5;-3;40`, 14),
  ],
  [
    "Player's pupils",
    'pupil_positions.csv',
    table('pupil_timestamp,eye_id,confidence,diameter,diameter_3d', (timeS) => `${timeS},1,0.9,40,4.5`, 14),
  ],
  [
    "Player's gaze on a surface",
    'gaze_positions_on_surface_screen.csv',
    table('gaze_timestamp,x_norm,y_norm,confidence', (timeS) => `${timeS},0.25,0.5,0.9`, 14),
  ],
])('%s', async (_, name, text) => {
  expect(await use({ [name]: text }, name)).not.toBeNull();
  const damagedTable = fc.oneof(
    { weight: 4, arbitrary: damagedText(text) },
    { weight: 1, arbitrary: rescaledColumn(text, /[,;]/.exec(text)[0]) },
  );
  await fuzz(40, damagedTable, async (damaged) => void (await use({ [name]: damaged }, name)));
});

test('a damaged gzip file gives the right samples or none', async () => {
  const whole = gzipSync(GAZE_TABLE(30));
  const samples = await use({ 'a.csv.gz': whole }, 'a.csv.gz');
  await fuzz(40, damagedBytes(whole), async (bytes) => {
    expect([null, samples]).toContainEqual(await use({ 'a.csv.gz': bytes }, 'a.csv.gz'));
  });
});

const RECORDING = {
  'pupil.pldata': times(6).flatMap((timeS) => [pupil2d(timeS), pupil3d(timeS)]),
  'gaze.pldata': times(6).map((timeS) => sceneGaze(timeS)),
  'surfaces.pldata': times(3).map((timeS) => surface('screen', timeS, [[timeS, [0.2, 0.3]]])),
  'blinks.pldata': [blink(100.55, 'onset'), blink(100.6, 'offset')],
};
const FILES = Object.fromEntries(
  Object.entries(RECORDING).map(([name, messages]) => [name, pldata(messages)]),
);
const damagedFields = (messages) =>
  fc
    .nat(messages.length - 1)
    .chain((at) =>
      damagedValue(messages[at][1]).map((fields) => messages.with(at, [messages[at][0], fields])),
    );

test.each(Object.keys(RECORDING))('a recording is still read when its %s is damaged', (name) =>
  fuzz(15, fc.oneof(damagedBytes(FILES[name]), damagedFields(RECORDING[name]).map(pldata)), async (bytes) => {
    expect(await use({ ...FILES, [name]: bytes })).not.toBeNull();
  }),
);

test('pupil_data', async () => {
  const fieldsOf = (name) => RECORDING[name].map(([, fields]) => fields);
  const whole = { pupil_positions: fieldsOf('pupil.pldata'), gaze_positions: fieldsOf('gaze.pldata') };
  expect(await use({ pupil_data: encode(whole) })).toHaveLength(12);
  const damaged = fc.oneof(
    damagedBytes(encode(whole)),
    damagedValue(whole).map((value) => encode(value)),
  );
  await fuzz(40, damaged, async (bytes) => void (await use({ pupil_data: bytes })));
});

test.each(Object.values(RECORDING).map((messages) => messages.at(-1)))(
  'a damaged %s message on the wire costs no later one',
  (topic, fields) =>
    fuzz(
      150,
      fc.oneof(
        damagedBytes(encode(fields)),
        damagedValue(fields).map((value) => encode(value)),
      ),
      async (bytes) => {
        const [clock, samples] = [new PupilClock(), []];
        clock.measure([{ sentS: 0, pupilS: 100, receivedS: 0 }]);
        const intake = new Intake(clock, { onSamples: (batch) => samples.push(...batch), onStream() {} });
        for (const nowS of [0.7, 0.71]) intake.take(topic, bytes, nowS);
        intake.take('pupil.0.3d', encode(pupil3d(100.8)[1]), 0.81);
        intake.flush();
        expectFinite(samples);
        expect(samples.at(-1)).toMatchObject({ timeS: expect.closeTo(0.8), diameter: 4 });
      },
    ),
);
