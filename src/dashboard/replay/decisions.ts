import type { Rescored, Rescoring, ShownCut } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { percent } from '../../text/numbers.js';
import { api, attempt } from '../api.js';
import { find, make } from '../dom.js';
import { addModelOptions } from '../model-options.js';
import { dotted } from '../words.js';
import type { Showing, Story } from './story.js';
import { painted } from './strips.js';
import { TimedList } from './timed-list.js';

const SHOWN_TERMS = 4;
const SMALLEST_TERM = 0.005;

/** Each cut with its reasons, and what another policy or model would have chosen there. */
export class Decisions {
  private readonly list: TimedList<Showing>;
  private opinions = new Map<number, Rescored['verdicts'][number]>();
  private running: AbortController | null = null;

  constructor(
    private readonly story: Story,
    seek: (timeS: number) => void,
  ) {
    const rows = ({ cut, unshown }: Showing, when: HTMLElement): HTMLElement[] => [
      this.row(cut, when),
      ...unshown.map((other) => this.row(other, make('td', { className: 'quiet when' }, 'never'))),
    ];
    this.list = new TimedList(find('decision-list'), story.showings, rows, seek);
    find('rescore').addEventListener('focusin', () => attempt(addModelOptions(find('model'))), {
      once: true,
    });
    find('rescore').onsubmit = (event) => {
      event.preventDefault();
      if (this.running) this.running.abort();
      else void this.rescore();
    };
  }

  markAt(timeS: number): void {
    this.list.markAt(timeS);
  }

  private row({ segment, choice, cause, probability }: ShownCut, when: HTMLElement): HTMLElement {
    const terms = Object.entries(choice.parts)
      .filter(([, value]) => Math.abs(value) >= SMALLEST_TERM)
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
      .slice(0, SHOWN_TERMS)
      .map(([name, value]) => `${name} ${value.toFixed(2)}`);
    const { same, replayed } = this.opinions.get(segment.index) ?? {};
    const opinion = same ? ['the same'] : replayed ? this.named(replayed) : ['no decision'];
    return make(
      'tr',
      {},
      when,
      make('td', {}, ...this.named(choice.clip)),
      make('td', {}, choice.reason, make('div', { className: 'quiet' }, dotted(...terms))),
      make('td', {}, cause),
      make('td', { className: 'number' }, percent(probability)),
      ...(same === undefined ? [] : [make('td', { className: same ? '' : 'differs' }, ...opinion)]),
    );
  }

  private named({ topic, title }: { topic: string; title: string }): (Node | string)[] {
    return [
      painted(make('i'), `var(${this.story.colourOf(topic)})`),
      topic,
      make('div', { className: 'quiet' }, title),
    ];
  }

  private async rescore(): Promise<void> {
    const [policy, model, smoothness] = ['policy', 'model', 'smoothness'].map(
      (id) => find<HTMLInputElement>(id).value || undefined,
    );
    const choices: Rescoring = {
      policy,
      model: model === 'shipped' ? null : model,
      smoothness: smoothness ? Number(smoothness) : undefined,
    };
    const { signal } = (this.running = new AbortController());
    this.showOpinions([]);
    find('rescore-button').textContent = 'Cancel';
    find('verdict').textContent = 'Running the session again…';
    try {
      const result = await api<Rescored>(
        `sessions/${this.story.outline.session.id}/rescore`,
        choices,
        signal,
      );
      this.showOpinions(result.verdicts);
      const under = dotted(
        policy && `policy ${policy}`,
        model && `model ${model}`,
        smoothness && `smoothness ${smoothness}`,
      );
      find('verdict').textContent = this.summary(result, under);
    } catch (error) {
      find('verdict').textContent = signal.aborted ? '' : (error as Error).message;
    }
    this.running = null;
    find('rescore-button').textContent = 'Rescore';
  }

  private showOpinions(verdicts: Rescored['verdicts']): void {
    this.opinions = new Map(verdicts.map((verdict) => [verdict.segmentIndex, verdict]));
    find('opinion-heading').hidden = verdicts.length === 0;
    this.list.rebuild();
  }

  private summary({ rescored, sameEngine, verdicts }: Rescored, under: string): string {
    const topics = new Map(
      this.story.outline.cuts.map(({ segment, choice }) => [segment.index, choice.clip.topic]),
    );
    const same = verdicts.filter((verdict) => verdict.same).length;
    const sameTopic = verdicts.filter(
      ({ segmentIndex, replayed }) => replayed?.topic === topics.get(segmentIndex),
    ).length;
    const all = counted(verdicts.length, 'decision');
    const line = rescored
      ? `Under ${under}: the same clip in ${same} of ${all}, and the same topic in ${sameTopic}. Each is judged on what was really shown before it.`
      : `Run again as recorded, ${same} of ${all} came out the same.`;
    return sameEngine ? line : `${line} Another version of the engine recorded this session.`;
  }
}
