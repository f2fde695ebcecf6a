import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isGazeTableHeader, readGazeTable } from '../../src/files/gaze-table.js';
import { openTable } from '../../src/files/table.js';
import { folderWith } from '../support/pupil.js';

test('a clip keeps one name, whichever space or accent its rows spell it with', async () => {
  const names = ['café tiger', 'café\u00a0tiger', 'cafe\u0301\ttiger', 'café tiger\0'];
  const rows = names.map((name, at) => `${at / 10},4,${name}\n`);
  const path = join(folderWith({ 'a.csv': `t_s,pupil_mm,clip\n${rows.join('')}` }), 'a.csv');
  const file = await readGazeTable(await openTable(path, { expected: '', isHeader: isGazeTableHeader }), {});
  const clips = new Set();
  for await (const { clip } of file.chunks()) clips.add(clip);
  expect([...clips]).toEqual(['café tiger']);
});
