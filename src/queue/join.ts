import type { TrackedObject } from '../fvid/footage.js';
import { expectedDistance, type Spot } from '../interest/gaze-habits.js';
import { type Colour, colourDistance, colourOf } from './colour.js';
import type { Entry, Listing } from './listing.js';
import { type Join, USUAL_LENGTH_S } from './policy.js';
import type { Prices } from './prices.js';
import type { Slot } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

// Costs are in units of interest, at the default smoothness.
const UNLIKENESS_COST = 0.03;
/** For each second by which an entry point leaves less than twice the usual length to play. */
const SHORTNESS_COST_PER_S = 0.012;
/** A stretch that was just shown costs more in a longer clip, which has more else to offer. */
const SEEN_COST = { perS: 0.0016, most: 0.2 };
/** A picture without a subject leaves the eyes to search, which counts as a jump of this length. */
const NO_SUBJECT_DISTANCE = 0.2;
/** Gaze trails the picture, so half of it is expected where the objects were this long before. */
const TRAILING_S = 0.3;
const ROUNDING = 1e-9;

/** The last frame before a cut. */
export interface Outgoing {
  clipId: string;
  /** Null at the start of the stream. */
  colour: Colour | null;
  /** What the viewer follows, or else the main object. */
  subject: TrackedObject | null;
  /** Where the viewer is expected to be looking. */
  gaze: Spot[];
}

export const NO_OUTGOING: Outgoing = { clipId: '', colour: null, subject: null, gaze: [] };

export function outgoingFrame({ segment, listing }: Slot, frame: number, viewer: ViewerBelief): Outgoing {
  const { histogram, objects } = listing.footage.frame(frame);
  const earlier = listing.footage.frame(
    Math.max(segment.fromFrame, frame - Math.round(TRAILING_S * segment.fps)),
  );
  const { gaze, subject } = viewer.expectLook(segment.index, objects);
  // Every join is measured against each spot, so those that coincide are merged.
  const spots: Spot[] = [];
  for (const { x, y, sdX, sdY, share } of [
    ...gaze,
    ...viewer.expectLook(segment.index, earlier.objects).gaze,
  ]) {
    const same = spots.find((spot) => spot.x === x && spot.y === y && spot.sdX === sdX && spot.sdY === sdY);
    if (same) same.share += share / 2;
    else spots.push({ x, y, sdX, sdY, share: share / 2 });
  }
  return { clipId: segment.clipId, colour: colourOf(histogram), subject, gaze: spots };
}

export function joinCost({ costs }: Join): number {
  return costs.colour + costs.gaze + costs.likeness;
}

/** The entry point with the smoothest join, leaning to those that leave enough to play, and to what is unseen. */
export function smoothestEntry(
  outgoing: Outgoing,
  listing: Listing,
  prices: Prices,
  entries: readonly Entry[] = listing.landmarks,
): { entry: Entry; cost: number } {
  let best = entries[0]!;
  let lowest = Infinity;
  const wantedS = Math.min(listing.durationS, 2 * USUAL_LENGTH_S);
  const seenCost = Math.min(SEEN_COST.most, SEEN_COST.perS * listing.durationS);
  for (const entry of outgoing.colour ? entries : [best]) {
    let cost = SHORTNESS_COST_PER_S * Math.max(0, wantedS - entry.remainingS);
    cost += prices.gaze.perDistance * gazeDistance(outgoing, entry);
    if (cost >= lowest) continue;
    const affordable = (lowest - cost) / prices.colour.perDistance + ROUNDING;
    cost += prices.colour.perDistance * colourJump(outgoing, entry, affordable);
    if (cost >= lowest) continue;
    cost += UNLIKENESS_COST * (1 - similarity(outgoing.subject, entry.point.subject));
    if (listing.wasShown(entry.point.frame + listing.fps)) cost += seenCost;
    if (cost < lowest) [best, lowest] = [entry, cost];
  }
  return { entry: best, cost: lowest };
}

export function measureJoin(outgoing: Outgoing, entry: Entry, prices: Prices): Join {
  const [colour, gaze] = [colourJump(outgoing, entry), gazeDistance(outgoing, entry)];
  const objectSimilarity = similarity(outgoing.subject, entry.point.subject);
  const costs = {
    colour: prices.colour.perDistance * colour,
    gaze: prices.gaze.perDistance * gaze,
    likeness: UNLIKENESS_COST * (1 - objectSimilarity),
  };
  return {
    entryFrame: entry.point.frame,
    colourDistance: colour,
    gazeDistance: gaze,
    objectSimilarity,
    costs,
  };
}

function colourJump({ colour }: Outgoing, entry: Entry, limit?: number): number {
  return colour ? colourDistance(colour, entry.colour, limit) : 0;
}

function gazeDistance({ gaze }: Outgoing, { point }: Entry): number {
  return point.subject ? expectedDistance(gaze, point.subject) : NO_SUBJECT_DISTANCE;
}

/** Half for the kind, and half for how the two boxes overlap when their centres are laid together. */
function similarity(first: TrackedObject | null, second: TrackedObject | null): number {
  if (!first || !second) return 0;
  const shared = Math.min(first.width, second.width) * Math.min(first.height, second.height);
  const either = first.width * first.height + second.width * second.height - shared;
  return (Number(first.label === second.label) + (either > 0 ? shared / either : 0)) / 2;
}
