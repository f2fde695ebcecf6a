import { statSync } from 'node:fs';
import type { Home } from '../../../files/home.js';
import { sessionIds, sessionPath } from '../../../session/catalogue.js';
import { readSession, type SessionSummary } from '../../../session/reader.js';
import type { SessionListing, SessionRow } from '../../messages.js';

/** By file and its state. The pages ask every few seconds, and only running sessions change. */
let known = new Map<string, SessionRow>();

export function sessionListing(home: Home): SessionListing {
  const rows = new Map<string, SessionRow>();
  const unreadable: SessionListing['unreadable'] = [];
  for (const id of sessionIds(home).reverse()) {
    const stamp = stampOf(sessionPath(id, home));
    try {
      rows.set(stamp, known.get(stamp) ?? sessionRow(readSession(id, home, (session) => session.summary())));
    } catch (error) {
      unreadable.push({ id, reason: (error as Error).message });
    }
  }
  known = rows;
  return { sessions: [...rows.values()].sort((a, b) => b.startedAt.localeCompare(a.startedAt)), unreadable };
}

export function sessionRow({ groups = [], station, study, ...summary }: SessionSummary): SessionRow {
  return { ...summary, groups, station: station ?? null, study: study ?? null };
}

function stampOf(path: string): string {
  const states = [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
  return [path, ...states.flatMap((state) => [state?.mtimeMs, state?.size])].join();
}
