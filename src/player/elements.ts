export const stationName = new URLSearchParams(location.search).get('station') ?? 'main';

export function byId<Element extends HTMLElement = HTMLElement>(id: string): Element {
  return document.getElementById(id) as Element;
}

/** Shows the text, or hides the element when there is none. */
export function say(id: string, text: string | null): void {
  const element = byId(id);
  element.hidden = !text;
  // Screen readers announce every write to a live region.
  if (element.textContent !== (text ?? '')) element.textContent = text;
}

/** Lets each key press its button, while that is on offer. */
export function bindKeys(buttonIds: Record<string, string>): void {
  addEventListener('keydown', (event) => {
    const id = buttonIds[event.key.toLowerCase()];
    if (!id || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const pressesFocusedButton =
      event.target instanceof HTMLButtonElement && [' ', 'Enter'].includes(event.key);
    if (pressesFocusedButton || byId(id).closest('[hidden]')) return;
    event.preventDefault();
    byId(id).click();
  });
}
