import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { summariseGaze } from '../../src/gaze/summary.js';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { timesS } from '../support/eyes.js';
import { folderWith, pupil3d } from '../support/pupil.js';

const pupils = timesS(1, 50).map((timeS) => pupil3d(timeS + 0.001));
const cutShort = gzipSync('trial,answer\n1,yes\n').subarray(0, 15);

test("a user's own file that cannot be read does not bar the recording beside it", async () => {
  const recording = await openGazeFile(
    folderWith({ 'pupil.pldata': pupils, 'answers.csv.gz': cutShort, 'old.csv/notes.txt': 'tired' }),
  );
  expect((await summariseGaze(recording)).eyes).toMatchObject([{ samples: 50 }]);
  expect(recording.warnings).toEqual([
    expect.stringContaining('answers.csv.gz is left out'),
    expect.stringContaining('old.csv is left out'),
  ]);
});

test('an export that cannot be read is still refused', async () => {
  const folder = folderWith({ 'pupil.pldata': pupils, 'gaze_positions.csv.gz': cutShort });
  await expect(openGazeFile(folder)).rejects.toThrow('gaze_positions.csv.gz');
});
