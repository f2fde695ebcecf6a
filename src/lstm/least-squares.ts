import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** Sums for a ridge regression, which can be gathered in parts and added. Term 0 is the intercept. */
export class LeastSquares {
  /** The lower triangle, row by row, with the target as a last term. */
  private readonly sums: Float64Array;

  constructor(private readonly terms: number) {
    this.sums = new Float64Array(((terms + 1) * (terms + 2)) / 2);
  }

  get weight(): number {
    return this.sums[0]!;
  }

  /** `values` holds 1, the other terms, and then the target. */
  add(values: Float64Array, weight = 1): void {
    const { sums, terms } = this;
    for (let row = 0, at = 0; row <= terms; at += ++row) {
      const scaled = weight * values[row]!;
      if (scaled === 0) continue;
      for (let column = 0; column <= row; column++) sums[at + column]! += scaled * values[column]!;
    }
  }

  include(other: LeastSquares): this {
    other.sums.forEach((sum, index) => (this.sums[index]! += sum));
    return this;
  }

  /** Minimises the mean squared error plus each squared weight times its penalty. Infinity leaves a term out. */
  solve(penaltyOf: (term: number) => number): Float64Array {
    const weights = new Float64Array(this.terms);
    if (this.weight === 0) return weights;
    const used = [...weights.keys()].filter((term) => term === 0 || penaltyOf(term) < Infinity);
    const mean = (a: number, b: number): number =>
      a < b ? mean(b, a) : this.sums[(a * (a + 1)) / 2 + b]! / this.weight;
    const gram = used.map((a) => used.map((b) => mean(a, b) + (a === b && a > 0 ? penaltyOf(a) : 0)));
    const right = Matrix.columnVector(used.map((term) => mean(this.terms, term)));
    const solution = new CholeskyDecomposition(new Matrix(gram)).solve(right);
    used.forEach((term, index) => (weights[term] = solution.get(index, 0)));
    return weights;
  }
}
