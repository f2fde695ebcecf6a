import type { TrackedObject } from '../fvid/footage.js';
import { expectedDistance, type Spot } from '../interest/gaze-habits.js';
import { T } from '../interest/tuning.js';
import { type Colour, colourDistance, colourOf } from './colour.js';
import type { Entry, Listing } from './listing.js';
import { type Join, USUAL_LENGTH_S } from './policy.js';
import type { Audience } from './audience.js';
import type { Slot } from './timeline.js';

/** A picture without a subject leaves the eyes to search, which counts as a jump of this length. */
const NO_SUBJECT_DISTANCE = 0.22;

/** The last frame before a cut. */
export interface Outgoing {
  /** Null at the start of the stream. */
  colour: Colour | null;
  /** What the viewer follows, or else the main object. */
  subject: TrackedObject | null;
  /** Where the viewer is expected to be looking. */
  gaze: Spot[];
}

export const NO_OUTGOING: Outgoing = { colour: null, subject: null, gaze: [] };

export function outgoingFrame({ segment, listing }: Slot, frame: number, audience: Audience): Outgoing {
  const { histogram, objects } = listing.footage.frame(frame);
  return { colour: colourOf(histogram), ...audience.expectLook(segment.index, objects) };
}

/** What a join costs, in units of interest at the default smoothness. */
export function joinCosts(join: Join): { colour: number; gaze: number; likeness: number } {
  return {
    colour: (T.wColour! * 0.185 * join.colourDistance) / T.libColour!,
    gaze: T.wGaze! * join.gazeDistance,
    likeness: T.wObject! * (1 - join.objectSimilarity),
  };
}

export function joinCost(join: Join): number {
  const { colour, gaze, likeness } = joinCosts(join);
  return colour + gaze + likeness;
}

/** The entry point with the smoothest join, leaning to those that leave enough to play, and to what is unseen. */
export function smoothestJoin(outgoing: Outgoing, listing: Listing): Join & { cost: number } {
  if (!outgoing.colour) return { ...measureJoin(outgoing, listing.entries[0]!), cost: 0 };
  let best: Join | null = null;
  let lowest = Infinity;
  const wantedS = Math.min(listing.durationS, 2 * USUAL_LENGTH_S);
  for (const entry of listing.entriesNear(outgoing.colour)) {
    const join = measureJoin(outgoing, entry);
    const shortness = Math.max(0, wantedS - entry.remainingS) / USUAL_LENGTH_S;
    const seen = Number(listing.wasShown(entry.point.frame + listing.fps));
    const cost = joinCost(join) + T.wShort! * shortness + T.wSeen! * seen;
    if (cost < lowest) [best, lowest] = [join, cost];
  }
  return { ...best!, cost: lowest };
}

export function measureJoin(outgoing: Outgoing, { point, colour }: Pick<Entry, 'point' | 'colour'>): Join {
  const { subject } = point;
  return {
    entryFrame: point.frame,
    colourDistance: outgoing.colour ? colourDistance(outgoing.colour, colour) : 0,
    gazeDistance: subject ? expectedDistance(outgoing.gaze, subject) : NO_SUBJECT_DISTANCE,
    objectSimilarity: subject && outgoing.subject ? similarity(outgoing.subject, subject) : 0,
  };
}

/** Half for the kind, and half for how the two boxes overlap when their centres are laid together. */
function similarity(first: TrackedObject, second: TrackedObject): number {
  const shared = Math.min(first.width, second.width) * Math.min(first.height, second.height);
  const either = first.width * first.height + second.width * second.height - shared;
  return (Number(first.label === second.label) + (either > 0 ? shared / either : 0)) / 2;
}
