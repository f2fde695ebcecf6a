import type { Erasure } from '../server/messages.js';
import { counted } from '../text/counted.js';
import { api, tell } from './api.js';
import { make } from './dom.js';
import { dateAndTime } from './words.js';

/** Says what an erasure would remove, asks, and then says what it could not reach. Resolves when it is closed. */
export async function askToErase(who: string): Promise<void> {
  tell(`Looking for all that belongs to ${who}…`, 'lasting');
  const plan = await api<Erasure>('erase', { who, confirmed: false });
  tell('');
  const title = make('h2', {}, `Erase ${who}?`);
  const body = make('div', { role: 'status' }, ...describe(plan, 'This removes, for good:'));
  const close = make('button', { autofocus: true, onclick: () => dialog.close() }, 'Keep');
  const confirm = make('button', { className: 'danger' }, 'Erase for good');
  const dialog = make(
    'dialog',
    { ariaLabel: `Erase ${who}` },
    title,
    body,
    make('div', { className: 'bar' }, close, confirm),
  );
  confirm.onclick = async () => {
    // What cannot be recalled is told only once, so the dialog stays until then.
    confirm.disabled = close.disabled = true;
    dialog.oncancel = (event) => close.disabled && event.preventDefault();
    try {
      body.replaceChildren(...describe(await api<Erasure>('erase', { who, confirmed: true }), 'Removed:'));
      title.textContent = `Erased ${who}`;
    } catch (error) {
      body.replaceChildren(make('p', { className: 'failed' }, (error as Error).message));
    }
    confirm.remove();
    Object.assign(close, { disabled: false, textContent: 'Close' }).focus();
  };
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  dialog.remove();
}

function describe(erasure: Erasure, opening: string): HTMLElement[] {
  const line = (items: unknown[], noun: string, rest = ''): string[] =>
    items.length > 0 ? [counted(items.length, noun) + rest] : [];
  const list = (heading: string, lines: string[]): HTMLElement[] =>
    lines.length > 0
      ? [make('p', {}, heading), make('ul', {}, ...lines.map((text) => make('li', {}, text)))]
      : [];
  return [
    ...list(opening, [
      ...line(erasure.sessions, 'session'),
      ...line(erasure.profiles, 'profile'),
      ...(erasure.captions > 0 ? [counted(erasure.captions, 'caption')] : []),
      ...erasure.models.map((path) => `the model ${path}, which was trained on them`),
    ]),
    ...list(
      'Fovea cannot recall these. Delete them by hand:',
      erasure.exports.map(({ at, where }) => `${where} (${dateAndTime(at)})`),
    ),
    ...list('Kept:', [
      ...line(erasure.otherSessions, 'other session', ' of the same participant'),
      ...line(erasure.yokedSessions, 'yoked session', ' of other people, with the same sequence of clips'),
      ...line(erasure.unreadable, 'damaged file', ' whose owner cannot be told'),
    ]),
  ];
}
