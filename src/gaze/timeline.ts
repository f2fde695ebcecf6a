// Recorded clocks misbehave: a lone sample at 0, a clock that is set back and stays, files that each hold
// part of the stream. These steps turn such sources into one stream whose time keeps rising.

export interface Timed {
  timeS: number;
}

/** Samples come out of order by less than this. */
const MAX_BACKWARD_S = 1;
/** A step forward of more than this is a gap or a jump. */
const MAX_FORWARD_S = 5;
/** A longer gap is taken for a clock that was set forward, and is closed. */
const MAX_GAP_S = 3600;
const BATCH_SIZE = 2048;

function follows(earlierS: number, laterS: number): boolean {
  return laterS - earlierS >= -MAX_BACKWARD_S && laterS - earlierS <= MAX_FORWARD_S;
}

/** Marks each item that is far from both its neighbours, where they or their own neighbours agree. */
export async function* markStrays<Item extends Timed & { stray?: boolean }>(
  source: AsyncIterable<Item[]>,
): AsyncGenerator<Item[]> {
  let [secondLastS, lastS] = [NaN, NaN];
  let held: Item[] = [];
  const judge = (items: Item[], count: number): Item[] => {
    for (let index = 0; index < count; index++) {
      const item = items[index]!;
      const nextS = items[index + 1]?.timeS ?? NaN;
      if (!follows(lastS, item.timeS) && !follows(item.timeS, nextS)) {
        if (Number.isNaN(lastS)) item.stray = follows(nextS, items[index + 2]?.timeS ?? NaN);
        else item.stray = Number.isNaN(nextS) ? follows(secondLastS, lastS) : follows(lastS, nextS);
      }
      if (!item.stray) [secondLastS, lastS] = [lastS, item.timeS];
    }
    held = items.slice(count);
    return items.slice(0, count);
  };
  for await (const batch of source) {
    const items = held.concat(batch);
    yield judge(items, Math.max(0, items.length - 2));
  }
  yield judge(held, held.length);
}

export interface Source<Item> {
  batches: AsyncIterable<Item[]>;
  /** Occasional events, such as blinks, which are dropped where no samples surround them. */
  isSparse?: boolean;
}

/** Interleaves sources by time, and keeps each one's own order. Where their clock jumps, all cross together. */
export async function* mergeByTime<Item extends Timed & { stray?: boolean }>(
  sources: Source<Item>[],
): AsyncGenerator<Item[]> {
  const cursors = sources.map(({ batches, isSparse = false }) => ({
    iterator: (isSparse ? batches : markStrays(batches))[Symbol.asyncIterator](),
    isSparse,
    items: [] as Item[],
    index: 0,
    isDone: false,
  }));
  let nowS = NaN;
  let merged: Item[] = [];
  try {
    for (;;) {
      let best = null;
      let bestRank = Infinity;
      let bestS = Infinity;
      for (const cursor of cursors) {
        while (!cursor.isDone && cursor.index === cursor.items.length) {
          const { done, value } = await cursor.iterator.next();
          Object.assign(cursor, { isDone: done, items: value ?? [], index: 0 });
        }
        if (cursor.isDone) continue;
        const { timeS, stray } = cursor.items[cursor.index]!;
        const isDue = stray || follows(nowS, timeS);
        // An event from before now is stale if no samples are about to go back there.
        const rank = stray ? 0 : isDue ? 1 : cursor.isSparse ? 3 : 2;
        if (rank < bestRank || (rank === bestRank && timeS < bestS))
          [best, bestRank, bestS] = [cursor, rank, timeS];
      }
      if (!best || bestRank === 3) break;
      // An event must not run ahead of a jump that the samples are about to make.
      if (best.isSparse && !follows(nowS, bestS)) break;
      merged.push(best.items[best.index++]!);
      if (bestRank > 0 && !best.isSparse) {
        if (bestRank === 2)
          for (const cursor of cursors) if (cursor.isSparse) await skipBefore(cursor, bestS, nowS);
        nowS = bestS;
      }
      if (merged.length === BATCH_SIZE) {
        yield merged;
        merged = [];
      }
    }
    yield merged;
  } finally {
    await Promise.all(cursors.map(({ iterator }) => iterator.return?.()));
  }
}

/** Passes over the events that a start or a gap has left behind. */
async function skipBefore<Item extends Timed>(
  cursor: { iterator: AsyncIterator<Item[]>; items: Item[]; index: number; isDone: boolean },
  resumeS: number,
  leftS: number,
): Promise<void> {
  while (!cursor.isDone) {
    for (; cursor.index < cursor.items.length; cursor.index++) {
      const { timeS } = cursor.items[cursor.index]!;
      if (timeS >= resumeS - MAX_BACKWARD_S && !(resumeS < leftS && timeS > leftS - MAX_BACKWARD_S)) return;
      if (resumeS < leftS && timeS >= resumeS - MAX_BACKWARD_S) return;
    }
    const { done, value } = await cursor.iterator.next();
    Object.assign(cursor, { isDone: done, items: value ?? [], index: 0 });
  }
}

/** Shifts time so that it carries on where its clock jumps. */
export class Anchor {
  /** Add this to the time last given to `follow`. */
  shiftS = 0;
  private latestS = NaN;

  /** Says whether the clock jumped to this time. A restart is a jump however small. */
  follow(timeS: number, isRestart = false): boolean {
    const stepS = timeS + this.shiftS - this.latestS;
    const isJump = stepS < -MAX_BACKWARD_S || stepS > MAX_GAP_S || (isRestart && stepS <= 0);
    if (isJump) {
      // A clock that comes back to where it was needs no shift. Whole seconds keep steps on the input's tenths.
      const isBack = !isRestart && this.shiftS !== 0 && Math.abs(timeS - this.latestS) < MAX_FORWARD_S;
      this.shiftS = isBack ? 0 : Math.floor((this.latestS - timeS) * 10 + 1.001) / 10;
    }
    if (isJump || !(timeS + this.shiftS <= this.latestS)) this.latestS = timeS + this.shiftS;
    return isJump;
  }
}
