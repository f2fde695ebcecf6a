import { type Random, seededRandom } from '../math/random.js';
import { Ballot, type Drawn, type Plan } from './ballot.js';
import type { Catalogue } from './catalogue.js';
import { FlashGuard } from './flash-guard.js';
import { openingOptions } from './opening.js';
import type { Policy } from './policy.js';
import { Prices } from './prices.js';
import type { Settings } from './settings.js';
import { CutSituation } from './situation.js';
import type { Timeline } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

/** Asks the operator's pin, the opening or the policy what follows the end of the timeline. */
export class Chooser {
  pinnedId: string | null = null;
  readonly prices: Prices;
  private readonly random: Random;
  /** Thrown a cut ahead, so that a choice which does not depend on the viewer can be fetched early. */
  private dice: [number, number];

  constructor(
    private readonly catalogue: Catalogue,
    private readonly timeline: Timeline,
    private readonly policy: Policy,
    private readonly settings: Settings,
    private readonly viewer: ViewerBelief,
    seed: number,
  ) {
    this.prices = new Prices(settings.smoothness);
    this.random = seededRandom(seed, 0x9e3);
    this.dice = [this.random.uniform(), this.random.uniform()];
  }

  /** Looks ahead. An earlier plan for the same cut saves measuring the joins again. */
  plan(earlier: Plan | null): Plan {
    const ballot = this.ballot(earlier?.ballot.situation);
    // If the plan could sway when the cut comes, a look at the dice would make the logged chance untrue.
    const mayPeek = ballot.phase === 'opening' || !(this.policy.stays || this.policy.smoothsExits);
    return { ballot, next: mayPeek ? ballot.draw(this.dice, null).choice : ballot.head(1)[0]! };
  }

  choose(): Drawn & { ballot: Ballot; guard: FlashGuard } {
    const ballot = this.ballot();
    const guard = new FlashGuard(this.timeline);
    const drawn = ballot.draw(this.dice, guard);
    this.dice = [this.random.uniform(), this.random.uniform()];
    if (drawn.option.clipId === this.pinnedId) this.pinnedId = null;
    return { ...drawn, ballot, guard };
  }

  private ballot(
    situation = new CutSituation(this.catalogue, this.timeline, this.viewer, this.prices),
  ): Ballot {
    const opening = this.policy.opens ? openingOptions(situation, this.settings) : null;
    const phase = opening ? 'opening' : 'ranked';
    if (this.pinnedId !== null && this.catalogue.find(this.pinnedId)) {
      return new Ballot(situation, phase, [{ clipId: this.pinnedId, reason: 'pinned by the operator' }]);
    }
    return new Ballot(situation, phase, opening ?? this.policy.rank(situation));
  }
}
