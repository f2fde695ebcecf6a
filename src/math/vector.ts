/** Of `a` and as many of `b`, from `offset` on. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>, offset = 0): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index]! * b[offset + index]!;
  return total;
}

/** The direction of the vectors' sum, of length 1. */
export function meanDirection(vectors: readonly ArrayLike<number>[]): number[] {
  const sum = Array.from(vectors[0] ?? [], (_, axis) =>
    vectors.reduce((total, vector) => total + vector[axis]!, 0),
  );
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
