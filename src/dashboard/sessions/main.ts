import type { SessionListing, SessionRow } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { api, poll } from '../api.js';
import { fill, find, make } from '../dom.js';
import { addNav } from '../nav.js';
import { outputControls } from '../outputs.js';
import { eraseButton, sessionCells, sessionHeadings, stateOf } from '../session-table.js';
import { matcher } from '../words.js';
import { fillRows } from '../rows.js';
import { addCaptioning } from './captioning.js';
import { addMomentSearch } from './moment-search.js';

const POLL_MS = 4000;
const PAGE = 100;

const search = find<HTMLInputElement>('search');
const tickAll = find<HTMLInputElement>('tick-all');
let sessions: SessionRow[] = [];
let found: SessionRow[] = [];
let ticked = new Set<string>();
let limit = PAGE;
const keepHitsOf = addMomentSearch();
const showCaptioning = addCaptioning(() => [...ticked].sort());

async function load(): Promise<void> {
  const listing = await api<SessionListing>('sessions');
  sessions = listing.sessions;
  fill('unreadable', listing.unreadable, ({ id, reason }) =>
    make(
      'li',
      { className: 'bar tray warning' },
      make('span', { className: 'grow' }, reason),
      eraseButton(id, load),
    ),
  );
  render();
  keepHitsOf(sessions.map(({ id }) => id));
  await showCaptioning();
}

function render(): void {
  const matches = matcher(search.value);
  found = sessions.filter((session) => {
    const { id, participant, study, station, policy, groups, sources } = session;
    return matches(
      id,
      participant,
      study?.id,
      study?.condition,
      station,
      policy,
      stateOf(session),
      ...groups,
      ...sources,
    );
  });
  find('found').textContent =
    (found.length < sessions.length ? `${found.length} of ` : '') + counted(sessions.length, 'session');
  find('no-sessions').textContent =
    found.length > 0
      ? ''
      : sessions.length > 0
        ? 'No session matches.'
        : 'Nothing has been recorded yet. A session appears here once a viewer agrees to it.';
  find('table').hidden = find('outputs').hidden = found.length === 0;
  find('more').hidden = found.length <= limit;
  fillRows(find('rows'), found.slice(0, limit), row);
  tick(found.map(({ id }) => id).filter((id) => ticked.has(id)));
}

function row(session: SessionRow): HTMLElement {
  const box = make('input', { type: 'checkbox', value: session.id, ariaLabel: `Tick ${session.id}` });
  box.onchange = () => tick([...ticked, session.id].filter((id) => box.checked || id !== session.id));
  return make('tr', {}, make('td', {}, box), ...sessionCells(session, load));
}

function tick(ids: string[]): void {
  ticked = new Set(ids);
  for (const box of find('rows').querySelectorAll('input')) box.checked = ticked.has(box.value);
  tickAll.checked = ticked.size > 0 && ticked.size === found.length;
  find<HTMLFieldSetElement>('outputs').disabled = ticked.size === 0;
  find('ticked-count').textContent =
    ticked.size > 0
      ? `${counted(ticked.size, 'session')} ticked`
      : 'Tick sessions for captions, a report or an export.';
}

addNav('Sessions');
find('headings').append(...sessionHeadings());
find('outputs').append(outputControls(() => [...ticked].sort()));
search.oninput = render;
tickAll.onchange = () => tick(tickAll.checked ? found.map(({ id }) => id) : []);
find('more').onclick = () => {
  limit += PAGE;
  render();
};
poll(load, POLL_MS);
