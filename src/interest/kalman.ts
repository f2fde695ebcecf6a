import type { Estimate } from './estimate.js';
import { Rivals } from './rivals.js';
import type { Sum, Unknown } from './sum.js';

/** Beyond this many, the unknown that was used longest ago keeps only its own mean and variance. */
const CAPACITY = 96;
/** A reading further off than this many standard deviations counts for less (Huber's rule). */
const OUTLIER_SDS = 2.5;

/** A Kalman filter whose unknowns join when first measured, so that its cost does not grow with the library. */
export class Kalman {
  /** How many it has taken. */
  readings = 0;
  private readonly active: Unknown[] = [];
  /** Row by row; only the lower triangle is kept. */
  private readonly covariance = new Float64Array(CAPACITY * CAPACITY);
  private readonly scratch = new Float64Array(CAPACITY);
  private rivals = new Rivals([1], CAPACITY);
  private timeS = 0;

  /** Sets up rival accounts, before the first reading. Returns their chances, which `advance` keeps up to date. */
  dispute(priorChances: readonly number[]): Float64Array {
    return (this.rivals = new Rivals(priorChances, CAPACITY)).chances;
  }

  advance(elapsedS: number): void {
    const { active, covariance, scratch: kept } = this;
    this.timeS += elapsedS;
    const shift = this.rivals.settle(elapsedS, active.length);
    for (let row = 0; row < active.length; row++) {
      const unknown = active[row]!;
      const keeps = (kept[row] = Math.exp(-elapsedS / unknown.memoryS));
      const start = row * CAPACITY;
      for (let column = 0; column <= row; column++) covariance[start + column]! *= keeps * kept[column]!;
      covariance[start + row]! += unknown.priorSd ** 2 * (1 - keeps * keeps);
      unknown.mean = unknown.priorMean + keeps * (unknown.mean + shift[row]! - unknown.priorMean);
    }
    this.rivals.fade(kept, active.length);
  }

  /** Learns that `sum` was measured as `value`. Returns the surprise, in standard deviations. */
  observe(sum: Sum, value: number, noiseVariance: number): number {
    const { active, covariance, scratch: shared } = this;
    this.readings++;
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
    this.rivals.observe(sum, { error, variance, shared, size });
    return surprise;
  }

  estimate(sum: Sum): Estimate {
    const { unknowns, weights } = sum;
    const { covariance } = this;
    let variance = 0;
    for (let first = 0; first < unknowns.length; first++) {
      const unknown = unknowns[first]!;
      const { slot } = unknown;
      const own = this.varianceOf(unknown);
      let cross = 0;
      for (let second = 0; second < first; second++) {
        const other = unknowns[second]!;
        // One that is out of the filter varies only with itself.
        if (slot >= 0 && other.slot >= 0) cross += weights[second]! * covariance[cell(slot, other.slot)]!;
        else if (other === unknown) cross += weights[second]! * own;
      }
      variance += weights[first]! * (2 * cross + weights[first]! * own);
    }
    return { mean: sum.mean(), sd: Math.sqrt(Math.max(0, variance)) };
  }

  /** Takes an unknown out. It can come back, but has lost its ties to the others. */
  release(unknown: Unknown): void {
    const { active, covariance } = this;
    const { slot } = unknown;
    if (slot < 0) return;
    unknown.parkedVariance = covariance[cell(slot, slot)]!;
    const last = active.pop()!;
    this.rivals.move(last.slot, slot);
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
    const variance = this.varianceOf(unknown);
    unknown.mean = unknown.priorMean + this.keptWhileParked(unknown) * (unknown.mean - unknown.priorMean);
    unknown.slot = active.push(unknown) - 1;
    unknown.usedS = this.timeS;
    covariance.fill(0, cell(unknown.slot, 0), cell(unknown.slot, unknown.slot));
    covariance[cell(unknown.slot, unknown.slot)] = variance;
  }

  private varianceOf(unknown: Unknown): number {
    if (unknown.slot >= 0) return this.covariance[cell(unknown.slot, unknown.slot)]!;
    const kept = this.keptWhileParked(unknown) ** 2;
    return kept * unknown.parkedVariance + (1 - kept) * unknown.priorSd ** 2;
  }

  private keptWhileParked(unknown: Unknown): number {
    return Math.exp((unknown.usedS - this.timeS) / unknown.memoryS);
  }
}

function cell(first: number, second: number): number {
  return first > second ? first * CAPACITY + second : second * CAPACITY + first;
}
