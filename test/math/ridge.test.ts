import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.js';
import { fitRidge } from '../../src/math/ridge.js';
import { dot } from '../../src/math/vector.js';

test.each([4, 30])('with %d rows of 10 inputs, the penalised error has no slope', (rowCount) => {
  const random = seededRandom(rowCount);
  const inputs = Array.from({ length: rowCount }, () => Array.from({ length: 10 }, random.normal));
  const targets = inputs.map(() => [random.normal(), random.normal()]);
  const weights = fitRidge(inputs, targets, 2)[1];
  const errors = inputs.map((row, index) => dot(row, weights) - targets[index][1]);
  const slopes = weights.map(
    (weight, term) =>
      dot(
        errors,
        inputs.map((row) => row[term]),
      ) +
      2 * weight,
  );
  expect(slopes).toEqual(Array(10).fill(expect.closeTo(0, 9)));
});
