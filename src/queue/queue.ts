import type { Clip, FootageLookup } from '../fvid/footage.js';
import { type Random, seededRandom } from '../math/random.js';
import { clamp } from '../math/scalar.js';
import { Ballot } from './ballot.js';
import { Catalogue } from './catalogue.js';
import type { Cut, RankedClip } from './cut.js';
import { openingOptions } from './opening.js';
import { type Policy, USUAL_LENGTH_S } from './policy.js';
import type { Settings } from './settings.js';
import { type Audience, CutSituation } from './situation.js';
import { type Slot, Timeline } from './timeline.js';

/** How far ahead of the picture a cut is committed, and an early one. Both allow for one late tick. */
const LEAD_S = 1.6;
const EARLY_LEAD_S = 0.8;
/** Cuts this far apart cannot flash on their own, whatever a policy asks for. */
const LEAST_LENGTH_S = 0.5;

/** What would be chosen for the next cut as things stand. */
export interface Plan {
  ballot: Ballot;
  next: RankedClip;
}

/** Keeps the timeline filled ahead of the picture. */
export class Queue {
  readonly catalogue: Catalogue;
  readonly timeline = new Timeline();
  plan: Plan | null = null;
  private readonly random: Random;
  /** Thrown a cut ahead, so that a choice which does not depend on the viewer can be fetched early. */
  private dice: [number, number];
  /** The timeline from here on must be replaced. Only a broken segment may be cut with no lead. */
  private due: { streamS: number; cause: string; atOnce: boolean } | null = null;
  private pinnedId: string | null = null;
  /** The policy is asked whether the clip stays only when there is news. */
  private hasNews = false;

  constructor(
    footage: FootageLookup,
    private readonly policy: Policy,
    private readonly settings: Settings,
    private readonly audience: Audience,
    seed: number,
  ) {
    this.catalogue = new Catalogue(footage, settings.shortestS);
    this.random = seededRandom(seed, 0x9e3);
    this.dice = [this.random.uniform(), this.random.uniform()];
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
    this.pinnedId = clipId;
    this.plan = null;
  }

  skip(positionS: number): void {
    const playing = this.timeline.at(positionS)?.slot;
    if (playing === this.timeline.at(positionS + EARLY_LEAD_S)?.slot)
      this.replaceFrom(positionS, 'the operator skipped it');
  }

  dropUnplayable(segmentIndex: number, positionS: number): void {
    const slot = this.timeline.find(segmentIndex);
    if (!slot) return;
    this.catalogue.remove(slot.segment.clipId);
    const cause = 'a clip could not be played';
    const streamS = Math.max(positionS, slot.segment.streamStartS);
    if (this.timeline.at(streamS)?.slot === slot) this.replaceFrom(streamS, cause, true);
    this.vacate(positionS, cause);
  }

  /** Ranks the clips again, for the latest belief. */
  replan(): void {
    this.plan = null;
    this.hasNews = true;
    if (this.catalogue.size === 0) return;
    const ballot = this.ballotAt(this.timeline.endS);
    const isBlind = ballot.phase === 'opening' || !this.policy.stays;
    this.plan = { ballot, next: isBlind ? ballot.draw(this.dice).choice : ballot.head(1)[0]! };
  }

  /** Commits the cuts that are due. `positionS` is null until the first frame has been shown. */
  advance(timeS: number, positionS: number | null): Cut[] {
    const cuts: Cut[] = [];
    if (this.catalogue.size === 0) return cuts;
    const soonestS = positionS === null ? 0 : positionS + EARLY_LEAD_S;
    const due = this.due ?? this.earlyCut(soonestS);
    if (due) {
      this.due = null;
      this.timeline.truncate(due.atOnce ? due.streamS : Math.max(due.streamS, soonestS));
      cuts.push(this.commit(timeS, due.cause));
    }
    while (this.timeline.endS < (positionS ?? 0) + LEAD_S) {
      cuts.push(this.commit(timeS, naturalCause(this.timeline.slots.at(-1))));
    }
    if (!this.plan) this.replan();
    return cuts;
  }

  private replaceFrom(streamS: number, cause: string, atOnce = false): void {
    if (!this.due || atOnce || (!this.due.atOnce && streamS < this.due.streamS)) {
      this.due = {
        streamS: Math.min(streamS, this.due?.atOnce ? this.due.streamS : Infinity),
        cause,
        atOnce,
      };
    }
  }

  /** Has the first segment still to play whose clip may no longer play replaced. */
  private vacate(positionS: number, cause: string): void {
    this.plan = null;
    const { slots } = this.timeline;
    const playing = slots.findLastIndex(({ segment }) => segment.streamStartS <= positionS);
    const gone = slots
      .slice(Math.max(0, playing))
      .find(({ segment }) => !this.catalogue.find(segment.clipId));
    if (gone) this.replaceFrom(gone.segment.streamStartS, cause);
  }

  private earlyCut(streamS: number): Queue['due'] {
    const last = this.timeline.slots.at(-1);
    if (!last || last.timed || !this.hasNews || !this.plan) return null;
    const playedS = streamS - last.segment.streamStartS;
    if (playedS < this.settings.shortestS || streamS >= this.timeline.endS) return null;
    this.hasNews = false;
    const appeal = this.audience.appeal(last.traits);
    const interest = this.audience.interestIn(last.segment.index);
    const attention = interest ? this.audience.attention() : 'unknown';
    const next = this.plan.ballot.situation.appeal(this.plan.next.clip);
    const playing = {
      clip: last.listing.clip,
      playedS,
      attention,
      interest: interest ?? appeal.interest,
      appeal,
      next,
    };
    return this.policy.stays!(playing) ? null : { streamS, cause: EARLY_CAUSES[attention], atOnce: false };
  }

  private ballotAt(streamS: number): Ballot {
    const situation = new CutSituation(streamS, this.catalogue, this.timeline, this.audience);
    const { shortestS, longestS } = this.settings;
    const opening = this.policy.opens ? openingOptions(situation, shortestS, longestS) : null;
    const phase = opening ? 'opening' : 'ranked';
    if (this.pinnedId !== null && this.catalogue.find(this.pinnedId)) {
      return new Ballot(situation, phase, [{ clipId: this.pinnedId, reason: 'pinned by the operator' }]);
    }
    return new Ballot(situation, phase, opening ?? this.policy.rank(situation));
  }

  private commit(timeS: number, cause: string): Cut {
    const streamStartS = this.timeline.endS;
    const ballot = this.ballotAt(streamStartS);
    const { option, choice, probability } = ballot.draw(this.dice);
    const listing = ballot.situation.listing(option.clipId);
    const { clip, fps, shot } = listing;
    const { shortestS, longestS } = this.settings;
    const timed = option.lengthS !== undefined || !this.policy.stays;
    const lengthS = option.lengthS ?? (timed ? clamp(USUAL_LENGTH_S, shortestS, longestS) : longestS);
    const fromFrame = choice.entryFrame;
    const toFrame = Math.min(
      shot.toFrame,
      fromFrame + Math.max(1, Math.round(Math.max(LEAST_LENGTH_S, lengthS) * fps)),
    );
    const segment = {
      index: this.timeline.nextIndex,
      clipId: clip.id,
      hash: clip.hash,
      fps,
      fromFrame,
      toFrame,
      streamStartS,
    };
    this.timeline.append({ segment, listing, traits: this.catalogue.traits(listing, streamStartS), timed });
    this.dice = [this.random.uniform(), this.random.uniform()];
    if (clip.id === this.pinnedId) this.pinnedId = null;
    this.plan = null;
    return { type: 'cut', timeS, phase: ballot.phase, cause, segment, choice, probability };
  }
}

const EARLY_CAUSES = {
  holding: 'the next clip promises more',
  falling: 'attention fell',
  'forecast-to-fall': 'attention is forecast to fall',
  unknown: 'it had its time',
};

function naturalCause(last: Slot | undefined): string {
  if (!last) return 'the stream starts';
  if (last.segment.toFrame === last.listing.shot.toFrame) return 'the clip ends';
  return last.timed ? 'it had its time' : 'it reached the longest length';
}
