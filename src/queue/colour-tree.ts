import { CHANNELS, type Colour, COLOUR_LENGTH } from './colour.js';

/** A summary holds, for each channel, the sums of four runs of bins and then their total. */
const RUNS = 4;
const PER_CHANNEL = RUNS + 1;
const SUMMARY_LENGTH = CHANNELS * PER_CHANNEL;
export const LEAF_SIZE = 16;

/** A balanced tree in flat arrays. Node n has the children 2n + 1 and 2n + 2, which halve its run of items. */
export interface Tree<Item> {
  items: Item[];
  summaries: Float64Array;
  /** For each node, the middle and half the width of each summary value's range, in pairs. */
  boxes: Float64Array;
}

/** At most the true distance, as sums over runs can only hide differences. */
export function distanceToRow(query: Float64Array, summaries: Float64Array, row: number): number {
  let atLeast = 0;
  for (let at = 0, own = row * SUMMARY_LENGTH; at < SUMMARY_LENGTH; at += PER_CHANNEL, own += PER_CHANNEL) {
    atLeast +=
      Math.abs(query[at]! - summaries[own]!) +
      Math.abs(query[at + 1]! - summaries[own + 1]!) +
      Math.abs(query[at + 2]! - summaries[own + 2]!) +
      Math.abs(query[at + 3]! - summaries[own + 3]!);
  }
  return atLeast;
}

/** For each channel, both its runs and their total bound the distance, so the larger is taken. */
export function distanceToBox(query: Float64Array, boxes: Float64Array, node: number): number {
  let twice = 0;
  for (
    let at = 0, box = 2 * node * SUMMARY_LENGTH;
    at < SUMMARY_LENGTH;
    at += PER_CHANNEL, box += 2 * PER_CHANNEL
  ) {
    const byRuns =
      twiceGap(query[at]!, boxes, box) +
      twiceGap(query[at + 1]!, boxes, box + 2) +
      twiceGap(query[at + 2]!, boxes, box + 4) +
      twiceGap(query[at + 3]!, boxes, box + 6);
    const byTotal = twiceGap(query[at + RUNS]!, boxes, box + 2 * RUNS);
    twice += (byRuns + byTotal + Math.abs(byRuns - byTotal)) / 2;
  }
  return twice / 2;
}

/** Twice the gap from a value to a range. Written without a branch, which the processor could not predict. */
function twiceGap(value: number, boxes: Float64Array, at: number): number {
  const beyond = Math.abs(value - boxes[at]!) - boxes[at + 1]!;
  return beyond + Math.abs(beyond);
}

export function summarise(items: readonly { colour: Colour }[]): Float64Array {
  const summaries = new Float64Array(items.length * SUMMARY_LENGTH);
  const binsPerRun = COLOUR_LENGTH / CHANNELS / RUNS;
  items.forEach(({ colour }, row) => {
    for (let run = 0; run < CHANNELS * RUNS; run++) {
      let sum = 0;
      for (let bin = run * binsPerRun; bin < (run + 1) * binsPerRun; bin++) sum += colour[bin]!;
      const channel = row * SUMMARY_LENGTH + Math.floor(run / RUNS) * PER_CHANNEL;
      summaries[channel + (run % RUNS)] = sum;
      summaries[channel + RUNS]! += sum;
    }
  });
  return summaries;
}

export function build<Item extends { colour: Colour }>(unsorted: readonly Item[]): Tree<Item> {
  const summaries = summarise(unsorted);
  const order = Array.from(unsorted.keys());
  const depth = Math.max(0, Math.ceil(Math.log2(order.length / LEAF_SIZE)));
  const boxes = new Float64Array(2 ** (depth + 1) * 2 * SUMMARY_LENGTH);
  const split = (node: number, from: number, to: number): void => {
    let [widest, widestSpan] = [0, -1];
    for (let at = 0; at < SUMMARY_LENGTH; at++) {
      let [lowest, highest] = [Infinity, -Infinity];
      for (let row = from; row < to; row++) {
        const value = summaries[order[row]! * SUMMARY_LENGTH + at]!;
        if (value < lowest) lowest = value;
        if (value > highest) highest = value;
      }
      boxes.set([(highest + lowest) / 2, (highest - lowest) / 2], 2 * (node * SUMMARY_LENGTH + at));
      const span = highest - lowest;
      if (span > widestSpan) [widest, widestSpan] = [at, span];
    }
    if (to - from <= LEAF_SIZE) return;
    const value = (row: number): number => summaries[row * SUMMARY_LENGTH + widest]!;
    const rows = order.slice(from, to).sort((a, b) => value(a) - value(b));
    rows.forEach((row, index) => (order[from + index] = row));
    split(2 * node + 1, from, (from + to) >> 1);
    split(2 * node + 2, (from + to) >> 1, to);
  };
  split(0, 0, order.length);
  const items = order.map((row) => unsorted[row]!);
  return { items, summaries: summarise(items), boxes };
}
