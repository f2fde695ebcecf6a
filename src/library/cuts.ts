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
    return { ...item, startsShot };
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
  return unexplained(before.at(-1)!.lightness, lightness) >= LEAST_UNEXPLAINED;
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

/** 1 less the best correlation over small shifts, which a jolt or a step in exposure leaves near 0. */
function unexplained(first: Float32Array, second: Float32Array): number {
  let best = 0;
  for (let down = -SEARCH_PATCHES; down <= SEARCH_PATCHES; down++) {
    for (let across = -SEARCH_PATCHES; across <= SEARCH_PATCHES; across++) {
      best = Math.max(best, correlation(first, second, across, down));
    }
  }
  return 1 - best;
}

/** About each colour's own mean, since a cast that two shots share, as under water, is no likeness. */
function correlation(first: Float32Array, second: Float32Array, across: number, down: number): number {
  const shift = 3 * (down * PATCH_COLUMNS + across);
  const total = { aa: 0, bb: 0, ab: 0 };
  for (let colour = 0; colour < 3; colour++) {
    const sum = { count: 0, a: 0, b: 0, aa: 0, bb: 0, ab: 0 };
    for (let row = Math.max(0, -down); row < PATCH_ROWS - Math.max(0, down); row++) {
      const end = 3 * ((row + 1) * PATCH_COLUMNS - Math.max(0, across));
      for (let at = 3 * (row * PATCH_COLUMNS + Math.max(0, -across)) + colour; at < end; at += 3) {
        const a = first[at]!;
        const b = second[at + shift]!;
        // Bars, whether added or in the source, are the same in every shot.
        if (a < BAR_LIGHTNESS && b < BAR_LIGHTNESS) continue;
        sum.count++;
        sum.a += a;
        sum.b += b;
        sum.aa += a * a;
        sum.bb += b * b;
        sum.ab += a * b;
      }
    }
    if (sum.count === 0) continue;
    total.aa += sum.aa - sum.a ** 2 / sum.count;
    total.bb += sum.bb - sum.b ** 2 / sum.count;
    total.ab += sum.ab - (sum.a * sum.b) / sum.count;
  }
  const spread = Math.sqrt(total.aa * total.bb);
  return spread > 1e-4 ? total.ab / spread : 0;
}
