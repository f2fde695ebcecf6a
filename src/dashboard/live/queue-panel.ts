import type { Cut, RankedClip } from '../../engine/messages.js';
import type { SessionState } from '../../server/messages.js';
import { percent } from '../../text/numbers.js';
import { type Act, fill, find, make } from '../dom.js';

export class QueuePanel {
  private canSteer = false;
  /** Pictures are moved from row to row, since a new one would be fetched again and flicker. */
  private thumbnails = new Map<string, HTMLImageElement>();

  constructor(private readonly act: Act) {}

  showQueue(queue: readonly RankedClip[]): void {
    // Rows that moved under a hand or the keyboard would take a click meant for another clip.
    if (queue.length > 0 && find('queue').querySelector('button:hover, button:focus-visible')) return;
    const thumbnails = queue.map(
      ({ clip, entryFrame }) =>
        this.thumbnails.get(clip.id) ??
        make('img', { src: `/api/thumbnail/${clip.hash}/${entryFrame}`, alt: '' }),
    );
    this.thumbnails = new Map(queue.map(({ clip }, index) => [clip.id, thumbnails[index]!]));
    find('queue').replaceChildren(
      ...queue.map((ranked, index) => this.row(ranked, index + 1, thumbnails[index]!)),
    );
  }

  showCut(cut: Cut | null): void {
    find('phase').textContent =
      cut &&
      `${cut.phase === 'opening' ? 'opening' : 'ranked'} · cut ${cut.segment.index} chose ${cut.choice.clip.topic}, with a chance of ${percent(cut.probability)}`;
  }

  showSession(session: SessionState | null): void {
    this.canSteer = session?.canSteer ?? false;
    fill('banned', session?.bannedClips ?? [], ({ id, title }) =>
      make('button', { onclick: () => this.act({ name: 'unban', clipId: id }) }, `Unban ${title}`),
    );
  }

  private row({ clip, score, parts, reason }: RankedClip, rank: number, thumbnail: HTMLElement): HTMLElement {
    const terms = Object.entries(parts).map(([name, value]) => `${name}: ${value.toFixed(2)}`);
    const button = (name: 'pin' | 'ban', text: string): HTMLElement =>
      make(
        'button',
        {
          disabled: !this.canSteer,
          ariaLabel: `${text} ${clip.title}`,
          onclick: () => this.act({ name, clipId: clip.id }),
        },
        text,
      );
    return make(
      'tr',
      {},
      make('td', {}, String(rank)),
      make('td', {}, thumbnail),
      make('td', {}, clip.topic, make('div', { className: 'quiet' }, clip.title)),
      make('td', {}, reason),
      make('td', { className: 'number', title: terms.join('\n') }, score.toFixed(2)),
      make('td', { className: 'steer' }, button('pin', 'Pin'), button('ban', 'Ban')),
    );
  }
}
