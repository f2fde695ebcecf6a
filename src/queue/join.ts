import type { TrackedObject } from '../fvid/footage.js';
import { expectedDistance, type Spot } from '../interest/gaze-habits.js';
import type { Audience } from './audience.js';
import { type Colour, colourDistance, colourOf } from './colour.js';
import type { Entry, Listing } from './listing.js';
import { type Join, USUAL_LENGTH_S } from './policy.js';
import type { Prices } from './prices.js';
import type { Slot } from './timeline.js';

// Costs are in units of interest, at the default smoothness.
const UNLIKENESS_COST = 0.03;
/** For each second by which an entry point leaves less than twice the usual length to play. */
const SHORTNESS_COST_PER_S = 0.005;
const SEEN_COST = 0.02;
/** A picture without a subject leaves the eyes to search, which counts as a jump of this length. */
const NO_SUBJECT_DISTANCE = 0.2;
/** Gaze trails the picture, so half of it is expected where the objects were this long before. */
const TRAILING_S = 0.7;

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
  const earlier = listing.footage.frame(
    Math.max(segment.fromFrame, frame - Math.round(TRAILING_S * segment.fps)),
  );
  const { gaze, subject } = audience.expectLook(segment.index, objects);
  const spots = [...gaze, ...audience.expectLook(segment.index, earlier.objects).gaze];
  for (const spot of spots) spot.share /= 2;
  return { colour: colourOf(histogram), subject, gaze: spots };
}

export function joinCost({ costs }: Join): number {
  return costs.colour + costs.gaze + costs.likeness;
}

/** The entry point with the smoothest join, leaning to those that leave enough to play, and to what is unseen. */
export function smoothestJoin(
  outgoing: Outgoing,
  listing: Listing,
  prices: Prices,
  entries: readonly Entry[] = listing.landmarks,
): { join: Join; cost: number } {
  let best: Join | null = null;
  let lowest = Infinity;
  const wantedS = Math.min(listing.durationS, 2 * USUAL_LENGTH_S);
  for (const entry of outgoing.colour ? entries : entries.slice(0, 1)) {
    const join = measureJoin(outgoing, entry, prices);
    const seen = Number(listing.wasShown(entry.point.frame + listing.fps));
    const cost =
      joinCost(join) + SHORTNESS_COST_PER_S * Math.max(0, wantedS - entry.remainingS) + SEEN_COST * seen;
    if (cost < lowest) [best, lowest] = [join, cost];
  }
  return { join: best!, cost: lowest };
}

function measureJoin(outgoing: Outgoing, { point, colour }: Entry, prices: Prices): Join {
  const { subject } = point;
  const distance = outgoing.colour ? colourDistance(outgoing.colour, colour) : 0;
  const gazeDistance = subject ? expectedDistance(outgoing.gaze, subject) : NO_SUBJECT_DISTANCE;
  const objectSimilarity = subject && outgoing.subject ? similarity(outgoing.subject, subject) : 0;
  const costs = {
    colour: prices.colour.perDistance * distance,
    gaze: prices.gaze.perDistance * gazeDistance,
    likeness: UNLIKENESS_COST * (1 - objectSimilarity),
  };
  return { entryFrame: point.frame, colourDistance: distance, gazeDistance, objectSimilarity, costs };
}

/** Half for the kind, and half for how the two boxes overlap when their centres are laid together. */
function similarity(first: TrackedObject, second: TrackedObject): number {
  const shared = Math.min(first.width, second.width) * Math.min(first.height, second.height);
  const either = first.width * first.height + second.width * second.height - shared;
  return (Number(first.label === second.label) + (either > 0 ? shared / either : 0)) / 2;
}
