import type { Clip, FootageLookup } from '../fvid/footage.js';
import type { Ballot, Plan } from './ballot.js';
import { Catalogue } from './catalogue.js';
import { Chooser } from './chooser.js';
import type { Cut, SecondOpinion } from './cut.js';
import { EARLY_LEAD_S, Ending, LEAD_S } from './ending.js';
import { endFrame } from './extent.js';
import { Listing } from './listing.js';
import type { Policy } from './policy.js';
import type { Segment } from './segment.js';
import type { Settings } from './settings.js';
import { Timeline } from './timeline.js';
import type { ViewerBelief } from './viewer-belief.js';

export const BROKEN_CAUSE = 'a clip could not be played';

/** Keeps the timeline filled ahead of the picture. */
export class Queue {
  readonly catalogue: Catalogue;
  readonly timeline = new Timeline();
  plan: Plan | null = null;
  private readonly chooser: Chooser;
  private ending: Ending | null = null;
  /** The timeline from here on must be replaced, as soon as the player can follow. */
  private due: { streamS: number; cause: string } | null = null;
  /** The player is stuck here, or will be, so the cut needs no lead. */
  private brokenS = Infinity;

  constructor(
    private readonly footage: FootageLookup,
    private readonly policy: Policy,
    private readonly settings: Settings,
    private readonly viewer: ViewerBelief,
    seed: number,
  ) {
    this.catalogue = new Catalogue(footage, settings.shortestS);
    this.chooser = new Chooser(this.catalogue, this.timeline, policy, settings, viewer, seed);
  }

  changeLibrary(added: readonly Clip[], removedIds: readonly string[], positionS: number): void {
    for (const clipId of removedIds) this.catalogue.remove(clipId);
    this.catalogue.add(added);
    this.vacate(positionS, 'its clip was withdrawn');
  }

  ban(clipId: string, banned: boolean, positionS: number): void {
    this.catalogue.setBanned(clipId, banned);
    this.vacate(positionS, 'the operator banned it');
  }

  /** Plays this clip at the next cut that is not yet committed. */
  pin(clipId: string): void {
    this.catalogue.setBanned(clipId, false);
    this.chooser.pinnedId = clipId;
    this.plan = null;
  }

  skip(positionS: number): void {
    const playing = this.timeline.at(positionS)?.slot;
    const endsAnyway = playing !== this.timeline.at(positionS + EARLY_LEAD_S)?.slot;
    if (playing && !endsAnyway) this.replaceFrom(positionS, 'the operator skipped it');
  }

  dropUnplayable(segmentIndex: number, positionS: number): void {
    const slot = this.timeline.find(segmentIndex);
    if (!slot) return;
    this.catalogue.remove(slot.segment.clipId);
    const streamS = Math.max(positionS, slot.segment.streamStartS);
    if (this.timeline.at(streamS)?.slot === slot) this.brokenS = Math.min(this.brokenS, streamS);
    this.vacate(positionS, BROKEN_CAUSE);
  }

  /** Ranks the clips again, for the latest belief. */
  replan(): void {
    this.ending?.review();
    if (this.catalogue.size > 0) this.plan = this.chooser.plan(this.plan);
  }

  /** Commits the cuts that are due. `positionS` is null until the first frame has been shown. */
  advance(timeS: number, positionS: number | null): Cut[] {
    const cuts: Cut[] = [];
    if (this.catalogue.size === 0) return cuts;
    const due =
      this.due ?? (positionS !== null && this.plan ? this.ending?.decide(positionS, this.plan) : null);
    const dueS = due ? Math.max(due.streamS, positionS === null ? 0 : positionS + EARLY_LEAD_S) : Infinity;
    if (due || this.brokenS < Infinity) {
      const cause = this.brokenS <= dueS ? BROKEN_CAUSE : due!.cause;
      this.timeline.truncate(Math.min(this.brokenS, dueS));
      [this.due, this.brokenS] = [null, Infinity];
      cuts.push(this.commit(timeS, cause));
    }
    while (this.timeline.endS < (positionS ?? 0) + LEAD_S) {
      cuts.push(this.commit(timeS, this.ending?.naturalCause() ?? 'the stream starts'));
    }
    if (!this.plan) this.replan();
    return cuts;
  }

  /** Takes a logged cut in place of its own, and says what it would have chosen there. */
  follow({ segment, choice: played }: Cut): SecondOpinion {
    this.timeline.truncate(segment.streamStartS);
    const { ballot, guard, choice, probability } = this.chooser.choose();
    const chanceOfPlayed = ballot.chanceOfClip(segment.clipId, guard);
    const listing =
      this.catalogue.find(segment.clipId) ??
      new Listing(played.clip, this.footage(segment.hash), this.settings.shortestS);
    this.append(segment, listing, ballot, true);
    return { type: 'second-opinion', segmentIndex: segment.index, choice, probability, chanceOfPlayed };
  }

  private replaceFrom(streamS: number, cause: string): void {
    if (!this.due || streamS < this.due.streamS) this.due = { streamS, cause };
  }

  /** Has the timeline replaced from the first segment still to play whose clip may no longer play. */
  private vacate(positionS: number, cause: string): void {
    this.plan = null;
    const { slots } = this.timeline;
    const playing = slots.findLastIndex(({ segment }) => segment.streamStartS <= positionS);
    const gone = slots
      .slice(Math.max(0, playing))
      .find(({ segment }) => !this.catalogue.find(segment.clipId));
    if (gone) this.replaceFrom(gone.segment.streamStartS, cause);
  }

  private commit(timeS: number, cause: string): Cut {
    const { ballot, option, choice, probability } = this.chooser.choose();
    const listing = ballot.situation.listing(option.clipId);
    const timed = option.lengthS !== undefined || option.whole === true || !this.policy.stays;
    const segment = {
      index: this.timeline.nextIndex,
      clipId: listing.clip.id,
      hash: listing.clip.hash,
      fps: listing.fps,
      fromFrame: choice.entryFrame,
      toFrame: endFrame(option, listing, choice.entryFrame, !timed, this.settings),
      streamStartS: this.timeline.endS,
    };
    this.append(segment, listing, ballot, timed);
    return { type: 'cut', timeS, phase: ballot.phase, cause, segment, choice, probability };
  }

  private append(segment: Segment, listing: Listing, ballot: Ballot, timed: boolean): void {
    const taken = listing.entries.find(({ point }) => point.frame === segment.fromFrame);
    if (taken)
      this.chooser.prices.record(ballot.situation.outgoing, taken, this.catalogue.sample(segment.index));
    const traits = this.catalogue.traits(listing, segment.streamStartS);
    const slot = { segment, listing, traits, timed, opens: ballot.phase === 'opening' };
    this.timeline.append(slot);
    this.ending = new Ending(slot, this.policy, this.settings.shortestS, this.viewer, this.chooser.prices);
    this.plan = null;
  }
}
