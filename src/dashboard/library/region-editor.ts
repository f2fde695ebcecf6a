import type { Box } from '../../fvid/footage.js';
import { type Region, regionBox, regionsAt, withKey } from '../../fvid/regions.js';
import type { LibraryClip } from '../../server/messages.js';
import { clock } from '../../text/numbers.js';
import { api, attempt } from '../api.js';
import { fill, find, make } from '../dom.js';
import { labelledBox } from '../picture.js';
import { BoxHandle } from './box-handle.js';

const NEW_BOX: Box = { x: 0.5, y: 0.5, width: 0.2, height: 0.3 };
const HELP = {
  idle: 'Reports give dwell and time to first look for each box.',
  editing:
    'Drag on the picture, or use the arrow keys (Shift resizes). Set it again at another time, and it moves evenly between the two.',
};

/** Boxes that a user draws on the open clip. Each change is saved at once. */
export class RegionEditor {
  private clip: LibraryClip | null = null;
  /** Those of the whole video, its other clips too. */
  private regions: Region[] = [];
  private chosen = -1;
  private frame = 0;
  private readonly unsaved = new Map<string, Region[]>();
  private saving: Promise<unknown> = Promise.resolve();
  private readonly others = make('div', { className: 'overlay' });
  private readonly handle: BoxHandle;

  constructor(
    stage: HTMLElement,
    private readonly playhead: { pause(): void; seek(frame: number): void },
  ) {
    stage.append(this.others);
    this.handle = new BoxHandle(stage, (box) => {
      playhead.pause();
      this.replaceChosen(withKey(this.regions[this.chosen]!, { ...box, frame: this.frame }));
    });
    const name = find<HTMLInputElement>('box-name');
    find('box-form').onsubmit = (event) => {
      event.preventDefault();
      if (name.value.trim()) this.add(name.value.trim());
      name.value = '';
    };
  }

  async load(clip: LibraryClip): Promise<void> {
    // Nothing can be drawn until the saved boxes are here, or it would replace them.
    this.clip = null;
    this.regions = [];
    this.frame = clip.fromFrame;
    this.choose(-1);
    const loading = this.saving.catch(() => {}).then(() => api<Region[]>(`regions/${clip.hash}`));
    this.saving = loading;
    const regions = await loading;
    if (loading !== this.saving) return;
    [this.clip, this.regions] = [clip, regions];
    this.choose(-1);
  }

  showFrame(frame: number): void {
    this.frame = frame;
    const region = this.regions[this.chosen];
    const rest = regionsAt(
      this.regions.filter((other) => other !== region),
      frame,
    );
    this.others.replaceChildren(...rest.map((box) => labelledBox(box, 'by-hand')));
    if (region)
      this.handle.show(regionBox(region, frame), region.label, regionsAt([region], frame).length > 0);
    else this.handle.show(null);
  }

  private add(label: string): void {
    const { fromFrame, toFrame } = this.clip!;
    this.playhead.pause();
    this.chosen = this.regions.length;
    this.replaceChosen({ label, fromFrame, toFrame, keys: [{ ...NEW_BOX, frame: this.frame }] });
    this.handle.focus();
  }

  private choose(index: number): void {
    this.chosen = index;
    find<HTMLInputElement>('box-name').disabled = !this.clip;
    find('box-help').textContent = index < 0 ? HELP.idle : HELP.editing;
    const { fromFrame = 0, toFrame = 0 } = this.clip ?? {};
    const rows = this.regions
      .map((region, at) => ({
        ...region,
        at,
        isChosen: at === index,
        fromClip: fromFrame,
        keys: region.keys.map(({ frame }) => frame),
      }))
      .filter((region) => region.fromFrame < toFrame && region.toFrame > fromFrame);
    const focused = find('regions').querySelector<HTMLButtonElement>(':focus')?.name;
    fill('regions', rows, ({ at }) => this.row(at));
    if (focused)
      (find('regions').querySelector<HTMLElement>(`[name="${focused}"]`) ?? find('box-name')).focus();
    this.showFrame(this.frame);
  }

  private row(at: number): HTMLElement {
    const { label, fromFrame, toFrame, keys } = this.regions[at]!;
    const isChosen = at === this.chosen;
    const time = (frame: number): string => clock((frame - this.clip!.fromFrame) / this.clip!.fps, 1);
    const button = (name: string, text: string, onclick: () => void): HTMLElement =>
      make('button', { name: `${name}-${at}`, onclick }, text);
    const change = (edit: (region: Region) => Partial<Region>) => () =>
      this.replaceChosen({ ...this.regions[at]!, ...edit(this.regions[at]!) });
    const head = make(
      'div',
      { className: 'bar' },
      make('strong', {}, label),
      make('span', { className: 'quiet grow' }, `${time(fromFrame)} to ${time(toFrame)}`),
      button('edit', isChosen ? 'Done' : 'Edit', () => {
        this.choose(isChosen ? -1 : at);
        if (!isChosen) this.handle.focus();
      }),
    );
    if (!isChosen) return make('li', {}, head);
    return make(
      'li',
      { className: 'tray' },
      head,
      make(
        'div',
        { className: 'bar' },
        'Set at',
        ...keys.map(({ frame }) => button(`key${frame}`, time(frame), () => this.playhead.seek(frame))),
      ),
      make(
        'div',
        { className: 'bar' },
        button(
          'from',
          'Starts here',
          change(() => ({ fromFrame: this.frame, toFrame: Math.max(toFrame, this.frame + 1) })),
        ),
        button(
          'to',
          'Ends here',
          change(() => ({ fromFrame: Math.min(fromFrame, this.frame), toFrame: this.frame + 1 })),
        ),
        ...(keys.length > 1
          ? [
              button(
                'unset',
                'Unset here',
                change((region) => ({ keys: region.keys.filter(({ frame }) => frame !== this.frame) })),
              ),
            ]
          : []),
        button('delete', 'Delete box', () => this.replaceChosen(null)),
      ),
    );
  }

  private replaceChosen(region: Region | null): void {
    this.regions = region
      ? this.regions.toSpliced(this.chosen, 1, region)
      : this.regions.toSpliced(this.chosen, 1);
    this.choose(region ? this.chosen : -1);
    this.save(this.clip!.hash);
  }

  /** One request at a time, with the latest state, since a drag changes it many times a second. */
  private save(hash: string): void {
    const isQueued = this.unsaved.has(hash);
    this.unsaved.set(hash, this.regions);
    if (isQueued) return;
    this.saving = this.saving
      .catch(() => {})
      .then(() => {
        const regions = this.unsaved.get(hash);
        this.unsaved.delete(hash);
        return api(`regions/${hash}`, regions);
      });
    attempt(this.saving);
  }
}
