/** Ten minutes of both eyes at 200 Hz, twice over. Past it, the oldest half is dropped. */
const MAX_WAITING = 500_000;
/** An item that belongs further back than this is placed by sorting, which keeps any input n log n. */
const MAX_INSERTION_DEPTH = 256;

/** Holds items that arrive slightly out of order, and gives them back in order. */
export class TimeQueue<Item extends { timeS: number }> {
  private items: Item[] = [];
  private head = 0;
  private isSorted = true;

  add(item: Item): void {
    const { items } = this;
    let index = items.push(item) - 1;
    const deepest = this.isSorted ? Math.max(this.head, index - MAX_INSERTION_DEPTH) : index;
    for (; index > deepest && items[index - 1]!.timeS > item.timeS; index--) items[index] = items[index - 1]!;
    items[index] = item;
    if (index > this.head && items[index - 1]!.timeS > item.timeS) this.isSorted = false;
    if (items.length - this.head > MAX_WAITING) {
      this.compact();
      this.head = MAX_WAITING / 2;
      this.compact();
    }
  }

  /** Infinity when empty. */
  earliestS(): number {
    if (!this.isSorted) this.compact();
    return this.head < this.items.length ? this.items[this.head]!.timeS : Infinity;
  }

  /** The earliest item, if it is no later than this time. */
  takeThrough(timeS: number): Item | null {
    const earliestS = this.earliestS();
    if (earliestS <= timeS && earliestS < Infinity) return this.items[this.head++]!;
    if (this.head > 256 && 2 * this.head > this.items.length) this.compact();
    return null;
  }

  private compact(): void {
    this.items = this.items.slice(this.head);
    if (!this.isSorted) this.items.sort((a, b) => a.timeS - b.timeS);
    this.head = 0;
    this.isSorted = true;
  }
}
