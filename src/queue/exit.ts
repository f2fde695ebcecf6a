import { Lazy } from '../interest/lazy.js';
import { type Outgoing, outgoingFrame, smoothestEntry } from './join.js';
import type { Listing } from './listing.js';
import type { Prices } from './prices.js';
import { streamTimeS } from './segment.js';
import type { Slot } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

const EXITS_PER_S = 5;
/** The most that a clip is ever shortened for the sake of a smoother cut. */
const MOST_TRIM_S = 8;

/** A clip that may come next, with what it is worth apart from the cut. */
export interface Follower {
  listing: Listing;
  merit: number;
}

/** Finds the frame at which one segment best gives way to any of the clips that may follow. */
export class ExitFinder {
  private readonly outgoing: Lazy<Outgoing, number>;
  private readonly costs: Lazy<Lazy<number, number>, Listing>;

  constructor(
    readonly slot: Slot,
    viewer: ViewerBelief,
    prices: Prices,
  ) {
    this.outgoing = new Lazy((toFrame) => outgoingFrame(slot, toFrame - 1, viewer));
    this.costs = new Lazy(
      (next) => new Lazy((toFrame) => smoothestEntry(this.outgoing.get(toFrame), next, prices).cost),
    );
  }

  /**
   * The best stream time within a span, or null if it holds none. Each second later gains `gainPerS`.
   * `followers` come with the most merit first.
   */
  best(followers: readonly Follower[], fromS: number, toS: number, gainPerS: number): number | null {
    const { segment } = this.slot;
    const stride = Math.max(1, Math.round(segment.fps / EXITS_PER_S));
    let bestS: number | null = null;
    let lowest = Infinity;
    for (let toFrame = segment.toFrame; toFrame > segment.fromFrame; toFrame -= stride) {
      const streamS = streamTimeS(segment, toFrame);
      if (streamS > toS + 1e-6) continue;
      if (streamS < Math.max(fromS, toS - MOST_TRIM_S)) break;
      for (const { listing, merit } of followers) {
        const least = -merit - gainPerS * streamS;
        if (least >= lowest) break;
        const cost = least + this.costs.get(listing).get(toFrame);
        if (cost < lowest) [bestS, lowest] = [streamS, cost];
      }
    }
    return bestS;
  }
}
