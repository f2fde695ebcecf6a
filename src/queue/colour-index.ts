// An exact nearest-colour search. Short summaries of the colours bound the distance from below, so a k-d tree
// over them rules out nearly all entries, and the full distance is taken only for the rest.
import { type Colour, colourDistance, summarise } from './colour.js';

const BLOCKS = 12;
const LEAF_SIZE = 24;

export interface Coloured<Owner> {
  colour: Colour;
  owner: Owner;
}

export interface Match<Item> {
  item: Item;
  distance: number;
}

interface Row<Item> {
  item: Item;
  summary: Float64Array;
}

/** `box` holds the lowest, then the highest, of each summary value below. A leaf packs its own summaries. */
type Node<Item> = { box: Float64Array } & (
  { children: [Node<Item>, Node<Item>] } | { children: null; items: Item[]; summaries: Float64Array }
);

export class ColourIndex<Item extends Coloured<unknown>> {
  /** Each tree is over twice the size of the next, so adding a few items rebuilds only small ones. */
  private trees: { items: readonly Item[]; root: Node<Item> }[] = [];

  add(items: readonly Item[]): void {
    while (this.trees.length > 0 && this.trees.at(-1)!.items.length <= 2 * items.length) {
      items = this.trees.pop()!.items.concat(items);
    }
    if (items.length > 0) this.trees.push({ items, root: build(items.map(toRow)) });
  }

  /** The nearest item of each of the `count` nearest accepted owners, nearest first. */
  nearest(colour: Colour, count = 1, accepts: (owner: Item['owner']) => boolean = () => true): Match<Item>[] {
    const query = new Float64Array(BLOCKS);
    summarise(colour, BLOCKS, query);
    const found: Match<Item>[] = [];
    let limit = count > 0 ? Infinity : 0;

    const offer = (item: Item): void => {
      const distance = colourDistance(colour, item.colour);
      if (distance >= limit) return;
      const rival = found.findIndex((match) => match.item.owner === item.owner);
      if (rival >= 0 && found[rival]!.distance <= distance) return;
      if (rival >= 0) found.splice(rival, 1);
      found.splice(found.findLastIndex((match) => match.distance <= distance) + 1, 0, { item, distance });
      if (found.length > count) found.pop();
      if (found.length === count) limit = found.at(-1)!.distance;
    };
    const visit = (node: Node<Item>, bound: number): void => {
      if (bound >= limit) return;
      if (node.children) {
        const [left, right] = node.children;
        const leftBound = distanceToBox(query, left.box);
        const rightBound = distanceToBox(query, right.box);
        if (leftBound <= rightBound) visit(left, leftBound);
        visit(right, rightBound);
        if (leftBound > rightBound) visit(left, leftBound);
        return;
      }
      const { items, summaries } = node;
      for (let row = 0; row < items.length; row++) {
        let atLeast = 0;
        for (let block = 0; block < BLOCKS; block++) {
          atLeast += Math.abs(query[block]! - summaries[row * BLOCKS + block]!);
        }
        if (atLeast < limit && accepts(items[row]!.owner)) offer(items[row]!);
      }
    };
    for (const { root } of this.trees) visit(root, distanceToBox(query, root.box));
    return found;
  }
}

function toRow<Item extends Coloured<unknown>>(item: Item): Row<Item> {
  const summary = new Float64Array(BLOCKS);
  summarise(item.colour, BLOCKS, summary);
  return { item, summary };
}

function build<Item>(rows: Row<Item>[]): Node<Item> {
  const box = new Float64Array(2 * BLOCKS).fill(Infinity, 0, BLOCKS);
  for (const { summary } of rows) {
    for (let block = 0; block < BLOCKS; block++) {
      box[block] = Math.min(box[block]!, summary[block]!);
      box[BLOCKS + block] = Math.max(box[BLOCKS + block]!, summary[block]!);
    }
  }
  if (rows.length <= LEAF_SIZE) {
    const summaries = new Float64Array(rows.length * BLOCKS);
    rows.forEach(({ summary }, row) => summaries.set(summary, row * BLOCKS));
    return { box, children: null, items: rows.map(({ item }) => item), summaries };
  }
  const spans = Array.from({ length: BLOCKS }, (_, block) => box[BLOCKS + block]! - box[block]!);
  const widest = spans.indexOf(Math.max(...spans));
  rows.sort((a, b) => a.summary[widest]! - b.summary[widest]!);
  const half = rows.length >> 1;
  return { box, children: [build(rows.slice(0, half)), build(rows.slice(half))] };
}

function distanceToBox(query: Float64Array, box: Float64Array): number {
  let total = 0;
  for (let block = 0; block < BLOCKS; block++) {
    const value = query[block]!;
    if (value < box[block]!) total += box[block]! - value;
    else if (value > box[BLOCKS + block]!) total += value - box[BLOCKS + block]!;
  }
  return total;
}
