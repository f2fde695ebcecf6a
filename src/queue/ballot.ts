import { Lazy } from '../interest/lazy.js';
import { colourDistance } from './colour.js';
import type { RankedClip } from './cut.js';
import { chanceOfPlace, drawPlace, type Lots } from './draw.js';
import { playsWhole } from './extent.js';
import type { FlashGuard } from './flash-guard.js';
import type { Option } from './policy.js';
import type { CutSituation } from './situation.js';

/** One way to fill the next slot, and its chance of being drawn. */
export interface Drawn {
  option: Option;
  choice: RankedClip;
  probability: number;
}

/** What would be chosen for the next cut as things stand. */
export interface Plan {
  ballot: Ballot;
  next: RankedClip;
}

/** A policy's options at one cut, checked and ready to be drawn from. */
export class Ballot {
  private readonly totalWeight: number = 0;

  constructor(
    readonly situation: CutSituation,
    readonly phase: 'opening' | 'ranked',
    readonly options: readonly Option[],
  ) {
    if (!Array.isArray(options)) throw new Error("A policy's rank must return an array of options, at once.");
    for (const option of options) this.totalWeight += checkedWeight(option);
    if (this.totalWeight === 0) throw new Error('The policy gave no option with a weight above 0.');
  }

  /** The likeliest first. */
  head(count: number): RankedClip[] {
    const best: Option[] = [];
    for (const option of this.options) {
      if (best.length === count && weightOf(option) <= weightOf(best.at(-1)!)) continue;
      best.splice(best.findLastIndex((other) => weightOf(other) >= weightOf(option)) + 1, 0, option);
      if (best.length > count) best.pop();
    }
    return best.map((option) => this.describe(option, this.entryFrames(option)[0]!));
  }

  /** `dice` are two even draws from [0, 1). No join that the guard refuses is made, unless it refuses all. */
  draw(dice: readonly [number, number], guard: FlashGuard | null): Drawn {
    const { options, lots, frames } = this.lots(guard);
    const place = drawPlace(lots, dice);
    if (!place) return this.draw(dice, null);
    const option = options[place.option]!;
    const entryFrame = frames.get(place.option)[place.entry]!;
    // A policy may list one clip several times.
    let probability = 0;
    options.forEach(({ clipId }, index) => {
      const entry = clipId === option.clipId ? frames.get(index).indexOf(entryFrame) : -1;
      if (entry >= 0) probability += chanceOfPlace(lots, { option: index, entry });
    });
    return { option, choice: this.describe(option, entryFrame), probability: Math.min(1, probability) };
  }

  /** The chance of a clip, by any entry point. */
  chanceOfClip(clipId: string, guard: FlashGuard | null): number {
    const { options, lots, frames } = this.lots(guard);
    if (!drawPlace(lots, [0, 0])) return this.chanceOfClip(clipId, null);
    let chance = 0;
    options.forEach((other, option) => {
      if (other.clipId !== clipId) return;
      frames.get(option).forEach((_, entry) => (chance += chanceOfPlace(lots, { option, entry })));
    });
    return Math.min(1, chance);
  }

  private lots(guard: FlashGuard | null): {
    options: readonly Option[];
    lots: Lots;
    frames: Lazy<number[], number>;
  } {
    // A lone option has no other to pass its turn to, so its clip's other entry points stand behind it.
    const [lone] = this.options;
    const options =
      this.options.length > 1 ? this.options : [lone!, { ...lone!, entry: 'any', weight: 0 } as const];
    const frames = new Lazy((option: number) => this.entryFrames(options[option]!));
    const allowed = new Lazy((option: number) => {
      const listing = this.situation.listing(options[option]!.clipId);
      return new Lazy((entry: number) => guard!.allows(listing, frames.get(option)[entry]!));
    });
    const lots: Lots = {
      count: options.length,
      totalWeight: this.totalWeight,
      weight: (option) => weightOf(options[option]!),
      entryCount: (option) => frames.get(option).length,
      isAllowed: ({ option, entry }) => !guard || allowed.get(option).get(entry),
    };
    return { options, lots, frames };
  }

  /** The entry points among which this option is drawn evenly. */
  private entryFrames(option: Option): number[] {
    const { clipId, entry = 'smoothest' } = option;
    const listing = this.situation.listing(clipId);
    if (playsWhole(option, listing)) return [0];
    if (entry === 'smoothest') return [this.situation.smoothestEntry(clipId)];
    if (entry === 'any') return listing.entries.map(({ point }) => point.frame);
    if (entry === 'nearest-colour') {
      const { colour } = this.situation.outgoing;
      if (!colour) return [listing.shot.fromFrame];
      const nearest = listing
        .entriesNear(colour)
        .reduce((a, b) => (colourDistance(colour, b.colour) < colourDistance(colour, a.colour) ? b : a));
      return [nearest.point.frame];
    }
    if (!Number.isFinite(entry)) {
      throw new Error(
        `The policy's entry for "${clipId}" must be a frame, 'smoothest', 'nearest-colour' or 'any'.`,
      );
    }
    return [listing.shot.entries.findLast(({ frame }) => frame <= entry)?.frame ?? listing.shot.fromFrame];
  }

  private describe(
    { clipId, parts = {}, reason = 'chosen by the policy' }: Option,
    entryFrame: number,
  ): RankedClip {
    const logged: Record<string, number> = {};
    let score = 0;
    for (const name in parts) {
      if (!Number.isFinite(parts[name]))
        throw new Error(`The policy's score part "${name}" is not a number.`);
      // Adding 0 turns -0, which MessagePack does not keep, into 0.
      score += logged[name] = parts[name]! + 0;
    }
    return {
      clip: this.situation.listing(clipId).clip,
      entryFrame,
      score,
      parts: logged,
      reason: String(reason),
    };
  }
}

function weightOf({ weight = 1 }: Option): number {
  return weight;
}

function checkedWeight(option: Option): number {
  if (typeof option?.clipId !== 'string') throw new Error("Each of a policy's options needs a clipId.");
  const { clipId, weight = 1, lengthS = 1 } = option;
  if (!Number.isFinite(weight) || weight < 0) {
    throw new Error(`The policy's weight for "${clipId}" must be a number from 0 up, and is ${weight}.`);
  }
  if (!(lengthS > 0))
    throw new Error(`The policy's lengthS for "${clipId}" must be above 0, and is ${lengthS}.`);
  return weight;
}
