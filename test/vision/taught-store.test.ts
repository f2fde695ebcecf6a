import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forgetTaughtClass, readTaughtClasses, saveTaughtClass } from '../../src/vision/taught-store.js';
import { teach } from '../../src/vision/teach/teach.js';
import { scratchFolder } from '../support/folders.js';

const taught = (label, pictureCount = 3) => ({ label, pictureCount, appearance: [0.5], placing: null });

test('lessons add up, replace their own class, and can be forgotten, whatever the label', async () => {
  const folder = scratchFolder();
  for (const label of ['../fox', 'тигр', 'лиса']) await saveTaughtClass(folder, taught(label));
  await saveTaughtClass(folder, taught('../fox', 9));
  await forgetTaughtClass(folder, 'Лиса');
  expect(new Set(readTaughtClasses(folder))).toEqual(new Set([taught('../fox', 9), taught('тигр')]));
  expect(readdirSync(folder)).toEqual(['taught']);
  await expect(forgetTaughtClass(folder, 'owl')).rejects.toThrow(/never taught.*тигр/);
});

test.each([
  ['{"version":2}', /newer Fovea/],
  ['{"version":1,"lab', /damaged/],
])('%s is refused untouched', async (text, message) => {
  const modelsFolder = scratchFolder();
  await saveTaughtClass(modelsFolder, taught('fox'));
  const path = join(modelsFolder, 'taught', readdirSync(join(modelsFolder, 'taught'))[0]);
  writeFileSync(path, text);
  await expect(teach('anywhere', { modelsFolder })).rejects.toThrow(message);
  expect(readFileSync(path, 'utf8')).toBe(text);
});
