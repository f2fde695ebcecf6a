import { encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PupilClock } from '../../src/pupil/clock.js';
import { Intake } from '../../src/pupil/intake.js';
import { timesS } from '../support/eyes.js';
import { pupil2d, pupil3d, sceneGaze, surface } from '../support/pupil.js';

/** Pupil time is 100 s ahead of local time. Messages arrive 30 ms late unless told otherwise. */
function listening(chosenSurface = null) {
  const clock = new PupilClock();
  clock.measure([
    { sentS: 0, pupilS: 100.3, receivedS: 0.4 },
    { sentS: 1, pupilS: 101, receivedS: 1 },
  ]);
  const [samples, streams] = [[], []];
  const intake = new Intake(clock, {
    onSamples: (batch) => samples.push(...batch.map((sample) => ({ ...sample, stream: streams.at(-1) }))),
    onStream: (info) => streams.push(info),
  });
  intake.chosenSurface = chosenSurface;
  const take = (messages, nowS) => {
    for (const [topic, fields] of messages)
      intake.take(
        topic,
        fields instanceof Uint8Array ? fields : encode(fields),
        nowS ?? fields.timestamp - 99.97,
      );
    intake.flush();
  };
  return { clock, intake, samples, streams, take };
}

test('a 2d and a 3d message count once, in either order, and pixels never pass for millimetres', () => {
  const { take, samples } = listening();
  take([pupil2d(105), pupil3d(105), pupil3d(105.5), pupil2d(105.5), pupil3d(105.5)]);
  expect(samples).toMatchObject(
    [5, 5.5].map((timeS) => ({ timeS, diameter: 4, stream: { pupilUnit: 'mm' } })),
  );
});

test('with only the 2d detector, every frame comes in pixels', () => {
  const { take, samples } = listening();
  take(timesS(106, 100, 105).map((timeS) => pupil2d(timeS, 1, 41, 'pupil.1')));
  expect(samples).toMatchObject(Array(100).fill({ eye: 1, diameter: 41, stream: { pupilUnit: 'px' } }));
});

test('a surface batch of 8, an empty one and silence give each item at its own time', () => {
  const { take, samples } = listening();
  const batch = timesS(105.04, 200, 105);
  take([
    surface(
      'screen',
      105.04,
      batch.map((timeS) => [timeS, [0.1, 0.9]]),
    ),
    surface('screen', 105.07, []),
    surface('screen', 105.5, [[105.49, [0.1, 0.9]]]),
  ]);
  expect(samples).toMatchObject(
    [...batch, 105.49].map((timeS) => ({
      timeS: expect.closeTo(timeS - 100, 6),
      x: expect.closeTo(0.1, 1),
      y: expect.closeTo(0.1, 1),
    })),
  );
});

test('with screen and screen2 in view, only the one named exactly is used, and no scene gaze', () => {
  const { take, samples, intake } = listening('screen');
  take([
    sceneGaze(105),
    surface('screen2', 105, [[105, [1, 1]]]),
    surface('screen', 105, [[105, [0.5, 0.5]]]),
  ]);
  expect(samples).toMatchObject([{ x: 0.5, stream: { gazeSpace: 'picture' } }]);
  expect(intake.flow(5.1).surfaces).toEqual(['screen', 'screen2']);
  expect(intake.flow(9).surfaces).toEqual([]);
});

test('gaze is on the picture while one surface is known, else in the scene, and never mixed', () => {
  const { take, samples } = listening();
  take([
    sceneGaze(105),
    surface('a', 105.1, [[105.1, [0.5, 0.5]]]),
    sceneGaze(105.2),
    surface('b', 105.3, [[105.3, [0.5, 0.5]]]),
    sceneGaze(105.4),
  ]);
  expect(samples.map(({ x, stream }) => [x, stream.gazeSpace])).toEqual([
    [0.25, 'scene'],
    [0.5, 'picture'],
    [0.25, 'scene'],
  ]);
});

test('a lone sample at 0 is dropped; a clock that falls and stays is followed, even if Remote does not show it', () => {
  const { take, samples, intake } = listening();
  take([pupil3d(105), pupil3d(0), pupil3d(105.01)], 5.03);
  expect([samples.length, intake.counts.stale]).toEqual([2, 1]);
  for (const sinceS of timesS(2, 100)) take([pupil3d(34 + sinceS)], 5.1 + sinceS);
  expect(samples.at(-1).timeS).toBeCloseTo(7.1);
  expect(samples.length).toBeGreaterThan(90);
});

test('after a stall of 3 s at 800 messages a second, only the fresh ones are used', () => {
  const { take, samples, intake } = listening();
  take(
    timesS(108, 800, 105).map((timeS) => pupil3d(timeS)),
    8.0001,
  );
  expect(intake.counts.stale).toBe(1600);
  expect(samples[0].timeS).toBeGreaterThan(7);
});

test('a stream that stays seconds late is reported, not re-anchored', () => {
  const { take, samples, intake } = listening();
  for (const timeS of timesS(110, 100, 105)) take([pupil3d(timeS)], timeS - 97);
  expect([samples, intake.flow(13).isLate]).toEqual([[], true]);
});

test('what is not MessagePack, or lacks keys, is counted and skipped', () => {
  const { take, samples, intake } = listening();
  const whole = [pupil3d(105), sceneGaze(105), surface('a', 105, [])];
  const lacking = (key) =>
    whole.map(([topic, fields]) => [topic, { ...fields, [key]: undefined, gaze_on_surfaces: 7 }]);
  take(
    [
      ...lacking('timestamp'),
      ...lacking('confidence'),
      ['blinks', { timestamp: 105 }],
      ['gaze.3d.0.', Buffer.from('{"a":1}')],
    ],
    5,
  );
  expect([samples, intake.counts.skipped]).toEqual([[], 8]);

  const keys = fc.constantFrom(
    'id',
    'confidence',
    'diameter',
    'diameter_3d',
    'norm_pos',
    'base_data',
    'name',
    'gaze_on_surfaces',
    'type',
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...whole),
      fc.oneof(fc.uint8Array(), fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 }))),
      ([topic, fields], change) => {
        take([[topic, change instanceof Uint8Array ? change : { ...fields, ...change }]], 5);
        for (const { timeS, x = 0, y = 0, diameter = 0 } of samples.splice(0))
          expect([timeS, x, y, diameter].every(Number.isFinite)).toBe(true);
      },
    ),
  );
});
