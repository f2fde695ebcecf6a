import { make } from '../dom.js';
import { clock } from '../words.js';
import { indexAt } from './story.js';

/** Table rows that each have a time. The one at the playhead is marked, and kept in view. */
export class TimedList {
  private readonly entries: { timeS: number; row: HTMLElement; button: HTMLElement }[] = [];
  private current = -1;

  constructor(
    private readonly scroller: HTMLElement,
    private readonly seek: (timeS: number) => void,
  ) {
    // One stop for Tab however long the list, and the arrows within it.
    scroller.onkeydown = (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const next = by && this.entries[this.entries.findIndex(({ button }) => button === event.target) + by];
      if (!next) return;
      event.preventDefault();
      seek(next.timeS);
      next.button.focus();
    };
  }

  /** In order of time. */
  row(timeS: number, ...cells: HTMLElement[]): HTMLElement {
    const button = make(
      'button',
      { tabIndex: this.entries.length === 0 ? 0 : -1, onclick: () => this.seek(timeS) },
      clock(timeS),
    );
    const row = make('tr', {}, make('td', { className: 'when' }, button), ...cells);
    this.entries.push({ timeS, row, button });
    return row;
  }

  /** Returns the index of the current row, or -1. */
  markAt(timeS: number): number {
    const index = indexAt(this.entries, timeS);
    if (index === this.current || this.entries.length === 0) return index;
    const [before, now] = [this.entries[Math.max(0, this.current)]!, this.entries[Math.max(0, index)]!];
    this.current = index;
    before.row.ariaCurrent = null;
    before.button.tabIndex = -1;
    now.row.ariaCurrent = index < 0 ? null : 'true';
    now.button.tabIndex = 0;
    if (!this.scroller.matches(':hover'))
      this.scroller.scrollTop = now.row.offsetTop - this.scroller.clientHeight / 3;
    return index;
  }
}
