import type { Estimate } from './estimate.js';
import { Jump } from './jump.js';

/** A suspected jump is dropped after this long, and acted on once the odds of any jump reach this. */
const SUSPICION_S = 50;
const JUMP_ODDS = 0.5;
/** Beyond this many, the unknown that was used longest ago keeps only its own mean and variance. */
const CAPACITY = 96;
/** A reading further off than this many standard deviations counts for less (Huber's rule). */
const OUTLIER_SDS = 2.5;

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

/** A weighted sum of unknowns. */
export class Sum {
  readonly unknowns: Unknown[] = [];
  readonly weights: number[] = [];

  add(unknown: Unknown, weight = 1): this {
    this.unknowns.push(unknown);
    this.weights.push(weight);
    return this;
  }

  addSum(other: Sum, scale = 1): this {
    for (let term = 0; term < other.unknowns.length; term++) {
      this.add(other.unknowns[term]!, other.weights[term]! * scale);
    }
    return this;
  }

  mean(): number {
    let total = 0;
    for (let term = 0; term < this.unknowns.length; term++) {
      total += this.unknowns[term]!.mean * this.weights[term]!;
    }
    return total;
  }
}

/** A Kalman filter whose unknowns join when first measured, so that its cost does not grow with the library. */
export class Kalman {
  private readonly active: Unknown[] = [];
  /** Row by row; only the lower triangle is kept. */
  private readonly covariance = new Float64Array(CAPACITY * CAPACITY);
  private readonly scratch = new Float64Array(CAPACITY);
  private jumps: Jump[] = [];
  private timeS = 0;

  advance(elapsedS: number): void {
    const { active, covariance, scratch: kept } = this;
    this.timeS += elapsedS;
    for (let row = 0; row < active.length; row++) {
      const unknown = active[row]!;
      const keeps = (kept[row] = Math.exp(-elapsedS / unknown.memoryS));
      const start = row * CAPACITY;
      for (let column = 0; column <= row; column++) covariance[start + column]! *= keeps * kept[column]!;
      covariance[start + row]! += unknown.priorSd ** 2 * (1 - keeps * keeps);
      unknown.mean = unknown.priorMean + keeps * (unknown.mean - unknown.priorMean);
    }
    while (this.timeS - (this.jumps[0]?.atS ?? Infinity) > SUSPICION_S) this.jumps.shift();
    for (const { lag } of this.jumps) for (let row = 0; row < active.length; row++) lag[row]! *= kept[row]!;
  }

  /** With this chance, an unknown has just jumped by about `sd`. */
  suspect(unknown: Unknown, chance: number, sd: number): void {
    if (unknown.slot >= 0) this.jumps.push(new Jump(CAPACITY, unknown.slot, this.timeS, chance, sd));
  }

  /** Once a jump is likely, moves the estimates to the mean and variance over all suspicions. True if it did. */
  settleJumps(): boolean {
    const odds = this.jumps.map((jump) => jump.odds());
    const total = odds.reduce((sum, value) => sum + value, 0);
    if (total < JUMP_ODDS) return false;
    const shift = new Float64Array(this.active.length);
    this.jumps.forEach((jump, index) => {
      const chance = odds[index]! / (1 + total);
      const { mean, variance } = jump.size();
      shift.forEach((_, row) => (shift[row]! += chance * mean * jump.lag[row]!));
      this.addOuterProduct(jump.lag, chance * (mean ** 2 + variance));
    });
    this.addOuterProduct(shift, -1);
    this.active.forEach((unknown, row) => (unknown.mean += shift[row]!));
    this.jumps = [];
    return true;
  }

  /** Learns that `sum` was measured as `value`. Returns the surprise, in standard deviations. */
  observe(sum: Sum, value: number, noiseVariance: number): number {
    const { active, covariance, scratch: shared } = this;
    for (const unknown of sum.unknowns) if (unknown.slot >= 0) unknown.usedS = this.timeS;
    for (const unknown of sum.unknowns) if (unknown.slot < 0) this.admit(unknown);
    const size = active.length;
    shared.fill(0, 0, size);
    for (let term = 0; term < sum.unknowns.length; term++) {
      const slot = sum.unknowns[term]!.slot;
      const weight = sum.weights[term]!;
      for (let row = 0; row < slot; row++) shared[row]! += weight * covariance[slot * CAPACITY + row]!;
      for (let row = slot; row < size; row++) shared[row]! += weight * covariance[row * CAPACITY + slot]!;
    }
    let variance = noiseVariance;
    for (let term = 0; term < sum.unknowns.length; term++) {
      variance += sum.weights[term]! * shared[sum.unknowns[term]!.slot]!;
    }
    const error = value - sum.mean();
    const surprise = error / Math.sqrt(variance);
    variance *= Math.max(1, Math.abs(surprise) / OUTLIER_SDS);
    for (let row = 0; row < size; row++) active[row]!.mean += (shared[row]! * error) / variance;
    this.addOuterProduct(shared, -1 / variance);
    for (const jump of this.jumps) {
      const { lag } = jump;
      let signature = 0;
      for (let term = 0; term < sum.unknowns.length; term++) {
        signature += sum.weights[term]! * lag[sum.unknowns[term]!.slot]!;
      }
      jump.weigh(signature, error, variance);
      for (let row = 0; row < size; row++) lag[row]! -= (shared[row]! * signature) / variance;
    }
    return surprise;
  }

  estimate(sum: Sum): Estimate {
    const { unknowns, weights } = sum;
    let variance = 0;
    for (let first = 0; first < unknowns.length; first++) {
      let cross = 0;
      for (let second = 0; second < first; second++) {
        cross += weights[second]! * this.between(unknowns[first]!, unknowns[second]!);
      }
      const own = this.between(unknowns[first]!, unknowns[first]!);
      variance += weights[first]! * (2 * cross + weights[first]! * own);
    }
    return { mean: sum.mean(), sd: Math.sqrt(Math.max(0, variance)) };
  }

  /** With this chance, an unknown has just been drawn afresh from its prior. */
  shake(unknown: Unknown, chance: number): void {
    const { slot } = unknown;
    if (slot < 0) return;
    const { covariance } = this;
    for (let other = 0; other < this.active.length; other++) covariance[cell(slot, other)]! *= 1 - chance;
    const offset = unknown.mean - unknown.priorMean;
    covariance[cell(slot, slot)]! += chance * (unknown.priorSd ** 2 + (1 - chance) * offset ** 2);
    unknown.mean -= chance * offset;
  }

  /** Takes an unknown out. It can come back, but has lost its ties to the others. */
  release(unknown: Unknown): void {
    const { active, covariance } = this;
    const { slot } = unknown;
    if (slot < 0) return;
    unknown.parkedVariance = covariance[cell(slot, slot)]!;
    const last = active.pop()!;
    for (const { lag } of this.jumps) {
      lag[slot] = lag[last.slot]!;
      lag[last.slot] = 0;
    }
    if (last !== unknown) {
      for (let other = 0; other < active.length; other++) {
        covariance[cell(slot, other)] = covariance[cell(last.slot, other === slot ? last.slot : other)]!;
      }
      active[slot] = last;
      last.slot = slot;
    }
    unknown.slot = -1;
  }

  private addOuterProduct(vector: Float64Array, scale: number): void {
    const { covariance } = this;
    for (let row = 0; row < this.active.length; row++) {
      const factor = scale * vector[row]!;
      const start = row * CAPACITY;
      for (let column = 0; column <= row; column++) covariance[start + column]! += factor * vector[column]!;
    }
  }

  private admit(unknown: Unknown): void {
    const { active, covariance } = this;
    if (active.length === CAPACITY) this.release(active.reduce((a, b) => (b.usedS < a.usedS ? b : a)));
    const variance = this.between(unknown, unknown);
    unknown.mean = unknown.priorMean + this.keptWhileParked(unknown) * (unknown.mean - unknown.priorMean);
    unknown.slot = active.push(unknown) - 1;
    unknown.usedS = this.timeS;
    covariance.fill(0, cell(unknown.slot, 0), cell(unknown.slot, unknown.slot));
    covariance[cell(unknown.slot, unknown.slot)] = variance;
  }

  private between(first: Unknown, second: Unknown): number {
    if (first.slot >= 0 && second.slot >= 0) return this.covariance[cell(first.slot, second.slot)]!;
    if (first !== second) return 0;
    const kept = this.keptWhileParked(first) ** 2;
    return kept * first.parkedVariance + (1 - kept) * first.priorSd ** 2;
  }

  private keptWhileParked(unknown: Unknown): number {
    return Math.exp((unknown.usedS - this.timeS) / unknown.memoryS);
  }
}

function cell(first: number, second: number): number {
  return first > second ? first * CAPACITY + second : second * CAPACITY + first;
}
