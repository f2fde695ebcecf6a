import { io, type Socket } from 'socket.io-client';
import { PARTICIPANT_PATTERN, PARTICIPANT_RULE } from '../../interest/participant-code.js';
import type { FromOverview, StationState, StationSummary, ToOverview } from '../../server/messages.js';
import { type Act, fill, find, make } from '../dom.js';
import { dotted } from '../words.js';

export const stationName = new URLSearchParams(location.search).get('station') ?? 'main';

/** The stations, and the controls that do not belong to one panel. */
export class StationBar {
  private readonly overview: Socket<ToOverview, FromOverview> = io('/stations', {
    transports: ['websocket'],
  });
  private isPaused = false;

  constructor(act: Act) {
    this.overview.on('stations', (stations) => this.showStations(stations));
    for (const name of ['skip', 'setup-begin', 'end'] as const) find(name).onclick = () => act({ name });
    find('pause').onclick = () => act({ name: this.isPaused ? 'resume' : 'pause' });
    Object.assign(find('next-participant'), { pattern: PARTICIPANT_PATTERN, title: PARTICIPANT_RULE });
    onSubmit('note-form', (field) => act({ name: 'note', text: field('text') }));
    onSubmit('next-form', (field) =>
      act({
        name: 'next-viewer',
        viewer: { participant: field('participant') || null, group: field('group') || null },
      }),
    );
    onSubmit('add-form', (field) =>
      this.overview.emit(
        'add',
        `${field('name')}=${field('eyes')}`,
        (refusal) => (find('add-refusal').textContent = refusal),
      ),
    );
  }

  render({ session, tracker, study, next }: StationState): void {
    this.isPaused = session?.paused ?? false;
    find('pause').textContent = this.isPaused ? 'Resume' : 'Pause';
    for (const id of ['pause', 'setup-begin', 'end']) find<HTMLButtonElement>(id).disabled = !session;
    find<HTMLButtonElement>('skip').disabled = !session?.canSteer;
    find<HTMLFieldSetElement>('note-fields').disabled = !session?.recordingId;
    find('setup-begin').hidden = !tracker;

    const groups = study?.groups ?? [];
    const group = find<HTMLSelectElement>('next-group');
    group.hidden = groups.length === 0;
    group.required = !group.hidden;
    fill('next-group', ['', ...groups], (name) => make('option', { value: name }, name || 'Group'));
    find('announced').textContent =
      next.participant || next.group
        ? `Next: ${[next.participant, next.group].filter(Boolean).join(', ')}`
        : '';
  }

  private showStations(stations: StationSummary[]): void {
    find<HTMLAnchorElement>('viewer-link').href =
      stations.find(({ name }) => name === stationName)?.viewerPath ?? '/';
    fill('stations', stations.length > 1 ? stations : [], ({ name, participant, isViewing, hasAlarm }) =>
      make(
        'a',
        {
          href: `?${new URLSearchParams({ station: name }).toString()}`,
          className: 'pill',
          ariaCurrent: name === stationName ? 'true' : null,
        },
        dotted(name, participant ?? (isViewing ? 'viewing' : 'free'), hasAlarm && '⚠ alarm'),
      ),
    );
  }
}

function onSubmit(id: string, handle: (field: (name: string) => string) => void): void {
  const form = find<HTMLFormElement>(id);
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    handle((name) => String(fields.get(name) ?? '').trim());
    form.reset();
  };
}
