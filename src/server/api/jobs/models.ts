import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../../files/home.js';
import { readCard } from '../../../lstm/card.js';

/** Detectors lie in the same folder, and are far larger than any forecaster. */
const LARGEST_READ_BYTES = 16 * 2 ** 20;

/** The file names of the home's forecast models. */
export function listModels(home: Home): string[] {
  const names = existsSync(home.models) ? readdirSync(home.models).sort() : [];
  return names.filter((name) => name.endsWith('.onnx') && isForecaster(join(home.models, name)));
}

/** A page may name one of the home's models, and never a path. */
export function checkModel(home: Home, name: string | null | undefined): void {
  if (typeof name === 'string' && !listModels(home).includes(name))
    throw new Error(`The home has no model "${name}".`);
}

function isForecaster(path: string): boolean {
  try {
    return statSync(path).size <= LARGEST_READ_BYTES && Boolean(readCard(readFileSync(path), path));
  } catch {
    return false;
  }
}
