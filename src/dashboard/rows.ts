const FOCUSABLE = 'a, button, input, select, summary';
const shown = new WeakMap<Element, string>();

/** Brings a list up to date row by row, so that a running session's row does not take the focus from the page. */
export function fillRows<Item>(
  list: HTMLElement,
  items: readonly Item[],
  build: (item: Item) => HTMLElement,
): void {
  const old = new Map([...list.children].map((row) => [shown.get(row), row]));
  const focusedRow = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const focusedAt = [...(list.children[focusedRow]?.querySelectorAll(FOCUSABLE) ?? [])].indexOf(
    document.activeElement!,
  );
  const rows = items.map((item) => {
    const key = JSON.stringify(item);
    const row = old.get(key) ?? build(item);
    shown.set(row, key);
    old.delete(key);
    return row;
  });
  for (const row of old.values()) row.remove();
  rows.forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at] ?? null));
  if (!list.contains(document.activeElement))
    rows[focusedRow]?.querySelectorAll<HTMLElement>(FOCUSABLE)[focusedAt]?.focus();
}
