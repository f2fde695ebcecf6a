import type { Clip, Shot } from '../fvid/footage.js';
import { Lazy } from '../interest/lazy.js';
import type { Appeal } from '../interest/taste.js';
import { clamp } from '../math/scalar.js';
import type { Catalogue } from './catalogue.js';
import { COLOUR_LENGTH } from './colour.js';
import { measureJoin, NO_OUTGOING, type Outgoing, outgoingFrame, smoothestEntry } from './join.js';
import type { Listing } from './listing.js';
import type { Join, Played, Situation } from './policy.js';
import type { Prices } from './prices.js';
import type { Timeline } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

const BARRED_CLIPS = 3;
/** A clip with fewer recent showings than this may stand for its kind again. */
const RESTED = 0.3;

/** The choice of a clip to follow the timeline's last. It works out only what is asked for. */
export class CutSituation implements Situation {
  readonly streamS: number;
  readonly history: readonly Played[];
  readonly topics: string[] = [];
  readonly outgoing: Outgoing;
  private readonly barredIds = new Set<string>();
  private readonly joins = new Lazy((clipId) =>
    measureJoin(
      this.outgoing,
      smoothestEntry(this.outgoing, this.listing(clipId), this.prices).entry,
      this.prices,
    ),
  );
  private readonly searches = new Lazy((topic) => new Lazy((count: number) => this.search(topic, count)));
  private readonly smoothestEntries = new Lazy((clipId) => {
    const { outgoing } = this;
    const listing = this.listing(clipId);
    if (!outgoing.colour || listing.landmarks === listing.entries) return this.joins.get(clipId).entryFrame;
    return smoothestEntry(outgoing, listing, this.prices, listing.entriesNear(outgoing.colour)).entry.point
      .frame;
  });
  private offered: Clip[] | null = null;

  constructor(
    private readonly catalogue: Catalogue,
    timeline: Timeline,
    private readonly viewer: ViewerBelief,
    private readonly prices: Prices,
  ) {
    const streamS = (this.streamS = timeline.endS);
    this.history = timeline.history;
    const last = timeline.at(streamS - 1 / (timeline.slots.at(-1)?.segment.fps ?? 1));
    this.outgoing = last ? outgoingFrame(last.slot, last.frame, viewer) : NO_OUTGOING;
    // A small library bars fewer, or its order would be forced.
    const barred = Math.min(catalogue.size - 1, clamp((catalogue.size - 1) >> 1, 1, BARRED_CLIPS));
    for (const { clip } of barred > 0 ? this.history.slice(-barred) : []) this.barredIds.add(clip.id);
    for (const [topic, { listings }] of catalogue.shelves) {
      if (first(listings, this.isOffered)) this.topics.push(topic);
    }
  }

  get clips(): readonly Clip[] {
    return (this.offered ??= [...this.catalogue.all()].filter(this.isOffered).map(({ clip }) => clip));
  }

  nearest(topic: string, count: number): Clip[] {
    return this.searches.get(topic).get(count);
  }

  private search(topic: string, count: number): Clip[] {
    const shelf = this.catalogue.shelves.get(topic);
    if (!shelf) return [];
    const accepts = first(shelf.listings, this.isFresh) ? this.isFresh : this.isOffered;
    const colour = this.outgoing.colour ?? new Float32Array(COLOUR_LENGTH);
    return shelf.index.nearest(colour, count, accepts).map(({ item }) => item.owner.clip);
  }

  samples(topic: string): Clip[] {
    const shelf = this.catalogue.shelves.get(topic);
    if (!shelf) return [];
    const isRested = (listing: Listing): boolean =>
      this.isOffered(listing) && listing.repeats(this.streamS) < RESTED;
    const accepts = first(shelf.listings, this.isFresh) ? this.isFresh : isRested;
    return [...shelf.kinds.values()].flatMap((listings) => first(listings, accepts)?.clip ?? []);
  }

  /** One of a topic's clips on offer, unseen if it can be, without a search. */
  anyOf(topic: string): Clip {
    const { listings } = this.catalogue.shelves.get(topic)!;
    return (first(listings, this.isFresh) ?? first(listings, this.isOffered)!).clip;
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
    return this.joins.get(clip.id);
  }

  /** Like `join`, but it searches all of a long clip. */
  smoothestEntry(clipId: string): number {
    return this.smoothestEntries.get(clipId);
  }

  appeal(subject: Clip | string): Appeal {
    if (typeof subject === 'string') return this.viewer.topicAppeal(subject);
    return this.viewer.appeal(this.catalogue.traits(this.listing(subject.id), this.streamS));
  }

  surcharge(topic: string): number {
    return this.prices.surcharge(topic);
  }

  exitSurcharge(clip: Clip): number {
    return this.prices.exitSurcharge(clip.id);
  }

  rawPupil(topic: string): number | null {
    return this.viewer.rawPupil(topic);
  }

  listing(clipId: string): Listing {
    const listing = this.catalogue.find(clipId);
    if (!listing)
      throw new Error(`The policy chose the clip "${clipId}", which is banned or not in the library.`);
    return listing;
  }

  private readonly isFresh = (listing: Listing): boolean =>
    listing.showings.length === 0 && this.isOffered(listing);

  private readonly isOffered = (listing: Listing): boolean =>
    this.catalogue.allows(listing) && !this.barredIds.has(listing.clip.id);
}

function first<Item>(items: Iterable<Item>, test: (item: Item) => boolean): Item | null {
  for (const item of items) if (test(item)) return item;
  return null;
}
