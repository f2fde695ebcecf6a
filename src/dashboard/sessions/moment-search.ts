import type { SearchHit } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { clock } from '../../text/numbers.js';
import { api } from '../api.js';
import { find, make } from '../dom.js';
import { thumbnail } from '../thumbnail.js';
import { dotted } from '../words.js';

/** The box that finds what viewers saw. Gives a function that takes away the hits of sessions that have gone. */
export function addMomentSearch(): (sessionIds: string[]) => void {
  const [box, status] = [find<HTMLInputElement>('seen'), find('seen-status')];
  let hits: SearchHit[] = [];
  let running = new AbortController();
  const show = (found: SearchHit[], line: string): void => {
    hits = found;
    find('hits').replaceChildren(...hits.map(card));
    status.textContent = line;
  };

  async function search(): Promise<void> {
    running.abort();
    const { signal } = (running = new AbortController());
    const text = box.value.trim();
    // In the address, so that coming back from a replay brings the hits back.
    history.replaceState(null, '', text ? `#${new URLSearchParams({ seen: text })}` : location.pathname);
    if (!text) return show([], '');
    status.textContent = 'Searching…';
    try {
      const found = await api<SearchHit[]>('search', { text }, signal);
      show(found, `${counted(found.length, 'moment')}, the nearest in meaning first`);
    } catch (error) {
      if (!signal.aborted) show([], (error as Error).message);
    }
  }

  find('seen-form').onsubmit = (event) => {
    event.preventDefault();
    void search();
  };
  box.oninput = () => box.value || void search();
  box.value = new URLSearchParams(location.hash.slice(1)).get('seen') ?? '';
  if (box.value) void search();
  return (sessionIds) => {
    const left = hits.filter(({ session }) => sessionIds.includes(session));
    if (left.length < hits.length) show(left, counted(left.length, 'moment'));
  };
}

function card({
  session,
  participant,
  timeS,
  hash,
  frame,
  text,
  supported,
  similarity,
}: SearchHit): HTMLElement {
  const href = `/dashboard/replay?${new URLSearchParams({ session, t: timeS.toFixed(2) })}`;
  const about = dotted(
    participant ?? session,
    clock(timeS),
    `match ${similarity.toFixed(2)}`,
    !supported && 'unsure',
  );
  return make(
    'li',
    {},
    make('a', { href }, thumbnail(hash, frame), make('span', {}, text)),
    make('div', { className: 'quiet' }, about),
  );
}
