import { creditLine } from '../../fvid/credit.js';
import type { Credit } from '../../fvid/footage.js';
import type { Segment } from '../../queue/segment.js';
import type { LibraryClip, SimilarClip } from '../../server/messages.js';
import { clock, percent } from '../../text/numbers.js';
import { api, attempt } from '../api.js';
import { fill, find, make } from '../dom.js';
import { labelledBox, Picture } from '../picture.js';
import { Transport } from '../transport.js';
import { clipButton, type EditClips, nameOf } from './clip.js';
import { RegionEditor } from './region-editor.js';

/** The open clip: its picture with tracks, its facts and edits, and clips like it. */
export class Detail {
  private clip: LibraryClip | null = null;
  private readonly topic = find<HTMLInputElement>('topic');
  private readonly picture = new Picture(find('stage'), ({ hash, frame, objects }) => {
    if (hash !== this.clip?.hash) return;
    this.picture.overlay.replaceChildren(
      ...objects.map((object) => labelledBox({ ...object, label: `${object.label} ${object.trackId}` })),
    );
    this.regions.showFrame(frame);
  });
  private readonly transport = new Transport(find('transport'), {
    arrowS: 1,
    loops: true,
    show: (timeS, rate) => this.showTime(timeS, rate),
  });
  private readonly regions = new RegionEditor(find('stage'), {
    pause: () => this.transport.pause(),
    seek: (frame) => this.transport.seek((frame - this.clip!.fromFrame) / this.clip!.fps),
  });

  constructor(
    private readonly open: (id: string) => void,
    edit: EditClips,
  ) {
    find('topic-form').onsubmit = (event) => {
      event.preventDefault();
      edit([this.clip!.id], { topic: this.topic.value.trim() || null });
    };
    find('exclude').onclick = () => edit([this.clip!.id], { excluded: !this.clip!.excluded });
    find('allow-flashing').onclick = () =>
      edit([this.clip!.id], { flashingAllowed: !this.clip!.flashingAllowed });
  }

  focus(): void {
    find('clip-title').focus();
  }

  show(id: string, clips: Map<string, LibraryClip>): void {
    const before = this.clip;
    const clip = clips.get(id) ?? null;
    const isAnother = clip?.id !== before?.id || clip?.hash !== before?.hash;
    if (isAnother) this.transport.pause();
    this.clip = clip;
    find('clip').hidden = !clip;
    find('no-clip').hidden = Boolean(clip);
    find('clip-title').textContent = clip ? nameOf(clip) : 'No clip is open';
    if (!clip) return;

    if (isAnother) {
      this.transport.load((clip.toFrame - clip.fromFrame) / clip.fps, clip.fps);
      attempt(this.regions.load(clip));
    }
    // Whatever is being typed outlasts a reload of the list.
    if (isAnother || clip.topic !== before?.topic || !this.topic.value) this.topic.value = clip.topic;
    find('topic-form').hidden = clip.isDemo;
    find('exclude').textContent = clip.excluded ? 'Include again' : 'Exclude';
    find('flashing').hidden = !clip.flashes;
    find('flashing-text').textContent =
      `This clip flashes enough to risk a seizure (WCAG 2.3.1)${clip.flashingAllowed ? ', and you have let it in' : ''}.`;
    find('allow-flashing').textContent = clip.flashingAllowed ? 'Hold it back' : 'Let it in';
    find('facts').replaceChildren(
      ...factsOf(clip).flatMap(([name, value]) => [make('dt', {}, name), make('dd', {}, value)]),
    );
    attempt(this.showSimilar(id, clips));
  }

  private showTime(timeS: number, rate: number): boolean {
    if (!this.clip) return true;
    const { id, hash, fps, fromFrame, toFrame } = this.clip;
    const lengthS = (toFrame - fromFrame) / fps;
    // A decoder holds back its last frames until more follow.
    const segments = [0, 1].map((index): Segment => ({
      index,
      clipId: id,
      hash,
      fps,
      fromFrame,
      toFrame,
      streamStartS: index * lengthS,
    }));
    this.picture.show({ timeline: `${hash} ${id}`, segments, streamS: timeS, rate, pageS: timeS });
    return true;
  }

  private async showSimilar(id: string, clips: Map<string, LibraryClip>): Promise<void> {
    const similar = await api<SimilarClip[]>(`library/similar/${id}`);
    if (this.clip?.id !== id) return;
    const known = similar.flatMap(({ id: other, why }) =>
      clips.has(other) ? [{ clip: clips.get(other)!, why }] : [],
    );
    fill('similar', known, ({ clip, why }) => make('li', {}, clipButton(clip, why, this.open)));
  }
}

function factsOf(clip: LibraryClip): [name: string, value: Node | string][] {
  const { fromFrame, toFrame, fps, credit } = clip;
  return [
    ['Stream', clip.offered ? 'The stations can play it' : 'The stations will not play it'],
    ['Objects', clip.labels.join(', ') || 'None found'],
    ['Picture', `${percent(clip.luminance)} luminance, ${percent(clip.action)} action`],
    [
      'Source',
      `${clip.isDemo ? 'Drawn by Fovea' : clip.source}, ${clock(fromFrame / fps, 1)} to ${clock(toFrame / fps, 1)}`,
    ],
    ['Credit', credit ? creditLink(credit) : 'None given'],
  ];
}

function creditLink(credit: Credit): Node | string {
  const href = credit.sourceUrl ?? '';
  return /^https?:\/\//i.test(href)
    ? make('a', { href, target: '_blank', rel: 'noreferrer' }, creditLine(credit))
    : creditLine(credit);
}
