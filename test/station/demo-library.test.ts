import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { Library } from '../../src/library/library.js';
import { demoFiles } from '../../src/simulation/demo/contents.js';
import { stage } from '../../src/simulation/demo/film.js';
import { ambientSound } from '../../src/simulation/demo/sound.js';
import { prepareDemo } from '../../src/station/demo-library.js';
import { scratchFolder } from '../support/folders.js';

test.each(demoFiles('demo'))('$name moves, and is drawn the same each time', ({ name }) => {
  const digest = (canvas) => createHash('sha256').update(canvas.data()).digest('hex');
  const draw = stage(name);
  const [first, later] = [digest(draw(1)), digest(draw(6))];
  expect(later).not.toBe(first);
  expect(digest(stage(name)(6))).toBe(later);
});

test.each(['jungle', 'wind', 'surf', 'deep'])('the sound of %s is there, and soft', (ambience) => {
  const peak = ambientSound(ambience, 48_000).reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  expect(peak).toBeGreaterThan(0.01);
  expect(peak).toBeLessThan(0.2);
});

test('the demo can be stopped, leaves nothing half made, and stays out of the library', async () => {
  const home = locateHome(scratchFolder());
  const stop = new AbortController();
  const clips = await prepareDemo({ home, signal: stop.signal, onClips: () => stop.abort() });
  expect(clips).toMatchObject([{ topic: 'tiger' }]);
  expect(readdirSync(home.root, { recursive: true }).filter((name) => name.endsWith('.part'))).toEqual([]);
  const library = new Library(home);
  expect(library.clips()).toEqual([]);
  library.close();
});
