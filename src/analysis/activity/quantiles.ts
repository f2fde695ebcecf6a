// Order statistics by selection. Sorting, or d3's general versions, would be a third of the classifier's time.

/** Kept between calls, because making a typed array costs as much as searching it. */
let scratch = new Float64Array(0);

/** The values at rising shares of the way from least to greatest, among the first `count`; 0 if there are none. */
export function quantiles<const Shares extends readonly number[]>(
  values: Float64Array,
  shares: Shares,
  count = values.length,
): { [Index in keyof Shares]: number } {
  if (scratch.length < values.length) scratch = new Float64Array(values.length);
  scratch.set(values);
  let rank = 0;
  const found = shares.map((share) => {
    const from = rank;
    rank = Math.round(share * (count - 1));
    return count > 0 ? select(from, count, rank) : 0;
  });
  return found as { [Index in keyof Shares]: number };
}

/** Of an even number of values, halfway between the middle two. */
export function medianOf(values: Float64Array): number {
  const [low, high] = quantiles(values, [0.5 - 0.25 / values.length, 0.5]);
  return low + (high - low) / 2;
}

/** Quickselect, which leaves nothing greater before `rank` and nothing less after it. */
function select(from: number, to: number, rank: number): number {
  const values = scratch;
  while (to - from > 1) {
    const pivot = values[rank]!;
    let less = from;
    // Without a branch for the processor to guess wrong.
    for (let at = from; at < to; at++) {
      const value = values[at]!;
      values[at] = values[less]!;
      values[less] = value;
      less += +(value < pivot);
    }
    if (rank < less) to = less;
    else if (less > from) from = less;
    else {
      // The pivot is the least, so it and its equals go first.
      for (let at = from; at < to; at++) {
        if (values[at]! > pivot) continue;
        values[at] = values[from]!;
        values[from++] = pivot;
      }
      if (rank < from) break;
    }
  }
  return values[rank]!;
}
