// One file for each taught class, so that lessons add up and two can run at once.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeStreamAtomically } from '../files/atomic.js';
import { shortHash } from './detector-choice.js';
import type { TaughtClass } from './taught-class.js';
import { plainLabel } from './vocabulary.js';

const VERSION = 1;

const folderIn = (modelsFolder: string): string => join(modelsFolder, 'taught');

/** A label is users' text, so only its harmless characters reach the file's name. */
const pathOf = (modelsFolder: string, label: string): string =>
  join(folderIn(modelsFolder), `${label.replace(/[^a-z0-9]+/g, '-').slice(0, 40)}-${shortHash(label)}.json`);

export function readTaughtClasses(modelsFolder: string): TaughtClass[] {
  const folder = folderIn(modelsFolder);
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^[^.].*\.json$/.test(file)) : [];
  return files.sort().map((file) => readTaughtClass(join(folder, file)));
}

function readTaughtClass(path: string): TaughtClass {
  const damaged = new Error(`${path} is damaged. Delete it, and teach that class again.`);
  let stored: TaughtClass & { version: number };
  try {
    stored = { ...JSON.parse(readFileSync(path, 'utf8')) };
  } catch {
    throw damaged;
  }
  const { version, ...taught } = stored;
  if (version > VERSION) throw new Error(`${path} was taught by a newer Fovea. Upgrade to use it.`);
  if (typeof taught.label !== 'string' || !Array.isArray(taught.appearance)) throw damaged;
  return taught;
}

/** Replaces what was taught under the same label. */
export async function saveTaughtClass(modelsFolder: string, taught: TaughtClass): Promise<void> {
  const text = JSON.stringify({ version: VERSION, ...taught });
  await writeStreamAtomically(pathOf(modelsFolder, taught.label), [text]);
}

export async function forgetTaughtClass(modelsFolder: string, name: string): Promise<void> {
  const label = plainLabel(name);
  const labels = readTaughtClasses(modelsFolder).map((taught) => taught.label);
  if (!labels.includes(label)) {
    throw new Error(`"${label}" was never taught. Taught classes: ${labels.join(', ') || 'none'}.`);
  }
  await rm(pathOf(modelsFolder, label));
}
