import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** Ridge regression through the origin. `targets` has a row for each input; the result, weights for each column. */
export function fitRidge(
  inputs: readonly ArrayLike<number>[],
  targets: number[][],
  penalty: number,
): number[][] {
  const design = new Matrix(inputs.map((row) => Array.from(row)));
  const solve = (gram: Matrix, right: Matrix): Matrix =>
    new CholeskyDecomposition(gram.add(Matrix.eye(gram.rows, gram.rows, penalty))).solve(right);
  // The two forms give the same weights. Each solves a system of its own size, so take the smaller.
  const weights =
    design.rows < design.columns
      ? design.transpose().mmul(solve(design.transpose().gram(), new Matrix(targets)))
      : solve(design.gram(), design.transpose().mmul(new Matrix(targets)));
  return weights.transpose().to2DArray();
}
