// A hard cut is a change that stands out from those around it, that no camera move or change of light
// explains, and that does not go back, as a flash or something that passes the lens does.
import { type Look, PATCH_COLUMNS, PATCH_ROWS, PATCHES } from './look.js';

/** How far to each side a change is compared, and how long black must last to part two shots. */
export const CONTEXT_S = 0.5;
/** Distances are mean differences in lightness, 0..1. */
const LEAST_CUT = 0.03;
const LEAST_RATIO = 2.5;
const NEIGHBOURS = 3;
/** Below this a picture is a copy of the last, as when a rate was raised by repeating frames. */
const COPY = 0.0008;
const LEAST_LASTING_SHARE = 0.6;
const LEAST_UNEXPLAINED = 0.15;
const SEARCH_PATCHES = 3;
const BAR_LIGHTNESS = 0.02;

export interface Glimpse {
  look: Look;
  fromS: number;
  toS: number;
}

interface Seen<Item> {
  item: Item;
  lightness: Float32Array;
  /** Distance from the picture before. */
  change: number;
}

/** Marks the pictures that start a shot, `CONTEXT_S` behind its input. A stretch of black is a shot of its own. */
export function* markCuts<Item extends Glimpse>(
  items: Iterable<Item>,
): Generator<Item & { startsShot: boolean }> {
  let before: Seen<Item>[] = [];
  const ahead: Seen<Item>[] = [];
  let isInBlack = false;
  const decide = (): Item & { startsShot: boolean } => {
    const { item } = ahead[0]!;
    const context = ahead.filter((seen) => seen.item.fromS < item.fromS + CONTEXT_S);
    before = before.filter((seen) => seen.item.toS > item.fromS - CONTEXT_S);
    const startsShot =
      before.length === 0 ||
      (isInBlack
        ? !item.look.isBlack
        : context.every((seen) => seen.item.look.isBlack) || isCut(before, context));
    if (startsShot) isInBlack = item.look.isBlack;
    before.push(ahead.shift()!);
    return Object.assign(item, { startsShot });
  };
  let last: Seen<Item> | undefined;
  for (const item of items) {
    const lightness = squareRoots(item.look.patches);
    last = { item, lightness, change: last ? distance(last.lightness, lightness) / item.look.coverage : 0 };
    ahead.push(last);
    while (ahead.length > 0 && item.toS >= ahead[0]!.item.fromS + CONTEXT_S) yield decide();
  }
  while (ahead.length > 0) yield decide();
}

function isCut(before: Seen<Glimpse>[], after: Seen<Glimpse>[]): boolean {
  const { change, lightness, item } = after[0]!;
  if (change < LEAST_CUT) return false;
  const moving = (side: Seen<Glimpse>[]): number[] =>
    side
      .map((seen) => seen.change)
      .filter((other) => other > COPY)
      .slice(0, NEIGHBOURS);
  // The picture that opens the context may itself be a cut, as in a slide show.
  const around = [...moving(before.slice(1).reverse()), ...moving(after.slice(1))].sort((a, b) => b - a);
  // The largest is passed over, since it may be the other end of a very short shot.
  if (change < LEAST_RATIO * (around[1] ?? 0)) return false;
  const nearest = LEAST_LASTING_SHARE * change * item.look.coverage;
  if (before.some((early) => after.some((late) => distance(early.lightness, late.lightness) < nearest))) {
    return false;
  }
  return !isExplained(before.at(-1)!.lightness, lightness);
}

function squareRoots(values: Float32Array): Float32Array {
  const roots = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) roots[at] = Math.sqrt(values[at]!);
  return roots;
}

function distance(first: Float32Array, second: Float32Array): number {
  let total = 0;
  for (let at = 0; at < first.length; at++) total += Math.abs(first[at]! - second[at]!);
  return total / (3 * PATCHES);
}

/** Whether some small shift makes the two alike, as it does after a jolt or a step in exposure. */
function isExplained(first: Float32Array, second: Float32Array): boolean {
  for (let down = -SEARCH_PATCHES; down <= SEARCH_PATCHES; down++) {
    for (let across = -SEARCH_PATCHES; across <= SEARCH_PATCHES; across++) {
      if (1 - correlation(first, second, across, down) < LEAST_UNEXPLAINED) return true;
    }
  }
  return false;
}

/** About each colour's own mean, since a cast that two shots share, as under water, is no likeness. */
function correlation(first: Float32Array, second: Float32Array, across: number, down: number): number {
  const sums = [0, 1, 2].map((colour) => centredSums(first, second, colour, across, down));
  const total = (key: keyof Sums): number => sums[0]![key] + sums[1]![key] + sums[2]![key];
  const spread = Math.sqrt(total('aa') * total('bb'));
  return spread > 1e-4 ? total('ab') / spread : 0;
}

type Sums = Record<'aa' | 'bb' | 'ab', number>;

function centredSums(
  first: Float32Array,
  second: Float32Array,
  colour: number,
  across: number,
  down: number,
): Sums {
  const shift = 3 * (down * PATCH_COLUMNS + across);
  let count = 0,
    sumA = 0,
    sumB = 0,
    aa = 0,
    bb = 0,
    ab = 0;
  for (let row = Math.max(0, 0 - down); row < PATCH_ROWS - Math.max(0, down); row++) {
    const end = 3 * ((row + 1) * PATCH_COLUMNS - Math.max(0, across));
    for (let at = 3 * (row * PATCH_COLUMNS + Math.max(0, 0 - across)) + colour; at < end; at += 3) {
      const a = first[at]!;
      const b = second[at + shift]!;
      // Bars, whether added or in the source, are the same in every shot.
      if (a < BAR_LIGHTNESS && b < BAR_LIGHTNESS) continue;
      count++;
      sumA += a;
      sumB += b;
      aa += a * a;
      bb += b * b;
      ab += a * b;
    }
  }
  count ||= 1;
  return { aa: aa - sumA ** 2 / count, bb: bb - sumB ** 2 / count, ab: ab - (sumA * sumB) / count };
}
