// A session is read once, into the little that reports and tables need.
import type { Home } from '../files/home.js';
import type { StreamInfo } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { isOffPicture } from '../interest/looking.js';
import type { TimedNote } from '../session/format.js';
import { type Outline, outlineOf, streamAt } from '../session/outline.js';
import { readSession, type SessionReader } from '../session/reader.js';
import { streamKind } from '../recordings/session-steps.js';
import type { Scenery } from './scenery.js';
import type { Chosen } from './selection.js';
import { Showing } from './showing.js';
import type { Sums } from './sums.js';

/** The pupil answers about a second late (Hoeks and Levelt 1993). */
const PUPIL_LAG_STEPS = STEPS_PER_S;

/** All that one kind of stream measured in a session. */
export interface Viewing {
  kind: string;
  info: StreamInfo;
  showings: Showing[];
}

export interface Digest {
  session: Chosen;
  outline: Outline;
  notes: TimedNote[];
  viewings: Viewing[];
}

export function digestSession(session: Chosen, home: Home, scenery: Scenery): Digest {
  return readSession(session.path, home, (reader) => {
    try {
      const outline = outlineOf(reader);
      return { session, outline, notes: reader.notes(), viewings: readViewings(reader, outline, scenery) };
    } catch (error) {
      throw new Error(`Session ${session.id} cannot be read: ${(error as Error).message}`, { cause: error });
    }
  });
}

function readViewings(reader: SessionReader, outline: Outline, scenery: Scenery): Viewing[] {
  const cuts = new Map(reader.cuts().map((cut) => [cut.segment.index, cut]));
  const viewings = new Map<string, Viewing>();
  let info: StreamInfo | null = null;
  let viewing: Viewing | null = null;
  /** Where each of the last steps went, by its number. */
  let recent: ({ step: number; sums: Sums } | undefined)[] = [];

  for (const moment of reader.outputs()) {
    if (moment.type !== 'moment') continue;
    const { eyes, shown, lightPupil } = moment;
    const current = streamAt(outline, eyes.timeS);
    if (!current) continue;
    if (current !== info || !viewing) {
      const kind = streamKind((info = current));
      viewings.set(kind, (viewing = viewings.get(kind) ?? { kind, info, showings: [] }));
      recent = [];
    }
    const step = Math.round(eyes.timeS * STEPS_PER_S);
    const cause = recent[step % PUPIL_LAG_STEPS];
    // Off the picture, the light that reaches the eye is unknown.
    const isAway = info.gazeSpace === 'picture' && eyes.gaze && isOffPicture(eyes.gaze);
    const isCorrected = lightPupil !== null && outline.settings?.useLightCorrection;
    if (cause?.step === step - PUPIL_LAG_STEPS && eyes.pupil !== null && isCorrected && !isAway) {
      cause.sums.pupilSteps++;
      cause.sums.pupil += eyes.pupil;
      cause.sums.lightPupil += lightPupil;
    }

    const cut = shown && cuts.get(shown.segmentIndex);
    if (!cut) continue;
    if (viewing.showings.at(-1)?.cut !== cut) viewing.showings.push(new Showing(cut, info));
    const sums = viewing.showings.at(-1)!.add(moment, scenery.at(cut.segment.hash, shown.frame));
    recent[step % PUPIL_LAG_STEPS] = { step, sums };
  }
  return [...viewings.values()].filter(({ showings }) => showings.length > 0);
}

/** The last answer to each question, by `ratingKey`. */
export function ratingsOf({ notes }: Pick<Digest, 'notes'>): Map<string, TimedNote & { kind: 'rating' }> {
  const ratings = notes.filter((note) => note.kind === 'rating');
  return new Map(ratings.map((rating) => [ratingKey(rating.question, rating.clipId), rating]));
}

export function ratingKey(question: number, clipId: string | null): string {
  return `${question} ${clipId ?? ''}`;
}
