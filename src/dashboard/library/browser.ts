import { rollup } from 'd3-array';
import type { LibraryClip } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { fill, find, make } from '../dom.js';
import { fillRows } from '../rows.js';
import { dotted, matcher } from '../words.js';
import { clipButton, type EditClips, nameOf, stateOf } from './clip.js';

const PAGE = 60;

/** The grid of clips, with its search and its edits to many at once. */
export class Browser {
  private clips: LibraryClip[] = [];
  private found: LibraryClip[] = [];
  private limit = PAGE;
  private openId = '';
  private ticked = new Set<string>();
  private readonly search = find<HTMLInputElement>('search');
  private readonly topic = find<HTMLSelectElement>('topic-filter');
  private readonly state = find<HTMLSelectElement>('state-filter');

  constructor(
    private readonly open: (id: string) => void,
    edit: EditClips,
  ) {
    for (const filter of [this.search, this.topic, this.state]) filter.oninput = () => this.filter(PAGE);
    find('detail').onkeydown = ({ key }) => {
      if (key === 'Escape') find('cards').querySelector<HTMLElement>('[aria-current]')?.focus();
    };
    find('more').onclick = () => this.filter(this.limit + PAGE);
    find('tick-all').onclick = () =>
      this.tick(this.found.filter(({ isDemo }) => !isDemo).map(({ id }) => id));
    find('tick-none').onclick = () => this.tick([]);
    find('exclude-ticked').onclick = () => edit([...this.ticked], { excluded: true });
    find('include-ticked').onclick = () => edit([...this.ticked], { excluded: false });
    find('ticked').onsubmit = (event) => {
      event.preventDefault();
      edit([...this.ticked], { topic: find<HTMLInputElement>('ticked-topic').value });
    };
  }

  setClips(clips: LibraryClip[]): void {
    this.clips = clips;
    const counts = [
      ...rollup(
        clips,
        (some) => some.length,
        ({ topic }) => topic,
      ),
    ].sort(([a], [b]) => a.localeCompare(b));
    const chosen = this.topic.value;
    fill('topic-filter', [['', clips.length] as const, ...counts], ([topic, number]) =>
      make(
        'option',
        { value: topic, selected: topic === chosen },
        topic ? `${topic} (${number})` : 'Any topic',
      ),
    );
    fill(
      'topic-names',
      counts.map(([topic]) => topic),
      (value) => make('option', { value }),
    );
    this.filter(this.limit);
  }

  markOpen(id: string): void {
    this.openId = id;
    for (const card of find('cards').querySelectorAll('button'))
      card.ariaCurrent = card.dataset.id === id ? 'true' : null;
  }

  private filter(limit: number): void {
    const matches = matcher(this.search.value);
    this.limit = limit;
    this.found = this.clips.filter(
      (clip) =>
        ['', clip.topic].includes(this.topic.value) &&
        ['', stateOf(clip)].includes(this.state.value) &&
        matches(clip.title, clip.topic, clip.credit?.author, ...clip.labels),
    );
    const { clips, found } = this;
    find('found').textContent = dotted(
      (found.length < clips.length ? `${found.length} of ` : '') + counted(clips.length, 'clip'),
      clips.some(({ isDemo }) => isDemo) && 'the demo plays until you add your own',
    );
    find('no-clips').textContent =
      found.length > 0
        ? ''
        : clips.length > 0
          ? 'No clip matches.'
          : 'There are no clips yet. Add a video above.';
    find('more').hidden = found.length <= limit;
    fillRows(find('cards'), found.slice(0, limit), (clip) => this.card(clip));
    this.markOpen(this.openId);
    // An edit must never reach a clip that the search hides.
    this.tick(found.map(({ id }) => id).filter((id) => this.ticked.has(id)));
  }

  private card(clip: LibraryClip): HTMLElement {
    const box = make('input', {
      type: 'checkbox',
      value: clip.id,
      ariaLabel: `Tick ${nameOf(clip)}`,
      hidden: clip.isDemo,
    });
    box.onchange = () => this.tick([...this.ticked, clip.id].filter((id) => box.checked || id !== clip.id));
    return make('li', {}, clipButton(clip, clip.topic, this.open), box);
  }

  private tick(ids: string[]): void {
    this.ticked = new Set(ids);
    for (const box of find('cards').querySelectorAll('input')) box.checked = this.ticked.has(box.value);
    find('ticked').hidden = ids.length === 0;
    find('ticked-count').textContent = `${counted(this.ticked.size, 'clip')} ticked`;
  }
}
