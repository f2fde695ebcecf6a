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

test('the demo can be stopped, leaves nothing half made, and goes on from there', async () => {
  const home = locateHome(scratchFolder());
  const prepareUpTo = (count) => {
    const stop = new AbortController();
    return prepareDemo({
      home,
      signal: stop.signal,
      onClips: (added) => (count -= added.length) <= 0 && stop.abort(),
    });
  };
  const first = await prepareUpTo(1);
  expect(first).toMatchObject([{ topic: 'tiger' }]);
  expect(readdirSync(home.root, { recursive: true }).filter((name) => name.endsWith('.part'))).toEqual([]);

  const second = await prepareUpTo(2);
  expect(second).toContainEqual(first[0]);
  expect(new Set(second.map(({ topic }) => topic)).size).toBe(2);
  const library = new Library(home);
  expect(library.clips()).toEqual([]);
  library.close();
});
