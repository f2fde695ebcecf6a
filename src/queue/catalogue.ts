import type { Clip, FootageLookup } from '../fvid/footage.js';
import type { Traits } from '../interest/taste.js';
import { clamp } from '../math/scalar.js';
import { ColourIndex } from './colour-index.js';
import { type Entry, Listing } from './listing.js';

/** In a library of one pace, small differences in action should not look large. */
const LEAST_ACTION_SD = 0.05;

const PACES = 5;
const SAMPLED_ENTRIES = 32;

/** One topic's clips. Its index may also hold clips that have gone. */
export interface Shelf {
  listings: Set<Listing>;
  index: ColourIndex<Entry>;
  /** The same clips by kind of object, and by pace. */
  kinds: Map<string | number, Set<Listing>>;
}

/** The clips that can be played, by topic and by colour. */
export class Catalogue {
  readonly shelves = new Map<string, Shelf>();
  private readonly byId = new Map<string, Listing>();
  private readonly bannedIds = new Set<string>();
  private bannedCount = 0;
  /** In the order in which they came, with those that have gone. */
  private readonly arrivals: Listing[] = [];
  private readonly action = { sum: 0, squares: 0 };

  constructor(
    private readonly footage: FootageLookup,
    private readonly shortestS: number,
  ) {}

  /** A known id takes its new topic, and keeps its past. */
  add(clips: readonly Clip[]): void {
    const added = new Map<Shelf, Entry[]>();
    for (const clip of clips) {
      const listing = new Listing(clip, this.footage(clip.hash), this.shortestS);
      listing.showings.push(...(this.byId.get(clip.id)?.showings ?? []));
      this.remove(clip.id);
      const shelf = this.shelves.get(clip.topic) ?? {
        listings: new Set(),
        index: new ColourIndex(),
        kinds: new Map(),
      };
      this.shelves.set(clip.topic, shelf);
      this.byId.set(clip.id, listing);
      shelf.listings.add(listing);
      for (const kind of kindsOf(listing))
        shelf.kinds.set(kind, (shelf.kinds.get(kind) ?? new Set()).add(listing));
      this.count(listing, 1);
      this.arrivals.push(listing);
      if (!added.has(shelf)) added.set(shelf, []);
      added.get(shelf)!.push(...listing.landmarks);
    }
    for (const [shelf, entries] of added) shelf.index.add(entries);
  }

  remove(clipId: string): void {
    const listing = this.byId.get(clipId);
    if (!listing) return;
    listing.present = false;
    this.byId.delete(clipId);
    this.count(listing, -1);
    const { listings, kinds } = this.shelves.get(listing.clip.topic)!;
    listings.delete(listing);
    for (const kind of kindsOf(listing)) kinds.get(kind)!.delete(listing);
    if (listings.size === 0) this.shelves.delete(listing.clip.topic);
  }

  setBanned(clipId: string, banned: boolean): void {
    if (this.byId.has(clipId)) this.bannedCount += Number(banned) - Number(this.bannedIds.has(clipId));
    if (banned) this.bannedIds.add(clipId);
    else this.bannedIds.delete(clipId);
  }

  /** How many clips may play. Bans are set aside while they would leave nothing. */
  get size(): number {
    return this.byId.size - this.bannedCount || this.byId.size;
  }

  /** Entry points spread evenly over the clips. Each `turn` gives others. */
  sample(turn: number): Entry[] {
    const { arrivals } = this;
    const stride = Math.ceil(arrivals.length / SAMPLED_ENTRIES);
    const entries: Entry[] = [];
    for (let at = turn % stride; at < arrivals.length; at += stride) {
      const listing = arrivals[at]!;
      if (listing.present) entries.push(listing.entries[(turn + at) % listing.entries.length]!);
    }
    return entries;
  }

  allows(listing: Listing): boolean {
    if (!listing.present) return false;
    return (
      this.bannedCount === 0 || this.bannedCount === this.byId.size || !this.bannedIds.has(listing.clip.id)
    );
  }

  /** Null unless it may play. */
  find(clipId: string): Listing | null {
    const listing = this.byId.get(clipId);
    return listing && this.allows(listing) ? listing : null;
  }

  /** In the order in which they came, the banned included. */
  all(): Iterable<Listing> {
    return this.byId.values();
  }

  traits(listing: Listing, streamS: number): Traits {
    const count = Math.max(1, this.byId.size);
    const mean = this.action.sum / count;
    const sd = Math.sqrt(Math.max(LEAST_ACTION_SD ** 2, this.action.squares / count - mean ** 2));
    const { clip, objects, shot } = listing;
    const action = clamp((shot.action - mean) / sd, -2, 2);
    return { clipId: clip.id, topic: clip.topic, objects, action, repeats: listing.repeats(streamS) };
  }

  private count({ shot, clip }: Listing, sign: 1 | -1): void {
    this.action.sum += sign * shot.action;
    this.action.squares += sign * shot.action ** 2;
    if (this.bannedIds.has(clip.id)) this.bannedCount += sign;
  }
}

function kindsOf({ objects, shot }: Listing): (string | number)[] {
  return [...objects.slice(0, 1), Math.floor(shot.action * PACES)];
}
