import type { Cut } from '../../../engine/messages.js';
import type { Home } from '../../../files/home.js';
import type { SessionNote } from '../../../session/format.js';
import { readSession, type SessionReader } from '../../../session/reader.js';
import type { SessionOutline } from '../../messages.js';
import { sessionRow } from './sessions.js';

export function outline(home: Home, id: string): SessionOutline {
  return readSession(id, home, (session) => {
    const cuts = session.cuts();
    const titles = new Map(cuts.map(({ choice: { clip } }) => [clip.id, clip.title]));
    return {
      session: sessionRow(session.summary()),
      cuts: cuts.map((cut) => ({ ...cut, shownS: firstShownS(session, cut) })),
      notes: session
        .notes()
        // Each step of the set-up has a note of its own.
        .filter((note) => note.kind !== 'control' || !['setup-next', 'setup-skip'].includes(note.name))
        .map((note) => ({ timeS: note.timeS, kind: note.kind, text: inWords(note, titles) })),
      streams: session.streams(),
    };
  });
}

function firstShownS(session: SessionReader, { timeS, segment }: Cut): number | null {
  for (const input of session.reports({ fromS: timeS, toS: Infinity })) {
    if (input.type !== 'shown' || input.segmentIndex < segment.index) continue;
    return input.segmentIndex === segment.index ? input.timeS : null;
  }
  return null;
}

function inWords(note: SessionNote, titles: Map<string, string>): string {
  const about = (clipId: string | null): string => (clipId ? ` (${titles.get(clipId) ?? clipId})` : '');
  switch (note.kind) {
    case 'note':
    case 'alarm':
      return note.text;
    case 'source':
      return note.source;
    case 'check':
      return `The ${note.step} check: ${note.outcome}. ${note.detail}`;
    case 'rating':
      return `Question ${note.question + 1}${about(note.clipId)}: ${note.value}`;
    case 'control':
      return note.name + about(note.clipId);
    default:
      return '';
  }
}
