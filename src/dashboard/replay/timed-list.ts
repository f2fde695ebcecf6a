import { clock } from '../../text/numbers.js';
import { make } from '../dom.js';
import { indexAt } from './story.js';

/** A long session has over a thousand decisions, and laying them all out would take most of a second. */
const PAGE = 50;

/** Table rows that each have a time. It holds the page at the playhead, with that row marked and in view. */
export class TimedList<Item extends { timeS: number }> {
  private readonly body: HTMLElement;
  private buttons: HTMLElement[] = [];
  private first = -1;
  private current: number | null = null;

  constructor(
    private readonly scroller: HTMLElement,
    private readonly items: readonly Item[],
    /** Builds an item's rows. `when` is the first cell of its own. */
    private readonly build: (item: Item, when: HTMLElement) => HTMLElement[],
    private readonly seek: (timeS: number) => void,
  ) {
    this.body = scroller.querySelector('tbody')!;
    // One stop for Tab however long the list, and the arrows within it.
    scroller.onkeydown = (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const at = this.buttons.indexOf(event.target as HTMLElement);
      if (!by || at < 0) return;
      event.preventDefault();
      this.goTo(this.first + at + by);
    };
  }

  /** Returns the item at this time. */
  markAt(timeS: number): Item | undefined {
    const index = indexAt(this.items, timeS);
    if (index !== this.current) this.mark(index);
    return this.items[index];
  }

  rebuild(): void {
    this.first = -1;
    this.mark(this.current ?? -1);
  }

  private goTo(index: number): void {
    if (!this.items[index]) return;
    this.seek(this.items[index].timeS);
    // Items can share a time, and the playhead stands for the last of them.
    this.showPageOf(index);
    this.buttons[index - this.first]!.focus();
  }

  private mark(index: number): void {
    const near = Math.max(0, (this.current = index));
    const isNewPage = this.showPageOf(near);
    this.buttons.forEach((button, at) => {
      button.closest('tr')!.ariaCurrent = this.first + at === index ? 'true' : null;
      button.tabIndex = this.first + at === near ? 0 : -1;
    });
    const row = this.buttons[near - this.first]?.closest('tr');
    if (row && (isNewPage || !this.scroller.matches(':hover')))
      this.scroller.scrollTop = row.offsetTop - this.scroller.clientHeight / 3;
  }

  private showPageOf(index: number): boolean {
    const first = index - (index % PAGE);
    if (first === this.first) return false;
    this.first = first;
    const page = this.items.slice(first, first + PAGE);
    this.buttons = page.map(({ timeS }) =>
      make('button', { tabIndex: -1, onclick: () => this.seek(timeS) }, clock(timeS)),
    );
    const turn = (text: string, to: number): HTMLElement[] =>
      this.items[to]
        ? [make('tr', {}, make('td', { colSpan: 6 }, make('button', { onclick: () => this.goTo(to) }, text)))]
        : [];
    this.body.replaceChildren(
      ...turn('Earlier', first - 1),
      ...page.flatMap((item, at) => this.build(item, make('td', { className: 'when' }, this.buttons[at]!))),
      ...turn('Later', first + PAGE),
    );
    return true;
  }
}
