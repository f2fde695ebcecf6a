import type { Clip } from '../fvid/footage.js';
import type { Plan } from './ballot.js';
import { ExitFinder, type Follower } from './exit.js';
import type { Policy } from './policy.js';
import type { Prices } from './prices.js';
import { streamTimeS } from './segment.js';
import type { Slot } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

/** How far ahead of the picture a cut is committed, and an early one. Both allow for one late tick. */
export const LEAD_S = 1.6;
export const EARLY_LEAD_S = 0.8;

/** A clip that the policy has let go may run on this long, to find a smoother exit. */
const LINGER_S = 1.5;
/** Or this long, while attention holds and the policy has said what the next clips are worth. */
const LONG_LINGER_S = 4;
/** What a second more of a clip is worth against the cost of a join: in itself, and for each unit by which it leads the best other. */
const WORTH_PER_S = 0.024;
const LEAD_WORTH_PER_S = 0.1;
/** The exit is chosen for this many of the clips with most merit. */
const FOLLOWERS = 5;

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
    private readonly viewer: ViewerBelief,
    prices: Prices,
  ) {
    this.exits = new ExitFinder(slot, viewer, prices);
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

  private reconsider(fromS: number, plan: Plan): void {
    const { slot, policy, viewer } = this;
    const { segment } = slot;
    const endS = streamTimeS(segment, segment.toFrame);
    if (fromS >= endS || (slot.timed && !(slot.opens && policy.smoothsExits))) return;
    const appeal = viewer.appeal(slot.traits);
    const measured = viewer.interestIn(segment.index);
    const interest = measured ?? appeal.interest;
    const { situation } = plan.ballot;
    const best = situation.appeal(mostPromising(plan));
    const followers = followersOf(plan);
    if (!slot.timed) {
      const attention = measured ? viewer.attention() : 'unknown';
      const playedS = fromS - segment.streamStartS;
      const next = situation.appeal(plan.next.clip);
      if (!policy.stays!({ clip: slot.listing.clip, playedS, attention, interest, appeal, next, best })) {
        const lingerS = attention === 'holding' && followers.length > 1 ? LONG_LINGER_S : LINGER_S;
        const byS = fromS + (policy.smoothsExits ? lingerS : 0);
        if (byS < (this.leaving?.byS ?? Infinity)) this.leaving = { cause: CAUSES[attention], byS };
      }
    }
    const toS = Math.min(endS, this.leaving?.byS ?? endS);
    // Time on the better of two clips is worth more than a slightly smoother cut.
    const leadPerS = LEAD_WORTH_PER_S * (interest.mean - best.interest.mean);
    const gainPerS = this.leaving ? Math.min(0, leadPerS) : WORTH_PER_S + Math.max(0, leadPerS);
    const exitS = (policy.smoothsExits ? this.exits.best(followers, fromS, toS, gainPerS) : null) ?? toS;
    this.exitS = exitS < endS - 1e-6 ? exitS : null;
  }
}

function mostPromising({ ballot, next }: Plan): Clip {
  const { clipId, promise } = ballot.options.reduce((best, option) =>
    (option.promise ?? -Infinity) > (best.promise ?? -Infinity) ? option : best,
  );
  return promise === undefined ? next.clip : ballot.situation.listing(clipId).clip;
}

function followersOf({ ballot: { options, situation }, next }: Plan): Follower[] {
  const rated = options.filter(({ merit }) => Number.isFinite(merit)).sort((a, b) => b.merit! - a.merit!);
  if (rated.length === 0) return [{ listing: situation.listing(next.clip.id), merit: 0 }];
  return rated
    .slice(0, FOLLOWERS)
    .map(({ clipId, merit }) => ({ listing: situation.listing(clipId), merit: merit! }));
}
