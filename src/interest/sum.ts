/** A quantity that wanders around its prior, and forgets over `memoryS` (an Ornstein-Uhlenbeck process). */
export class Unknown {
  mean: number;
  /** The filter's own bookkeeping: its row there, or -1 with the variance that it left with. */
  slot = -1;
  parkedVariance: number;
  usedS = 0;

  constructor(
    readonly priorMean: number,
    public priorSd: number,
    readonly memoryS = Infinity,
  ) {
    this.mean = priorMean;
    this.parkedVariance = priorSd ** 2;
  }
}

/** A quantity that each of the filter's rival accounts knows exactly. `mean` weighs them by their chances. */
export interface Disputed {
  byRival: ArrayLike<number>;
  mean: number;
}

/** A weighted sum of unknowns. */
export class Sum {
  readonly unknowns: Unknown[] = [];
  readonly weights: number[] = [];
  readonly disputed: { term: Disputed; weight: number }[] = [];

  add(unknown: Unknown, weight = 1): this {
    this.unknowns.push(unknown);
    this.weights.push(weight);
    return this;
  }

  addDisputed(term: Disputed, weight: number): this {
    this.disputed.push({ term, weight });
    return this;
  }

  addSum(other: Sum, scale = 1): this {
    for (let term = 0; term < other.unknowns.length; term++) {
      this.add(other.unknowns[term]!, other.weights[term]! * scale);
    }
    for (const { term, weight } of other.disputed) this.addDisputed(term, weight * scale);
    return this;
  }

  mean(addedTo = 0): number {
    let total = addedTo;
    for (let term = 0; term < this.unknowns.length; term++) {
      total += this.unknowns[term]!.mean * this.weights[term]!;
    }
    for (const { term, weight } of this.disputed) total += term.mean * weight;
    return total;
  }
}
