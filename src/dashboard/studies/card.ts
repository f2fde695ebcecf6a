import type { StationRow, StudyRow } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { attempt } from '../api.js';
import { make } from '../dom.js';
import { outputControls } from '../outputs.js';
import { fillRows } from '../rows.js';
import { sessionCells, sessionHeadings } from '../session-table.js';
import { dotted } from '../words.js';
import { countedSessions, progressTable } from './progress.js';

/** One study in the list: its design, its progress and what can be done with it. */
export class StudyCard {
  readonly element: HTMLElement;
  private readonly state = make('span', { className: 'pill' });
  private readonly runButton = make('button');
  private readonly outputs = make('fieldset', { ariaLabel: 'Report and exports' });
  private readonly progress = make('div', { className: 'scrolls' });
  private readonly sessionsTitle = make('summary');
  private readonly sessions = make('tbody');

  constructor(
    study: StudyRow,
    private readonly run: (studyId: string | null, stations?: string[]) => Promise<void>,
    private readonly reload: () => Promise<void>,
  ) {
    this.outputs.append(outputControls(() => [study.id]));
    const sessionTable = make(
      'table',
      {},
      make('thead', {}, make('tr', {}, ...sessionHeadings())),
      this.sessions,
    );
    this.element = make(
      'section',
      { id: study.id, className: 'study' },
      make(
        'div',
        { className: 'bar' },
        make('h2', {}, study.name),
        this.state,
        make('span', { className: 'grow' }),
        this.runButton,
        this.outputs,
      ),
      make('p', { className: 'quiet' }, summaryOf(study)),
      this.progress,
      make('details', {}, this.sessionsTitle, make('div', { className: 'scrolls' }, sessionTable)),
      make('details', {}, make('summary', {}, 'Design'), design(study)),
    );
  }

  update(study: StudyRow, stations: StationRow[]): void {
    const running = stations.filter(({ studyId }) => studyId === study.id).map(({ name }) => name);
    const isRunning = running.length > 0;
    this.state.textContent = dotted(
      isRunning ? `Running on ${running.join(', ')}` : 'Not running',
      `${countedSessions(study).length} completed`,
    );
    this.state.classList.toggle('passed', isRunning);
    this.runButton.textContent = isRunning ? 'Stop' : stations.length > 1 ? 'Run on all stations' : 'Run';
    this.runButton.onclick = () => attempt(isRunning ? this.run(null, running) : this.run(study.id));
    this.outputs.disabled = this.sessionsTitle.parentElement!.hidden = study.sessions.length === 0;
    this.progress.replaceChildren(progressTable(study));
    this.sessionsTitle.textContent = counted(study.sessions.length, 'session');
    fillRows(this.sessions, study.sessions, (session) =>
      make('tr', {}, ...sessionCells(session, this.reload)),
    );
  }

  focus(): void {
    this.runButton.focus();
  }
}

function summaryOf({ mode, clipCount, minutes, questions }: StudyRow): string {
  const what =
    mode === 'stream'
      ? `A stream of ${counted(minutes, 'minute')} from ${counted(clipCount, 'clip')}`
      : `A comparison of ${counted(clipCount, 'video')}`;
  return dotted(what, counted(questions.length, 'question'));
}

function design({ id, clips, clipCount, questions, model, seed }: StudyRow): HTMLElement {
  const rest = clipCount > clips.length ? `, and ${clipCount - clips.length} more` : '';
  const facts = [
    ['Id', id],
    ['Clips', clips.map(({ topic, title }) => `${title} (${topic})`).join(', ') + rest],
    ...questions.map(({ text, low, high, points }, at) => [
      `Question ${at + 1}`,
      `${text} (1 = ${low}, ${points} = ${high})`,
    ]),
    ['Model', model ?? 'The shipped forecaster'],
    ['Seed', String(seed)],
  ];
  return make(
    'dl',
    { className: 'facts' },
    ...facts.flatMap(([name, value]) => [make('dt', {}, name!), make('dd', {}, value!)]),
  );
}
