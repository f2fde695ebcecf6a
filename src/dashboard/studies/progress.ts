import type { SessionRow, StudyRow } from '../../server/messages.js';
import { make } from '../dom.js';
import { dotted } from '../words.js';

/** As the report counts them: a person once, and only if they completed. */
export function countedSessions({ sessions }: StudyRow): SessionRow[] {
  // The list is newest first, so a person's first session is the one that stays.
  const completed = sessions.filter((session) => session.completed);
  return [
    ...new Map(
      completed.map((session) => [session.participant?.toLowerCase() ?? session.id, session]),
    ).values(),
  ];
}

/** Participants who completed, by condition and group. */
export function progressTable(study: StudyRow): HTMLElement {
  const counted = countedSessions(study);
  const groupOf = ({ groups }: SessionRow): string | null => groups[0] ?? null;
  const hasUngrouped = study.groups.length > 0 && counted.some((session) => groupOf(session) === null);
  const groups = [...study.groups, ...(hasUngrouped ? [null] : [])];
  const conditions = study.mode === 'stream' ? study.conditions : [null];
  const within = (sessions: SessionRow[], name: string | null): SessionRow[] =>
    sessions.filter((session) => session.study!.condition === name);
  const number = (tag: 'td' | 'th', value: number | string): HTMLElement =>
    make(tag, { className: 'number' }, String(value));

  const rows = conditions.map((condition) => {
    const name = condition?.name ?? null;
    const own = within(counted, name);
    const how =
      condition &&
      dotted(
        condition.policy,
        condition.follows && `follows ${condition.follows}`,
        condition.smoothness !== null && `smoothness ${condition.smoothness}`,
      );
    return make(
      'tr',
      {},
      make('td', {}, name ?? 'Every video', make('div', { className: 'quiet' }, how ?? '')),
      make(
        'td',
        { className: 'wide' },
        make(
          'div',
          { className: 'bar' },
          make('strong', {}, String(own.length)),
          make('progress', {
            className: 'grow',
            max: counted.length || 1,
            value: own.length,
            ariaHidden: 'true',
          }),
        ),
      ),
      ...groups.map((group) => number('td', own.filter((session) => groupOf(session) === group).length)),
      number('td', within(study.sessions, name).filter(({ completed }) => !completed).length),
    );
  });
  const headings = [
    make('th', {}, 'Condition'),
    make('th', {}, 'Completed'),
    ...groups.map((group) => number('th', group ?? 'No group')),
    number('th', 'Running or given up'),
  ];
  return make(
    'table',
    { className: 'progress' },
    make('thead', {}, make('tr', {}, ...headings)),
    make('tbody', {}, ...rows),
  );
}
