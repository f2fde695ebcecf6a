import type { LibraryClip } from '../../server/messages.js';
import { clock } from '../../text/numbers.js';
import { make } from '../dom.js';
import { middleFrame, thumbnail } from '../thumbnail.js';

/** A null topic gives back the one that Fovea chose. */
export type EditClips = (
  ids: string[],
  change: { topic?: string | null; excluded?: boolean; flashingAllowed?: boolean },
) => void;

export function stateOf(clip: LibraryClip): 'Excluded' | 'Flashes' | 'Playable' {
  if (clip.excluded) return 'Excluded';
  return clip.flashes && !clip.flashingAllowed ? 'Flashes' : 'Playable';
}

/** Shots of one video share its title, so later ones add where they start. */
export function nameOf({ title, fromFrame, fps }: LibraryClip): string {
  return fromFrame < fps ? title : `${title} @ ${clock(fromFrame / fps)}`;
}

export function clipButton(clip: LibraryClip, line: string, open: (id: string) => void): HTMLButtonElement {
  const state = stateOf(clip);
  const picture = thumbnail(clip.hash, middleFrame(clip));
  picture.append(
    make('span', { className: 'length' }, clock(Math.round((clip.toFrame - clip.fromFrame) / clip.fps))),
  );
  if (state !== 'Playable') picture.append(make('span', { className: 'badge' }, state));
  const button = make(
    'button',
    { className: `card ${state.toLowerCase()}`, title: nameOf(clip), onclick: () => open(clip.id) },
    picture,
    make('strong', {}, nameOf(clip)),
    make('span', { className: 'quiet' }, line),
  );
  button.dataset.id = clip.id;
  return button;
}
