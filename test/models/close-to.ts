import { expect } from 'vitest';

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(actual, (value, at) => Math.abs(value - expected[at]));
  expect(Math.max(0, ...errors), `${Array.from(actual)} against ${Array.from(expected)}`).toBeLessThan(
    tolerance,
  );
}
