// The expected figures are those of the data set's own README.
import { expect, test } from 'vitest';
import { summariseGaze } from '../../src/gaze/summary.js';
import { exportedEvents } from '../../src/pupil/exported-events.js';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { realData } from '../support/folders.js';

const near = (value, digits = 3) => expect.closeTo(value, digits);
const eye = (samples, medianMm, low) => ({
  samples,
  medianPupil: near(medianMm),
  lowConfidenceShare: near(low),
});

test.each([
  [
    'capture-3.5-binocular',
    {},
    {
      durationS: near(14, 0),
      eyes: [eye(929, 4.345, 0.034), eye(912, 4.28, 0.075)],
      gaze: { samples: 1841, lowConfidenceShare: near(0.054), backwardSteps: 25 },
      blinkEdges: 8,
    },
  ],
  [
    'capture-1.16-binocular',
    {},
    {
      durationS: near(21.1, 1),
      eyes: [eye(2585, 4.694, 0.026), eye(2585, 5.42, 0.32)],
      gaze: { samples: 5125, lowConfidenceShare: near(0.134), backwardSteps: 488 },
    },
  ],
  ['capture-1.16-binocular/offline_data', {}, { eyes: [eye(2582, 3.838, 0), eye(2582, 3.983, 0.25)] }],
  [
    'capture-1.22-surface',
    {},
    {
      durationS: near(86.2, 1),
      gaze: { samples: 9752, inside: 8135, lowConfidenceShare: near(3277 / 9752, 9) },
    },
  ],
  ['capture-1.22-surface', { surface: null }, { gaze: { samples: 10_110, lowConfidenceShare: near(0.386) } }],
  [
    'capture-1.22-surface/exports/000',
    {},
    {
      gaze: { samples: 9733, inside: 7800, lowConfidenceShare: near(0.38) },
      fixationsOfPlayer: { count: 278, medianDurationS: near(0.2146, 4) },
      blinksOfPlayer: { count: 12, medianDurationS: near(0.39, 2) },
    },
  ],
  [
    'export-3.x-pupil',
    {},
    { durationS: near(14.5, 1), eyes: [eye(1788, 3.843, 0.004), eye(1776, 3.349, 0.003)] },
  ],
  [
    'export-gaze-events',
    {},
    {
      durationS: near(6.9, 1),
      gaze: { samples: 2054, lowConfidenceShare: near(0.215) },
      fixationsOfPlayer: { count: 36, medianDurationS: near(0.0939, 4) },
      blinksOfPlayer: { count: 3, medianDurationS: near(0.436) },
    },
  ],
  [
    'export-old-header',
    {},
    { durationS: near(5.5, 1), gaze: { samples: 1324, lowConfidenceShare: near(0.856) } },
  ],
  ['gaze-integer-keys', {}, { durationS: near(1.66, 2), gaze: { samples: 665, lowConfidenceShare: 0 } }],
])('%s %j agrees with its README', async (name, options, expected) => {
  const file = await openGazeFile(realData('pupil-core', name), options);
  const { fixations, blinks } = await exportedEvents(file.parts);
  expect({
    ...(await summariseGaze(file)),
    fixationsOfPlayer: fixations,
    blinksOfPlayer: blinks,
  }).toMatchObject(expected);
});

test('an export of annotations alone is refused', async () => {
  await expect(openGazeFile(realData('pupil-core', 'export-3.3-annotations'))).rejects.toThrow(
    'no pupil or gaze samples',
  );
});
