import type { Home } from '../../../files/home.js';
import type { SessionSummary } from '../../../session/reader.js';
import { listSessions } from '../../../session/summaries.js';
import type { SessionListing, SessionRow } from '../../messages.js';

export function sessionListing(home: Home): SessionListing {
  const { sessions, unreadable } = listSessions(home);
  return { sessions: sessions.map(sessionRow).reverse(), unreadable };
}

export function sessionRow({ groups = [], station, study, ...summary }: SessionSummary): SessionRow {
  return { ...summary, groups, station: station ?? null, study: study ?? null };
}
