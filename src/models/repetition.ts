/** People say "no, no, no" too, so a loop is both long and many times round. */
const LEAST_LOOP_TOKENS = 16;
const LEAST_TURNS = 3;
const ECHO_TOKENS = 3;
/** 0.6 s. */
const LAST_WORD_STEPS = 30;

/** If the tokens end in a loop, how many there are up to the end of its first turn. */
export function findLoop(ids: readonly number[]): number | null {
  for (let period = 1; period * LEAST_TURNS <= ids.length; period++) {
    let start = ids.length - period;
    while (start > 0 && ids[start - 1] === ids[start - 1 + period]) start--;
    if (ids.length - start >= Math.max(LEAST_LOOP_TOKENS, period * LEAST_TURNS)) return start + period;
  }
  return null;
}

/** Whether some run of this many tokens comes twice. */
export function repeatsItself(ids: readonly number[], runLength: number): boolean {
  const runs = ids.slice(runLength - 1).map((_, at) => ids.slice(at, at + runLength).join());
  return new Set(runs).size < runs.length;
}

/**
 * If the tokens reached the end of the sound and have just begun all over again, how many came before. `steps` is
 * where each token attends. When a speaker really says a thing twice, there is sound left after the first time.
 */
export function findEcho(
  ids: readonly number[],
  steps: readonly number[],
  lastSoundStep: number,
): number | null {
  const start = ids.length - ECHO_TOKENS;
  if (start < 2 || ids.slice(start).some((id, at) => id !== ids[at])) return null;
  // The very last token may be a full stop, which attends anywhere.
  return steps[start - 2]! >= lastSoundStep - LAST_WORD_STEPS ? start : null;
}
