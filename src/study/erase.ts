import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { answersFolder } from '../analysis/activity/llm/answers-folder.js';
import { withCaptions } from '../analysis/captions/store.js';
import type { Home } from '../files/home.js';
import { sweepScratch } from '../files/scratch.js';
import { sessionIds, sessionPath } from '../session/catalogue.js';
import { readSession, type SessionSummary } from '../session/reader.js';
import { isHeldOpen, removeSessionFile } from '../session/removal.js';
import { listSessions } from '../session/summaries.js';
import { participantSchema, profilePath } from '../station/profiles.js';
import { counted } from '../text/counted.js';
import { retireCode } from './codes.js';
import { type ExportRecord, exportsOf, forgetExports } from './export-ledger.js';

export interface Erasure {
  /** The person's own, and those that played their recorded eyes. */
  sessions: string[];
  profiles: string[];
  /** Forecast models that were trained on those sessions. */
  models: string[];
  /** How many captions those sessions have. Their place in the search index goes with them. */
  captions: number;
  /** Out of Fovea's reach: someone must delete these by hand. */
  exports: ExportRecord[];
  /** Other people's sessions that repeat the person's sequence of clips. They are kept. */
  yokedSessions: string[];
  /** When one session was named: the same participant's others. They are kept. */
  otherSessions: string[];
  /** Damaged files whose owner cannot be told. They are kept, unless named by id. */
  unreadable: string[];
}

/** What `eraseParticipant` would do. It changes nothing. */
export function planErasure(codeOrSessionId: string, home: Home): Erasure {
  const wanted = codeOrSessionId.trim();
  const { sessions, unreadable } = listSessions(home);
  // Neither its owner nor what that version derived from it can be told.
  const newer = unreadable.find(({ isNewer }) => isNewer);
  if (newer) throw new Error(`${newer.reason} Nothing was removed.`);
  const isSessionId = sessionIds(home).includes(wanted);
  const code = isSessionId ? sessions.find(({ id }) => id === wanted)?.participant : wanted;
  const own = sessions.filter(({ participant }) => code && participant?.toLowerCase() === code.toLowerCase());
  const doomed = new Set(isSessionId ? [wanted] : own.map(({ id }) => id));
  // Oldest first, so a copy of a copy is met after its source.
  for (const { id, derivedFrom } of sessions)
    if (derivedFrom?.some((from) => doomed.has(from))) doomed.add(id);

  const profiles = participantSchema.safeParse(code).success
    ? [profilePath(code!, home)].filter(existsSync)
    : [];
  if (doomed.size + profiles.length === 0) {
    const doubt =
      unreadable.length > 0
        ? ` ${counted(unreadable.length, 'damaged session file')} could not be checked.`
        : '';
    throw new Error(`There is no participant or session "${wanted}" in ${home.root}.${doubt}`);
  }
  const keptIds = (some: Pick<SessionSummary, 'id'>[]): string[] =>
    some.map(({ id }) => id).filter((id) => !doomed.has(id));
  return {
    sessions: [...doomed],
    profiles,
    models: modelsTrainedOn(doomed, home),
    captions: withCaptions(home, (store) => [...doomed].reduce((total, id) => total + store.count(id), 0)),
    exports: exportsOf([...doomed], home),
    yokedSessions: keptIds(sessions.filter(({ study }) => doomed.has(study?.follows ?? ''))),
    otherSessions: keptIds(own),
    unreadable: keptIds(unreadable),
  };
}

/** Removes a person, or one session, with all that the home derived from them. Refuses while it is being recorded. */
export function eraseParticipant(codeOrSessionId: string, home: Home): Erasure {
  const erasure = planErasure(codeOrSessionId, home);
  // A running session of the same person would write their profile again.
  const busy = [...erasure.sessions, ...erasure.otherSessions].find((id) =>
    isHeldOpen(sessionPath(id, home)),
  );
  if (busy) {
    throw new Error(
      `Session ${busy} is still being recorded or read. End it, then erase. Nothing was removed.`,
    );
  }
  try {
    retireCode(
      readSession(erasure.sessions[0]!, home, ({ about }) => about.participant),
      home,
    );
  } catch {
    // Neither a damaged file nor a full disk may stand in the way of an erasure.
  }
  // What was derived goes first: only the sessions say whose it was, should this be cut short.
  for (const path of [...erasure.models, ...erasure.profiles]) rmSync(path, { force: true });
  const forgetCaptions = (): void => withCaptions(home, (store) => store.forget(erasure.sessions));
  forgetCaptions();
  for (const id of erasure.sessions) rmSync(answersFolder(home, id), { recursive: true, force: true });
  rmSync(home.downloads, { recursive: true, force: true });
  for (const folder of [home.root, home.sessions, home.profiles, home.models, tmpdir()]) sweepScratch(folder);
  for (const id of erasure.sessions) forgetExports(id, home);
  for (const id of erasure.sessions.toReversed()) removeSessionFile(sessionPath(id, home));
  // Captioning in the background may have stored one more, and can store none now.
  forgetCaptions();
  const removed = new Set(erasure.models);
  return { ...erasure, exports: erasure.exports.filter(({ where }) => !removed.has(resolve(where))) };
}

function modelsTrainedOn(ids: Set<string>, home: Home): string[] {
  const names = existsSync(home.models) ? readdirSync(home.models) : [];
  return names
    .filter((name) => /\.(onnx|card\.json)$/i.test(name))
    .map((name) => join(home.models, name))
    .filter((path) => {
      // A card is plain JSON, in the model and beside it, so this finds it in a model of any version.
      const bytes = readFileSync(path);
      return [...ids].some((id) => bytes.includes(`"${id}"`));
    });
}
