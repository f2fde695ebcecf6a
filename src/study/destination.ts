import { basename } from 'node:path';
import type { Home } from '../files/home.js';
import { findSession } from '../session/catalogue.js';
import { namesStudy } from './study-store.js';

/** For a file that the user did not name. It comes from ids alone, so no one's text reaches a path. */
export function usualName(references: readonly string[], home: Home): string {
  const first = references[0]!;
  const id = namesStudy(first) ? first : basename(findSession(first, home), '.sqlite');
  return references.length > 1 ? `${id}-and-${references.length - 1}-more` : id;
}
