import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMot } from '../../src/vision/mot.js';
import { foveaJson } from '../support/cli.js';
import { realData, scratchFolder } from '../support/folders.js';
import { scoreTracks } from '../support/mot-scores.js';

const score = async (sequence, tracks) =>
  scoreTracks(await readMot(realData('tracking', sequence, 'gt', 'gt.txt')), await readMot(tracks));

test.each([
  ['TUD-Campus', { mota: expect.closeTo(52.6, 1), switches: 7, misses: 150, falseAlarms: 13 }],
  ['TUD-Stadtmitte', { mota: expect.closeTo(56.4, 1), switches: 7, misses: 452, falseAlarms: 45 }],
])('the scorer agrees with py-motmetrics on %s', async (sequence, published) => {
  expect(await score(sequence, realData('tracking', sequence, 'reference-tracks.txt'))).toEqual(published);
});

test.each([
  { sequence: 'TUD-Campus', sortMota: 62.7, mostSwitches: 3 },
  { sequence: 'KITTI-17', sortMota: 60.2, mostSwitches: 4 },
])("beats SORT's published scores on $sequence", async ({ sequence, sortMota, mostSwitches }) => {
  const out = join(scratchFolder(), 'tracks.txt');
  await foveaJson(['track', realData('tracking', sequence, 'det', 'det-frcnn.txt'), '--out', out]);
  const { mota, switches } = await score(sequence, out);
  expect(mota).toBeGreaterThan(sortMota);
  expect(switches).toBeLessThanOrEqual(mostSwitches);
});
