import { basename, dirname, parse } from 'node:path';
import type { Clip, Credit, Shot } from '../fvid/footage.js';
import type { FvidHeader, Origin, Recipe } from '../fvid/header.js';
import { MOVING_OBJECT } from '../vision/finder.js';
import { isLongEnough } from './recipe.js';
import { isFvidPath } from './scan.js';

/** What the index keeps of a .fvid, so that listing clips opens none. */
export interface Summary {
  hash: string;
  origin: Origin;
  recipe: Recipe;
  credit: Credit | null;
  /** Only those long enough to be clips. */
  shots: (Omit<Shot, 'entries'> & { shotIndex: number })[];
}

/** A user's changes to a clip. A null topic gives back the one that Fovea chose. */
export interface ClipEdit {
  topic?: string | null;
  excluded?: boolean;
  flashingAllowed?: boolean;
}

export interface ClipDetails extends Clip, Omit<Shot, 'entries'> {
  /** The video that it came from, or its .fvid if that was made elsewhere. */
  source: string;
  fromS: number;
  durationS: number;
  credit: Credit | null;
  excluded: boolean;
  flashingAllowed: boolean;
}

export function summarise({ hash, origin, recipe, credit, shots, fps }: FvidHeader): Summary {
  const listed = shots.map(({ entries, ...shot }, shotIndex) => ({ ...shot, shotIndex }));
  return { hash, origin, recipe, credit, shots: listed.filter((shot) => isLongEnough(shot, fps)) };
}

/** Edits are tied to a moment of the source, so they find their shot again at another rate or size. */
export function clipsOf(
  { hash, origin, recipe: { fps }, credit, shots }: Summary,
  source: { path: string; topic: string | null },
  edits: { atS: number; change: ClipEdit }[] = [],
): ClipDetails[] {
  const isImported = isFvidPath(source.path);
  const lastResort = (isImported ? '' : basename(dirname(source.path))) || 'unsorted';
  return shots.map((shot) => {
    const [fromS, toS] = [shot.fromFrame / fps, shot.toFrame / fps];
    const changes = edits.filter(({ atS }) => atS >= fromS && atS < toS).map(({ change }) => change);
    const edit: ClipEdit = Object.assign({}, ...changes);
    return {
      id: `${(origin.sha256 ?? hash).slice(0, 12)}-${shot.shotIndex}`,
      source: source.path,
      title: parse(isImported ? origin.name : source.path).name,
      topic: edit.topic ?? source.topic ?? shot.labels.find((label) => label !== MOVING_OBJECT) ?? lastResort,
      fromS,
      durationS: (shot.toFrame - shot.fromFrame) / fps,
      hash,
      ...shot,
      credit,
      excluded: edit.excluded ?? false,
      flashingAllowed: edit.flashingAllowed ?? false,
    };
  });
}

/** Why a clip is kept out of the queue, or null. */
export function whyHeldBack(clip: ClipDetails, allowFlashing = false): string | null {
  if (clip.excluded) return `clip ${clip.id} was excluded; undo that with: fovea clips ${clip.id} --include`;
  if (!clip.flashes || clip.flashingAllowed || allowFlashing) return null;
  return `clip ${clip.id} flashes (WCAG 2.3.1); let it in with: fovea clips ${clip.id} --allow-flashing`;
}

/** Without the source's path, which should not reach a session's log or a page. */
export function bareClip({ id, hash, shotIndex, topic, title }: Clip): Clip {
  return { id, hash, shotIndex, topic, title };
}
