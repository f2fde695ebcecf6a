// An exact nearest-colour search. Short summaries of the colours bound the distance from below, so a k-d tree
// over them rules out nearly all entries, and the full distance is taken only for the rest.
import { type Colour, colourDistance } from './colour.js';
import { build, distanceToBox, distanceToRow, LEAF_SIZE, summarise, type Tree } from './colour-tree.js';

export interface Coloured<Owner> {
  colour: Colour;
  owner: Owner;
}

export interface Match<Item> {
  item: Item;
  distance: number;
}

export class ColourIndex<Item extends Coloured<unknown>> {
  /** Each tree is over twice the size of the next, so adding a few items rebuilds only small ones. */
  private trees: Tree<Item>[] = [];

  add(items: readonly Item[]): void {
    while (this.trees.length > 0 && this.trees.at(-1)!.items.length <= 2 * items.length) {
      items = this.trees.pop()!.items.concat(items);
    }
    if (items.length > 0) this.trees.push(build(items));
  }

  /** The nearest item of each of the `count` nearest accepted owners, nearest first. */
  nearest(colour: Colour, count = 1, accepts: (owner: Item['owner']) => boolean = () => true): Match<Item>[] {
    const search = new Search<Item>(colour, count, accepts);
    if (count > 0) for (const tree of this.trees) search.visit(tree, 0, 0, tree.items.length);
    return search.found;
  }
}

class Search<Item extends Coloured<unknown>> {
  readonly found: Match<Item>[] = [];
  private readonly owners: Item['owner'][] = [];
  private readonly query: Float64Array;
  private limit = Infinity;

  constructor(
    private readonly colour: Colour,
    private readonly count: number,
    private readonly accepts: (owner: Item['owner']) => boolean,
  ) {
    this.query = summarise([{ colour }]);
  }

  visit(tree: Tree<Item>, node: number, from: number, to: number): void {
    if (to - from <= LEAF_SIZE) return this.scan(tree, from, to);
    const [left, right, middle] = [2 * node + 1, 2 * node + 2, (from + to) >> 1];
    const leftBound = distanceToBox(this.query, tree.boxes, left);
    const rightBound = distanceToBox(this.query, tree.boxes, right);
    if (leftBound <= rightBound && leftBound < this.limit) this.visit(tree, left, from, middle);
    if (rightBound < this.limit) this.visit(tree, right, middle, to);
    if (leftBound > rightBound && leftBound < this.limit) this.visit(tree, left, from, middle);
  }

  private scan({ items, summaries }: Tree<Item>, from: number, to: number): void {
    const { query } = this;
    for (let row = from; row < to; row++) {
      const atLeast = distanceToRow(query, summaries, row);
      if (atLeast < this.limit) this.offer(items[row]!, atLeast);
    }
  }

  private offer(item: Item, atLeast: number): void {
    const { found, owners, count } = this;
    const rival = owners.indexOf(item.owner);
    const toBeat = rival >= 0 ? found[rival]!.distance : this.limit;
    if (atLeast >= toBeat) return;
    const distance = colourDistance(this.colour, item.colour, toBeat);
    if (distance >= toBeat || !this.accepts(item.owner)) return;
    // It takes the place of its owner's last match, or else of the furthest, and moves up from there.
    let place = rival >= 0 ? rival : Math.min(found.length, count - 1);
    for (; place > 0 && found[place - 1]!.distance > distance; place--) {
      found[place] = found[place - 1]!;
      owners[place] = owners[place - 1]!;
    }
    found[place] = { item, distance };
    owners[place] = item.owner;
    if (found.length === count) this.limit = found.at(-1)!.distance;
  }
}
