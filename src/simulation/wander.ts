import type { Random } from '../math/random.js';
import { LOOKS_PER_S } from './viewer.js';

/** A quantity that strays around zero and forgets where it was (an Ornstein–Uhlenbeck process). */
export class Wander {
  private value: number;
  private readonly kept: number;
  private readonly kick: number;

  constructor(
    private readonly random: Random,
    sd: number,
    memoryS: number,
  ) {
    this.value = sd * random.normal();
    this.kept = Math.exp(-1 / (LOOKS_PER_S * memoryS));
    // A uniform kick is several times cheaper than a normal one, and their sum is normal all the same.
    this.kick = sd * Math.sqrt(12 * (1 - this.kept ** 2));
  }

  /** The value one look later. */
  next(): number {
    return (this.value = this.kept * this.value + this.kick * (this.random.uniform() - 0.5));
  }
}
