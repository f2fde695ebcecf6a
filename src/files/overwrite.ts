// A slip in `--out` must not cost an input, a session, the library or someone's footage.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import type { Home } from './home.js';

const SETTINGS_FILE = /^(access|codes|station(-.+)?)\.json$/;

/** Throws if writing to `output` would replace one of the files that it is made from, a session or footage. */
export function refuseToOverwrite(output: string, inputs: readonly string[]): void {
  const target = realPathOf(output);
  if (!target || !statSync(target).isFile()) return;
  if (inputs.some((input) => realPathOf(input) === target)) {
    throw new Error(`${output} is the input. Name another file to write.`);
  }
  if (/\.(sqlite|fvid)$/i.test(target)) throw ownDataError(output);
}

/** Throws if `output` is something that this home stores. */
export function refuseToReplaceData(output: string, home: Home, { mayReplaceModel = false } = {}): void {
  refuseToOverwrite(output, []);
  const target = realPathOf(output);
  if (!target) return;
  const folders = [home.sessions, home.footage, home.profiles, home.studies, home.uploads, home.demo];
  if (!mayReplaceModel) folders.push(home.models);
  const isStored = folders
    .map(realPathOf)
    .some((folder) => folder && (target + sep).startsWith(folder + sep));
  const isSetting = dirname(target) === realPathOf(home.root) && SETTINGS_FILE.test(basename(target));
  if (isStored || isSetting) throw ownDataError(output);
}

/** Null for what is not there, such as "last", and for a pipe such as /dev/stdout. */
function realPathOf(path: string): string | null {
  const stats = existsSync(path) && statSync(path);
  return stats && (stats.isFile() || stats.isDirectory()) ? realpathSync.native(path) : null;
}

function ownDataError(output: string): Error {
  return new Error(`${output} is Fovea's own data. Name another place to write.`);
}
