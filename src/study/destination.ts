import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Home } from '../files/home.js';
import { isInside, realPath } from '../library/scan.js';
import { findSession } from '../session/catalogue.js';
import { namesStudy } from './study-store.js';

/** For a file that the user did not name. It comes from ids alone, so no one's text reaches a path. */
export function usualName(references: readonly string[], home: Home): string {
  const first = references[0]!;
  const id = namesStudy(first) ? first : basename(findSession(first, home), '.sqlite');
  return references.length > 1 ? `${id}-and-${references.length - 1}-more` : id;
}

/** A slip in `--out` must not cost a session, the library or someone's footage. */
export function refuseToReplaceData(out: string, home: Home): void {
  if (!existsSync(out)) return;
  const path = realPath(out);
  const folders = [
    home.sessions,
    home.footage,
    home.profiles,
    home.studies,
    home.models,
    home.uploads,
    home.demo,
  ];
  if (/\.(sqlite|fvid)$/i.test(path) || folders.some((folder) => isInside(path, realPath(folder)))) {
    throw new Error(`${out} is Fovea's own data. Name another place to write.`);
  }
}
