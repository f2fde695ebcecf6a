import type { Audience } from './audience.js';
import type { Plan } from './ballot.js';
import { ExitFinder } from './exit.js';
import type { Policy } from './policy.js';
import type { Prices } from './prices.js';
import { streamTimeS } from './segment.js';
import type { Slot } from './timeline.js';

/** How far ahead of the picture a cut is committed, and an early one. Both allow for one late tick. */
export const LEAD_S = 1.6;
export const EARLY_LEAD_S = 0.8;

/** A clip that the policy has let go may run on this long, to find a smoother exit. */
const LINGER_S = 1.5;
/** What a second more of a clip is worth against the cost of a join: in itself, and for each unit by which it leads the next. */
const WORTH_PER_S = 0.005;
const LEAD_WORTH_PER_S = 0.055;

const CAUSES = {
  holding: 'the next clip promises more',
  falling: 'attention fell',
  'forecast-to-fall': 'attention is forecast to fall',
  unknown: 'it had its time',
};

/** Decides where the timeline's last segment ends, if that is before its last frame. */
export class Ending {
  private readonly exits: ExitFinder;
  /** Once the policy has let the clip go. */
  private leaving: { cause: string; byS: number } | null = null;
  private exitS: number | null = null;
  private hasNews = true;

  constructor(
    private readonly slot: Slot,
    private readonly policy: Policy,
    private readonly shortestS: number,
    private readonly audience: Audience,
    prices: Prices,
  ) {
    this.exits = new ExitFinder(slot, audience, prices);
  }

  /** The belief has moved, so the policy is asked again. */
  review(): void {
    this.hasNews = true;
  }

  /** The end to commit now, if any. */
  decide(positionS: number, plan: Plan): { streamS: number; cause: string } | null {
    const { segment } = this.slot;
    const soonestS = positionS + EARLY_LEAD_S;
    const earliestS = segment.streamStartS + this.shortestS;
    if (this.hasNews && soonestS >= earliestS - 0.1) {
      this.hasNews = false;
      this.reconsider(Math.max(soonestS, earliestS), plan);
    }
    if (this.exitS === null || this.exitS > positionS + LEAD_S) return null;
    const cause = this.leaving?.cause ?? (this.slot.timed ? CAUSES.unknown : 'the pictures match here');
    return { streamS: this.exitS, cause };
  }

  /** Why it ends, if it plays to its last frame. */
  naturalCause(): string {
    const { segment, listing, timed } = this.slot;
    if (segment.toFrame >= listing.shot.toFrame) return 'the clip ends';
    return timed ? CAUSES.unknown : 'it reached the longest length';
  }

  private reconsider(fromS: number, { ballot, next }: Plan): void {
    const { slot, policy, audience } = this;
    const { segment } = slot;
    const endS = streamTimeS(segment, segment.toFrame);
    if (fromS >= endS || (slot.timed && !(slot.opens && policy.smoothsExits))) return;
    const appeal = audience.appeal(slot.traits);
    const measured = audience.interestIn(segment.index);
    const interest = measured ?? appeal.interest;
    const nextAppeal = ballot.situation.appeal(next.clip);
    if (!slot.timed && !this.leaving) {
      const attention = measured ? audience.attention() : 'unknown';
      const playedS = fromS - segment.streamStartS;
      if (
        !policy.stays!({ clip: slot.listing.clip, playedS, attention, interest, appeal, next: nextAppeal })
      ) {
        this.leaving = { cause: CAUSES[attention], byS: fromS + (policy.smoothsExits ? LINGER_S : 0) };
      }
    }
    const toS = Math.min(endS, this.leaving?.byS ?? endS);
    // Time on a better clip than the next is worth more than a slightly smoother cut.
    const gainPerS = this.leaving
      ? 0
      : WORTH_PER_S + LEAD_WORTH_PER_S * Math.max(0, interest.mean - nextAppeal.interest.mean);
    const listing = ballot.situation.listing(next.clip.id);
    const exitS = (policy.smoothsExits ? this.exits.best(listing, fromS, toS, gainPerS) : null) ?? toS;
    this.exitS = exitS < endS - 1e-6 ? exitS : null;
  }
}
