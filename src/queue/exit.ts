import { Lazy } from '../interest/lazy.js';
import { type Outgoing, outgoingFrame, smoothestJoin } from './join.js';
import type { Listing } from './listing.js';
import type { Prices } from './prices.js';
import { streamTimeS } from './segment.js';
import type { Audience } from './audience.js';
import type { Slot } from './timeline.js';

const EXITS_PER_S = 3;
/** The most that a clip is ever shortened for the sake of a smoother cut. */
const MOST_TRIM_S = 8;

/** Finds the frame at which one segment best gives way to the next clip. */
export class ExitFinder {
  private readonly outgoing: Lazy<Outgoing, number>;
  private readonly costs: Lazy<Lazy<number, number>, Listing>;

  constructor(
    readonly slot: Slot,
    audience: Audience,
    prices: Prices,
  ) {
    this.outgoing = new Lazy((toFrame) => outgoingFrame(slot, toFrame - 1, audience));
    this.costs = new Lazy(
      (next) => new Lazy((toFrame) => smoothestJoin(this.outgoing.get(toFrame), next, prices).cost),
    );
  }

  /** The best stream time within a span, or null if it holds none. Each second later gains `gainPerS`. */
  best(next: Listing, fromS: number, toS: number, gainPerS: number): number | null {
    const { segment } = this.slot;
    const stride = Math.max(1, Math.round(segment.fps / EXITS_PER_S));
    const costs = this.costs.get(next);
    let bestS: number | null = null;
    let lowest = Infinity;
    for (let toFrame = segment.toFrame; toFrame > segment.fromFrame; toFrame -= stride) {
      const streamS = streamTimeS(segment, toFrame);
      if (streamS > toS + 1e-6) continue;
      if (streamS < Math.max(fromS, toS - MOST_TRIM_S)) break;
      const cost = costs.get(toFrame) - gainPerS * streamS;
      if (cost < lowest) [bestS, lowest] = [streamS, cost];
    }
    return bestS;
  }
}
