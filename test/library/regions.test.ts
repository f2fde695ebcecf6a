import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { readRegions, writeRegions } from '../../src/library/regions.js';
import { writeClip } from '../support/clips.js';
import { scratchFolder } from '../support/folders.js';

test('hand-drawn boxes find their moments again after a rename and an ingest at another rate', async () => {
  const [folder, home] = [scratchFolder(), locateHome(scratchFolder())];
  await writeClip(join(folder, 'a.mp4'), { seconds: 2 });
  const [before] = (await ingest([folder], { home, detector: 'motion' })).clips;
  expect(readRegions(home, before.hash)).toEqual([]);
  const box = { x: 0.5, y: 0.5, width: 0.1, height: 0.1 };
  writeRegions(home, before.hash, [
    { label: 'logo', fromFrame: 10, toFrame: 60, keys: [{ frame: 30, ...box }] },
  ]);

  renameSync(join(folder, 'a.mp4'), join(folder, 'b.mp4'));
  const [after] = (await ingest([folder], { home, detector: 'motion', fps: 15 })).clips;
  expect(after.hash).not.toBe(before.hash);
  expect(readRegions(home, after.hash)).toEqual([
    { label: 'logo', fromFrame: 5, toFrame: 30, keys: [{ frame: 15, ...box }] },
  ]);
  expect(readRegions(home, '0'.repeat(32))).toEqual([]);
});
