import { colourDistance } from './colour.js';
import type { RankedClip } from './cut.js';
import type { Option } from './policy.js';
import type { CutSituation } from './situation.js';

/** One way to fill the next slot, and its chance of being drawn. */
export interface Drawn {
  option: Option;
  choice: RankedClip;
  probability: number;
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

  /** `dice` are two even draws from [0, 1): one for the clip and one for its entry point. */
  draw(dice: readonly [number, number]): Drawn {
    let left = dice[0] * this.totalWeight;
    const option =
      this.options.find((option) => (left -= weightOf(option)) < 0) ??
      this.options.findLast((option) => weightOf(option) > 0)!;
    const frames = this.entryFrames(option);
    const entryFrame = frames[Math.floor(dice[1] * frames.length)]!;
    // A policy may list one clip several times.
    let weight = 0;
    for (const other of this.options) {
      if (other.clipId !== option.clipId) continue;
      const others = other === option ? frames : this.entryFrames(other);
      if (others.includes(entryFrame)) weight += weightOf(other) / others.length;
    }
    return { option, choice: this.describe(option, entryFrame), probability: weight / this.totalWeight };
  }

  /** The entry points among which this option is drawn evenly. */
  entryFrames({ clipId, entry = 'smoothest' }: Option): number[] {
    const listing = this.situation.listing(clipId);
    if (entry === 'smoothest') return [this.situation.join(listing.clip).entryFrame];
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
