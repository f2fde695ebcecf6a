import { expect, test, vi } from 'vitest';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { loadViewer } from '../../src/simulation/viewers.js';
import { Watcher } from '../../src/simulation/watcher.js';
import { SetupGuide } from '../../src/station/setup/guide.js';
import { ACCURACY_TARGETS, checkAccuracy } from '../../src/station/setup/accuracy.js';
import { checkLightResponse } from '../../src/station/setup/steps.js';
import { qualityAlarms } from '../../src/station/setup/tracker-checks.js';
import { pictureSize } from '../../src/station/station-file.js';
import { parseStationSpec, parseTrackerAddress } from '../../src/station/station-spec.js';

import { SteadyAlarms } from '../../src/station/steady-alarms.js';

// 1 cm at 57.3 cm is 1°.
const picture = pictureSize({ widthCm: 20, distanceCm: 57.3 }, 0.5);
const gazes = (offset, confidence = () => 1) =>
  ACCURACY_TARGETS.map(({ x, y, name }) =>
    Array.from({ length: 10 }, (_, at) => ({ x: x + offset(at), y, confidence: confidence(name) })),
  );

test.each([
  ['1 cm off', gazes(() => 0.1), 'passed', /off by 1\.0°/],
  ['3 cm off', gazes(() => -0.3), 'failed', /off by 3\.0°/],
  ['scattered round the target', gazes((at) => (at % 2 ? 0.3 : -0.3)), 'failed', /off by 3\.0°/],
  [
    'lost in a corner',
    gazes(
      () => 0,
      (name) => (name === 'top left' ? 0.2 : 1),
    ),
    'failed',
    /No gaze .* top left/,
  ],
])('accuracy with gaze %s', (_case, samples, outcome, detail) => {
  expect(checkAccuracy(samples, picture)).toMatchObject({ outcome, detail: expect.stringMatching(detail) });
});

test.each([
  [5, 3.5, 1, 'passed', /-0\.80 ± 0\.10 mm/],
  [4, 4, 1, 'failed', /did not follow/],
  [5, 3.5, 0.1, 'failed', /not measured/],
])(
  'a pupil of %f mm in the dark and %f mm in the light, at confidence %f',
  (dark, bright, confidence, outcome, detail) => {
    const at = (luminance, diameter) => ({
      luminance,
      samples: [{ kind: 'pupil', eye: 1, diameter, confidence }],
    });
    expect(
      checkLightResponse([at(0.02, dark), at(0.6, bright)], { mean: -0.8, sd: 0.1 }, 'mm'),
    ).toMatchObject({ outcome, detail: expect.stringMatching(detail) });
  },
);

test('a pupil that sees the greys passes, and the unrest of one that does not seldom does', async () => {
  const makeViewer = await loadViewer('one-favourite');
  const passes = (seen) =>
    Array.from({ length: 100 }, (_, seed) => {
      const watcher = new Watcher(makeViewer({ seed, topics: ['tiger'] }));
      let endS = 0;
      const settled = BRIGHTNESS_SEQUENCE.map(({ luminance, durationS }) => ({
        luminance,
        samples: watcher
          .watch(endS, (endS += durationS), { luminance: seen(luminance) })
          .filter(({ timeS }) => timeS > endS - 1),
      }));
      return checkLightResponse(settled, { mean: -0.8, sd: 0.1 }, 'mm');
    }).filter(({ outcome }) => outcome === 'passed').length;
  expect(passes((luminance) => luminance)).toBeGreaterThan(94);
  expect(passes(() => 0.15)).toBeLessThan(16);
});

test('an alarm names the poor eye, and a headset with one eye raises none', () => {
  expect(qualityAlarms({ rightEye: 0.9, leftEye: 0.3, gaze: 0.9 }, true)).toEqual([
    expect.stringMatching(/^The left eye is lost/),
  ]);
  expect(qualityAlarms({ rightEye: 0.9, leftEye: null, gaze: 0.2 }, false)).toEqual([]);
  expect(qualityAlarms({ rightEye: 0.9, leftEye: null, gaze: 0.2 }, true)).toEqual([
    expect.stringMatching(/^Gaze is lost/),
  ]);
});

test('a passing problem neither raises an alarm nor ends one, but a lost connection does at once', () => {
  const steady = new SteadyAlarms();
  const course = [
    [['gone'], false, 0],
    [[], true, 1],
    [['tags'], true, 2],
    [['tags'], true, 5],
    [['blink'], true, 6],
    [['tags'], true, 7],
    [['gone'], false, 8],
  ];
  expect(course.map((step) => steady.of(...step).join())).toEqual([
    'gone',
    '',
    '',
    'tags',
    'tags',
    'tags',
    'gone',
  ]);
});

test.each([
  ['lab-pc:50021', 'lab-pc', 50021],
  ['50021', '127.0.0.1', 50021],
  [' tcp://localhost:50020 ', 'localhost', 50020],
  ['lab-pc', 'lab-pc', 50020],
])('the tracker address "%s"', (text, host, port) => {
  expect(parseTrackerAddress(text)).toEqual({ host, port });
});

test.each(['a', '../x=pointer', 'a=b:99999', 'a=', 'a=b/c'])('the station "%s" is refused', (text) => {
  expect(() => parseStationSpec(text)).toThrow(/host:port/);
});

test('a failed accuracy check, and nothing else, leads back to the calibration', async () => {
  const guide = new SetupGuide({ screen: () => null, onChange() {}, onResult() {}, onDone() {} });
  guide.start();
  guide.calibrateAgain();
  expect(guide.state().step).toBe('screen');
  while (guide.state().step !== 'accuracy') guide.skip();
  // It has no tracker, so the check fails at its first dot.
  guide.next();
  await vi.waitFor(() => expect(guide.state().offersCalibration).toBe(true), 60_000);
  guide.calibrateAgain();
  expect(guide.state()).toMatchObject({ step: 'calibration', status: 'ready', offersCalibration: false });
});
