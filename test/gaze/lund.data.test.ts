import { expect, test } from 'vitest';
import { kappas, offlineLabels, readLund } from '../../bench/gaze/lund.js';
import { realData } from '../support/folders.js';

const trials = await readLund(realData());
const twiceCoded = trials.filter((trial) => trial.coders.length === 2);
const score = (chosen, classifier) => kappas(chosen, (trial) => offlineLabels(trial, classifier));

test('NSLR-HMM is within 0.03 of its published agreement, or above', () => {
  const scores = score(twiceCoded, 'nslr-hmm');
  [0.51, 0.82, 0.53, 0.42].forEach((published, label) =>
    expect(scores[label]).toBeGreaterThan(published - 0.03),
  );
});

test('the default classifier holds its agreement on the held-out viewers', () => {
  const [fixation, saccade, , pursuit] = score(
    twiceCoded.filter((trial) => trial.isHeldOut),
    'rules',
  );
  expect(fixation).toBeGreaterThan(0.65);
  expect(saccade).toBeGreaterThan(0.82);
  expect(pursuit).toBeGreaterThan(0.62);
  expect(
    score(
      trials.filter((trial) => trial.isHeldOut && trial.stimulus === 'video'),
      'rules',
    )[3],
  ).toBeGreaterThan(0.45);
});
