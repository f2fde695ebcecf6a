import type { StationRow, StudyListing } from '../../server/messages.js';
import { api, attempt, poll, tell } from '../api.js';
import { fill, find, make } from '../dom.js';
import { addNav } from '../nav.js';
import { fillRows } from '../rows.js';
import { StudyCard } from './card.js';
import { StudyForm } from './form.js';

const POLL_MS = 2000;

const cards = new Map<string, StudyCard>();
const form = new StudyForm(async (id) => {
  await load();
  cards.get(id)?.focus();
  tell('The study is saved. Run it when you are ready.');
});

async function load(): Promise<void> {
  const [{ studies, unreadable }, stations] = await Promise.all([
    api<StudyListing>('studies'),
    api<StationRow[]>('stations'),
  ]);
  const names = studies.map(({ id, name }) => ({ id, name }));
  fillRows(
    find('stations'),
    stations.map((station) => ({ station, names })),
    ({ station }) => stationRow(station, names),
  );
  find('no-studies').hidden = studies.length > 0;
  for (const study of studies) {
    if (!cards.has(study.id)) {
      cards.set(study.id, new StudyCard(study, run, load));
      find('studies').prepend(cards.get(study.id)!.element);
    }
    cards.get(study.id)!.update(study, stations);
  }
  for (const [id, card] of cards) card.element.hidden = !studies.some((study) => study.id === id);
  fill('unreadable', unreadable, ({ reason }) => make('li', { className: 'tray warning' }, reason));
}

/** Null goes back to free viewing. Without `stations`, on all. */
async function run(studyId: string | null, stations: (string | undefined)[] = [undefined]): Promise<void> {
  try {
    for (const station of stations) await api('stations', { studyId, station });
    tell(
      studyId
        ? 'The study runs from the next participant on.'
        : 'Free viewing, from the next participant on.',
    );
  } finally {
    await load();
  }
}

function stationRow(
  { name, viewerPath, studyId }: StationRow,
  studies: { id: string; name: string }[],
): HTMLElement {
  const options = [{ id: '', name: 'Free viewing' }, ...studies];
  const menu = make(
    'select',
    { ariaLabel: `What station ${name} runs` },
    ...options.map(({ id, name: text }) =>
      make('option', { value: id, selected: id === (studyId ?? '') }, text),
    ),
  );
  // If the change is taken, the row is built anew.
  menu.onchange = () => attempt(run(menu.value || null, [name]).finally(() => (menu.value = studyId ?? '')));
  return make(
    'li',
    { className: 'bar tray' },
    make('strong', {}, name),
    menu,
    make('a', { href: viewerPath, target: '_blank' }, "Open the viewer's page"),
    make('a', { href: `/dashboard?${new URLSearchParams({ station: name })}` }, 'Live'),
  );
}

addNav('Studies');
find('new').onclick = () => attempt(form.open());
poll(load, POLL_MS);
