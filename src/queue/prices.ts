import { mean } from 'simple-statistics';
import { expectedDistance } from '../interest/gaze-habits.js';
import { Lazy } from '../interest/lazy.js';
import { clamp } from '../math/scalar.js';
import { colourDistance } from './colour.js';
import type { Outgoing } from './join.js';
import type { Entry } from './listing.js';

/**
 * `cost` is what a random cut's jump costs at first, in units of interest. `reach` is the share of that jump
 * which full smoothness aims to take out: less for gaze, which is harder to foresee. A cut that misses the
 * aim by a whole random jump raises the price by about the share `rise`.
 */
const COLOUR = { cost: 0.2, reach: 0.81, leastJump: 0.1, rise: 0.12 };
const GAZE = { cost: 0.46, reach: 0.64, leastJump: 0.12, rise: 0.5 };
const REMEMBERED_CUTS = 50;
const PRIOR_CUTS = { intoTopic: 2, outOfClip: 1 };
/** Where the aim is out of reach, interest must still count, so a price moves by this factor at most. */
const MOST_CHANGE = 5;
const MOST_STRAINED_CHANGE = 8;

/** The price of one kind of jump. It rises while cuts are rougher than the aim, and falls while they are smoother. */
class Price {
  perDistance: number;
  private logChange = 0;
  private randomJump: number;
  private cuts = 1;

  constructor(
    private readonly kind: typeof COLOUR,
    private readonly smoothness: number,
  ) {
    this.randomJump = 2 * kind.leastJump;
    this.perDistance = kind.cost / this.randomJump;
  }

  /** How many times its first level the price has risen to, or else 1. */
  get strain(): number {
    return Math.max(1, Math.exp(this.logChange));
  }

  /** The price is also multiplied by `strain`. */
  record(jump: number, randomJump: number, strain = 1): void {
    this.cuts = Math.min(REMEMBERED_CUTS, this.cuts + 1);
    this.randomJump += (randomJump - this.randomJump) / this.cuts;
    const { cost, reach, leastJump, rise } = this.kind;
    const scale = Math.max(leastJump, this.randomJump);
    const miss = (jump - (1 - reach * this.smoothness) * randomJump) / scale;
    this.logChange = clamp(this.logChange + rise * miss, -Math.log(MOST_CHANGE), Math.log(MOST_CHANGE));
    this.perDistance = (cost * Math.min(MOST_STRAINED_CHANGE, strain * Math.exp(this.logChange))) / scale;
  }
}

/** The mean of the latest jumps of one kind. */
class Jumps {
  private mean = 0;
  private cuts = 0;

  add(jump: number): void {
    this.cuts = Math.min(REMEMBERED_CUTS, this.cuts + 1);
    this.mean += (jump - this.mean) / this.cuts;
  }

  /** How much larger they are than `usual`, which counts as `priorCuts` more of them. */
  beyond(usual: Jumps, priorCuts: number): number {
    return ((this.mean - usual.mean) * this.cuts) / (this.cuts + priorCuts);
  }
}

/**
 * What a jump in colour and in gaze costs. Fixed prices would give rough cuts in one library, and waste
 * interest on needless smoothness in another, so they follow how the cuts are turning out.
 */
export class Prices {
  readonly colour: Price;
  readonly gaze: Price;
  private readonly usual = { colour: new Jumps(), gaze: new Jumps() };
  private readonly colourInto = new Lazy(() => new Jumps());
  private readonly outOf = new Lazy(() => ({ colour: new Jumps(), gaze: new Jumps() }));

  constructor(smoothness: number) {
    this.colour = new Price(COLOUR, smoothness);
    this.gaze = new Price(GAZE, smoothness);
  }

  /** How much more than usual the colour jumps into a topic have cost. */
  surcharge(topic: string): number {
    return (
      this.colourInto.get(topic).beyond(this.usual.colour, PRIOR_CUTS.intoTopic) * this.colour.perDistance
    );
  }

  /** How much more than usual the cuts out of a clip have cost. */
  exitSurcharge(clipId: string): number {
    const { colour, gaze } = this.outOf.get(clipId);
    return (
      colour.beyond(this.usual.colour, PRIOR_CUTS.outOfClip) * this.colour.perDistance +
      gaze.beyond(this.usual.gaze, PRIOR_CUTS.outOfClip) * this.gaze.perDistance
    );
  }

  /** Takes a cut that was made, and a sample of the library's entry points to compare it with. */
  record({ clipId, colour, gaze }: Outgoing, taken: Entry, sample: readonly Entry[]): void {
    if (!colour || sample.length === 0) return;
    const kept = [this.usual, this.outOf.get(clipId)];
    const colourJump = colourDistance(colour, taken.colour);
    // A dearer gaze would be paid for in colour, so colour's price goes up with it.
    this.colour.record(colourJump, randomColourJump(sample), this.gaze.strain);
    this.colourInto.get(taken.owner.clip.topic).add(colourJump);
    for (const jumps of kept) jumps.colour.add(colourJump);
    const subjects = sample.flatMap(({ point }) => point.subject ?? []);
    if (!taken.point.subject || subjects.length === 0) return;
    const gazeJump = expectedDistance(gaze, taken.point.subject);
    this.gaze.record(gazeJump, mean(subjects.map((subject) => expectedDistance(gaze, subject))));
    for (const jumps of kept) jumps.gaze.add(gazeJump);
  }
}

/** Between two frames taken at random. The real outgoing frame would not do, since it was chosen to be easy to leave. */
function randomColourJump(sample: readonly Entry[]): number {
  const jumps: number[] = [];
  sample.forEach(({ colour }, index) => {
    for (let other = 0; other < index; other++) jumps.push(colourDistance(colour, sample[other]!.colour));
  });
  return jumps.length > 0 ? mean(jumps) : 0;
}
