import { mean } from 'simple-statistics';
import type { Point } from '../gaze/sample.js';
import { expectedDistance } from '../interest/gaze-habits.js';
import { clamp } from '../math/scalar.js';
import { colourDistance } from './colour.js';
import type { Outgoing } from './join.js';
import type { Entry } from './listing.js';

/**
 * `cost` is what a random cut's jump costs at first, in units of interest. `reach` is the share of that jump
 * which full smoothness aims to take out: less for gaze, which is harder to foresee.
 */
const COLOUR = { cost: 0.3, reach: 0.97, leastJump: 0.1 };
const GAZE = { cost: 0.45, reach: 0.64, leastJump: 0.12 };
const REMEMBERED_CUTS = 50;
/** A cut that misses the aim by a whole random jump raises the price by about this share. */
const RISE = 0.15;
/** Where the aim is out of reach, interest must still count, so a price moves by this factor at most. */
const MOST_CHANGE = 5;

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

  record(jump: number, randomJump: number): void {
    this.cuts = Math.min(REMEMBERED_CUTS, this.cuts + 1);
    this.randomJump += (randomJump - this.randomJump) / this.cuts;
    const { cost, reach, leastJump } = this.kind;
    const scale = Math.max(leastJump, this.randomJump);
    const miss = (jump - (1 - reach * this.smoothness) * randomJump) / scale;
    this.logChange = clamp(this.logChange + RISE * miss, -Math.log(MOST_CHANGE), Math.log(MOST_CHANGE));
    this.perDistance = (cost * Math.exp(this.logChange)) / scale;
  }
}

/**
 * What a jump in colour and in gaze costs. Fixed prices would give rough cuts in one library, and waste
 * interest on needless smoothness in another, so they follow how the cuts are turning out.
 */
export class Prices {
  readonly colour: Price;
  readonly gaze: Price;
  private readonly jumpsInto = new Map<string, { mean: number; cuts: number }>();
  private readonly usualJump = { mean: 0, cuts: 0 };

  constructor(smoothness: number) {
    this.colour = new Price(COLOUR, smoothness);
    this.gaze = new Price(GAZE, smoothness);
  }

  /** How much more than usual the colour jumps into a topic have cost. */
  surcharge(topic: string): number {
    const into = this.jumpsInto.get(topic);
    if (!into) return 0;
    return ((into.mean - this.usualJump.mean) * this.colour.perDistance * into.cuts) / (into.cuts + 2);
  }

  /** Takes a cut that was made, and a sample of the library's entry points to compare it with. */
  record({ colour, gaze }: Outgoing, taken: Entry, sample: readonly Entry[]): void {
    if (!colour || sample.length === 0) return;
    const colourJump = (entry: Entry): number => colourDistance(colour, entry.colour);
    this.colour.record(colourJump(taken), mean(sample.map(colourJump)));
    const { topic } = taken.owner.clip;
    if (!this.jumpsInto.has(topic)) this.jumpsInto.set(topic, { mean: 0, cuts: 0 });
    for (const jumps of [this.usualJump, this.jumpsInto.get(topic)!]) {
      jumps.cuts = Math.min(REMEMBERED_CUTS, jumps.cuts + 1);
      jumps.mean += (colourJump(taken) - jumps.mean) / jumps.cuts;
    }
    const subjects = sample.flatMap(({ point }) => point.subject ?? []);
    if (!taken.point.subject || subjects.length === 0) return;
    const gazeJump = (subject: Point): number => expectedDistance(gaze, subject);
    this.gaze.record(gazeJump(taken.point.subject), mean(subjects.map(gazeJump)));
  }
}
