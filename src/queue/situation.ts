import type { Clip, Shot } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import type { Attention } from '../interest/attention.js';
import type { Estimate } from '../interest/estimate.js';
import type { Appeal, Traits } from '../interest/taste.js';
import { clamp } from '../math/scalar.js';
import type { Catalogue } from './catalogue.js';
import { COLOUR_LENGTH, colourOf } from './colour.js';
import { type Outgoing, smoothestJoin } from './join.js';
import type { Listing } from './listing.js';
import type { Join, Played, Situation } from './policy.js';
import type { Timeline } from './timeline.js';

const BARRED_CLIPS = 3;
const CENTRE: Point = { x: 0.5, y: 0.5 };
/** Gaze is forecast a second or two ahead, as a mix of these. The rest goes to the centre. */
const GAZE_SHARE = 0.25;
const SUBJECT_SHARE = 0.55;

/** What the queue is told of the viewer. */
export interface Audience {
  appeal(traits: Traits): Appeal;
  attention(): Attention;
  /** Null until the evidence reaches that segment. */
  interestIn(segmentIndex: number): Estimate | null;
  rawPupil(topic: string): number | null;
  /** The latest gaze on the picture, and the object that it followed in which segment. */
  looking(): { gaze: Point; segmentIndex: number; trackId: number | null } | null;
}

/** The choice of a clip to follow the timeline's last, at `streamS`. It works out only what is asked for. */
export class CutSituation implements Situation {
  readonly history: readonly Played[];
  readonly topics: string[] = [];
  readonly outgoing: Outgoing;
  private readonly barredIds = new Set<string>();
  private readonly joins = new Map<string, Join>();
  private offered: Clip[] | null = null;

  constructor(
    readonly streamS: number,
    private readonly catalogue: Catalogue,
    timeline: Timeline,
    private readonly audience: Audience,
  ) {
    this.history = timeline.history;
    this.outgoing = outgoingAt(streamS, timeline, audience);
    // A small library bars fewer, or its order would be forced.
    const barred = Math.min(catalogue.size - 1, clamp((catalogue.size - 1) >> 1, 1, BARRED_CLIPS));
    for (const { clip } of barred > 0 ? this.history.slice(-barred) : []) this.barredIds.add(clip.id);
    for (const [topic, { listings }] of catalogue.shelves) {
      if (some(listings, this.isOffered)) this.topics.push(topic);
    }
  }

  get clips(): readonly Clip[] {
    return (this.offered ??= [...this.catalogue.all()].filter(this.isOffered).map(({ clip }) => clip));
  }

  nearest(topic: string, count: number): Clip[] {
    const shelf = this.catalogue.shelves.get(topic);
    if (!shelf) return [];
    const isFresh = (listing: Listing): boolean => listing.showings.length === 0 && this.isOffered(listing);
    const accepts = some(shelf.listings, isFresh) ? isFresh : this.isOffered;
    const colour = this.outgoing.colour ?? new Float32Array(COLOUR_LENGTH);
    return shelf.index.nearest(colour, count, accepts).map(({ item }) => item.owner.clip);
  }

  find(clipId: string): Clip | null {
    return this.catalogue.find(clipId)?.clip ?? null;
  }

  shot(clip: Clip): Shot {
    return this.listing(clip.id).shot;
  }

  durationS(clip: Clip): number {
    return this.listing(clip.id).durationS;
  }

  join(clip: Clip): Join {
    let join = this.joins.get(clip.id);
    if (!join) this.joins.set(clip.id, (join = smoothestJoin(this.outgoing, this.listing(clip.id))));
    return join;
  }

  appeal(subject: Clip | string): Appeal {
    if (typeof subject === 'string') return this.audience.appeal(topicTraits(subject));
    return this.audience.appeal(this.catalogue.traits(this.listing(subject.id), this.streamS));
  }

  rawPupil(topic: string): number | null {
    return this.audience.rawPupil(topic);
  }

  listing(clipId: string): Listing {
    const listing = this.catalogue.find(clipId);
    if (!listing)
      throw new Error(`The policy chose the clip "${clipId}", which is banned or not in the library.`);
    return listing;
  }

  private readonly isOffered = (listing: Listing): boolean =>
    this.catalogue.allows(listing) && !this.barredIds.has(listing.clip.id);
}

/** An unseen clip of this topic, of ordinary pace. */
export function topicTraits(topic: string): Traits {
  return { clipId: null, topic, objects: [], action: 0, repeats: 0 };
}

function outgoingAt(streamS: number, timeline: Timeline, audience: Audience): Outgoing {
  const last = timeline.slots.at(-1);
  const shown = last && timeline.at(streamS - 1 / last.segment.fps);
  if (!shown) return { colour: null, subject: null, gaze: CENTRE };
  const { histogram, objects } = shown.slot.listing.footage.frame(shown.frame);
  const latest = audience.looking();
  const looking = latest?.segmentIndex === shown.slot.segment.index ? latest : null;
  const subject = objects.find(({ trackId }) => trackId === looking?.trackId) ?? objects[0] ?? null;
  const now = looking?.gaze ?? subject ?? CENTRE;
  const along = (axis: 'x' | 'y'): number =>
    0.5 + GAZE_SHARE * (now[axis] - 0.5) + SUBJECT_SHARE * ((subject ?? CENTRE)[axis] - 0.5);
  return { colour: colourOf(histogram), subject, gaze: { x: along('x'), y: along('y') } };
}

function some<Item>(items: Iterable<Item>, test: (item: Item) => boolean): boolean {
  for (const item of items) if (test(item)) return true;
  return false;
}
