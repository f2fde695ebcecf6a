import type { Box } from '../fvid/footage.js';
import type { OperatorAction } from '../server/messages.js';

export type Act = (action: OperatorAction) => void;

export function find<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.querySelector(`#${id}`)!;
}

/** Strings become text nodes, so topics and titles never turn into markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Places an element by shares of its parent. */
export function place<Placed extends HTMLElement>(
  element: Placed,
  shares: Partial<Record<'left' | 'top' | 'width' | 'height', number>>,
): Placed {
  for (const [side, share] of Object.entries(shares)) element.style.setProperty(side, `${100 * share}%`);
  return element;
}

export function boxElement<Placed extends HTMLElement>(
  element: Placed,
  { x, y, width, height }: Box,
): Placed {
  return place(element, { left: x, top: y, width, height });
}

/** Rebuilds a list only when its data has changed, which keeps focus, open menus and screen readers at rest. */
export function fill<Item>(id: string, items: readonly Item[], build: (item: Item) => Node): void {
  const list = find(id);
  const shown = JSON.stringify(items);
  if (list.dataset.shown === shown) return;
  list.dataset.shown = shown;
  list.replaceChildren(...items.map(build));
}
