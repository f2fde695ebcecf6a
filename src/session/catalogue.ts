import { randomInt } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../files/home.js';

/** Four hexadecimal digits hold this many for each millisecond of a second. */
const SLOTS_PER_MS = 65;
const SUFFIX = '.sqlite';
const ID_PATTERN = /^\d{8}-\d{6}-[0-9a-f]{4}$/;

/** An id that is free in this home. Ids sort by their start, in UTC and to the millisecond: `20270102-141500-9f3a`. */
export function newSessionId(startedAt: string, home: Home): string {
  const [date, time] = startedAt.replace(/[-:]/g, '').split('T');
  const first = SLOTS_PER_MS * new Date(startedAt).getUTCMilliseconds() + randomInt(SLOTS_PER_MS);
  for (let slot = first; ; slot++) {
    const id = `${date}-${time!.slice(0, 6)}-${(slot % 0x10000).toString(16).padStart(4, '0')}`;
    if (!existsSync(sessionPath(id, home))) return id;
  }
}

export function sessionPath(id: string, home: Home): string {
  return join(home.sessions, id + SUFFIX);
}

/** Oldest first. */
export function sessionIds(home: Home): string[] {
  if (!existsSync(home.sessions)) return [];
  return readdirSync(home.sessions)
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => name.slice(0, -SUFFIX.length))
    .filter((id) => ID_PATTERN.test(id))
    .sort();
}

/** Whether the text is an id, `last` or a session file's path, as opposed to some other recording. */
export function namesSession(reference: string): boolean {
  return ID_PATTERN.test(reference) || reference === 'last' || reference.endsWith(SUFFIX);
}

export function findSession(reference: string, home: Home): string {
  const id = reference === 'last' ? (sessionIds(home).at(-1) ?? reference) : reference;
  const path = ID_PATTERN.test(id) ? sessionPath(id, home) : reference;
  if (namesSession(path) && existsSync(path)) return path;
  throw new Error(`There is no session "${reference}" in ${home.root}. "fovea sessions" lists them.`);
}
