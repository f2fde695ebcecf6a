import { groups } from 'd3-array';
import type { LibraryClip } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { api } from '../api.js';
import { find, make } from '../dom.js';
import { middleFrame, thumbnail } from '../thumbnail.js';
import { dotted, matcher } from '../words.js';

const MOST_LISTED = 200;

/** Chooses a study's clips, or for a comparison its whole videos. */
export class ClipPicker {
  private clips: LibraryClip[] = [];
  private isOfVideos = false;
  private readonly chosen = { clips: new Set<string>(), videos: new Set<string>() };
  private readonly search = find<HTMLInputElement>('clip-search');

  constructor() {
    this.search.oninput = () => this.render();
    this.search.onkeydown = (event) => void (event.key === 'Enter' && event.preventDefault());
    find('choose-all').onclick = () => this.change(() => this.found().forEach(({ id }) => this.ids.add(id)));
    find('choose-none').onclick = () => this.change(() => this.ids.clear());
  }

  /** A stream starts with every clip, and a comparison with none. */
  async load(): Promise<void> {
    this.clips = await api<LibraryClip[]>('library');
    this.chosen.clips = new Set(this.clips.filter(({ offered }) => offered).map(({ id }) => id));
    this.chosen.videos.clear();
    this.render();
  }

  setMode(isOfVideos: boolean): void {
    this.change(() => (this.isOfVideos = isOfVideos));
  }

  clipIds(): string[] {
    return this.choices()
      .map(({ id }) => id)
      .filter((id) => this.ids.has(id));
  }

  private get ids(): Set<string> {
    return this.isOfVideos ? this.chosen.videos : this.chosen.clips;
  }

  /** A video plays whole, so one with a shot that is held back cannot be chosen. */
  private choices(): LibraryClip[] {
    if (!this.isOfVideos) return this.clips.filter(({ offered }) => offered);
    return groups(this.clips, ({ hash }) => hash).flatMap(([, shots]) =>
      shots.every(({ offered }) => offered) ? [shots[0]!] : [],
    );
  }

  private found(): LibraryClip[] {
    const matches = matcher(this.search.value);
    return this.choices().filter(({ title, topic }) => matches(title, topic));
  }

  private change(change: () => unknown): void {
    change();
    this.render();
  }

  private render(): void {
    const found = this.found();
    find('clips-label').textContent = this.isOfVideos ? 'Videos' : 'Clips';
    find('choices').replaceChildren(...found.slice(0, MOST_LISTED).map((clip) => this.choice(clip)));
    find('choices-note').textContent = dotted(
      this.clips.length === 0 && 'There are no clips yet. Add videos on the Library page.',
      found.length > MOST_LISTED && `${found.length - MOST_LISTED} more are found by searching`,
      this.clips.some(({ offered }) => !offered) &&
        `Left out: ${this.isOfVideos ? 'videos with a clip' : 'each clip'} that is excluded, flashes or lies outside the folder that is being played`,
    );
    this.showCount();
  }

  private choice(clip: LibraryClip): HTMLElement {
    const box = make('input', { type: 'checkbox', checked: this.ids.has(clip.id) });
    box.onchange = () => {
      this.ids[box.checked ? 'add' : 'delete'](clip.id);
      this.showCount();
    };
    const name = make(
      'span',
      {},
      make('span', {}, clip.title),
      make('span', { className: 'quiet' }, ` ${clip.topic}`),
    );
    return make(
      'li',
      {},
      make('label', { title: clip.title }, box, thumbnail(clip.hash, middleFrame(clip)), name),
    );
  }

  private showCount(): void {
    find('chosen-count').textContent =
      `${this.ids.size} of ${counted(this.choices().length, this.isOfVideos ? 'video' : 'clip')} chosen`;
  }
}
