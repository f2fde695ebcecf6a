import { resolve } from 'node:path';
import type { Home } from '../files/home.js';
import { findSession, sessionPath } from '../session/catalogue.js';
import { readSession, type SessionSummary } from '../session/reader.js';
import { listSessions, type SessionList } from '../session/summaries.js';
import { namesStudy, readStudy, studyIds } from './study-store.js';
import type { Study } from './study.js';

export interface Chosen extends SessionSummary {
  path: string;
  /** Sessions of one person share this. Without a code, a session is its own viewer. */
  viewer: string;
  /** Why it is no further viewer of its study. Null if it counts. */
  leftOut: string | null;
}

export interface Selection {
  /** The study that was named, or that every session belongs to. */
  study: (Study & { id: string }) | null;
  /** Oldest first. */
  sessions: Chosen[];
  /** Files that might belong to a named study. */
  unreadable: SessionList['unreadable'];
}

/** `references` are session ids, `last` or session files; or one study id. */
export function selectSessions(references: readonly string[], home: Home): Selection {
  const named = references.find(namesStudy);
  if (references.length === 0) throw new Error('Name at least one session, or a study.');
  if (named && references.length > 1) throw new Error(`Name the study ${named} by itself.`);
  if (named) {
    const study = { id: named, ...readStudy(named, home) };
    const { sessions, unreadable } = listSessions(home);
    const own = sessions.filter((session) => session.study?.id === named);
    return {
      study,
      unreadable,
      sessions: choose(own.map((session) => ({ ...session, path: sessionPath(session.id, home) }))),
    };
  }
  const paths = new Set(references.map((reference) => resolve(findSession(reference, home))));
  const sessions = choose(
    [...paths].map((path) => ({ ...readSession(path, home, (session) => session.summary()), path })),
  );
  const id = sessions[0]!.study?.id ?? '';
  const isShared = sessions.every((session) => session.study?.id === id) && studyIds(home).includes(id);
  return { study: isShared ? { id, ...readStudy(id, home) } : null, sessions, unreadable: [] };
}

function choose(sessions: (SessionSummary & { path: string })[]): Chosen[] {
  const counted = new Set<string>();
  return sessions
    .toSorted((a, b) => a.startedAt.localeCompare(b.startedAt) || a.id.localeCompare(b.id))
    .map((session) => {
      const viewer = session.participant?.toLowerCase() ?? session.id;
      if (!session.study) return { ...session, viewer, leftOut: null };
      if (!session.completed) return { ...session, viewer, leftOut: 'not completed' };
      const seat = `${session.study.id} ${viewer}`;
      const leftOut = counted.has(seat) ? 'repeat by the same participant' : null;
      counted.add(seat);
      return { ...session, viewer, leftOut };
    });
}
