import type { Home } from '../files/home.js';
import type { Clip, Footage } from '../fvid/footage.js';
import { Catalogue } from './catalogue.js';
import { openFvid } from './fvid-file.js';
import { isInside, realPath } from './scan.js';
import { fvidPath, isHash, mp4Path } from './store.js';
import { bareClip, type ClipDetails, type ClipEdit, whyHeldBack } from './summary.js';

export type { ClipDetails, ClipEdit } from './summary.js';

/** The ingested footage of one home. */
export class Library {
  private opened: Catalogue | null = null;
  private readonly footages = new Map<string, Footage>();

  constructor(private readonly home: Home) {}

  /** What may be played. `under` keeps only the sources in that folder; without it, all but the demo's. */
  clips({ under, allowFlashing }: { under?: string; allowFlashing?: boolean } = {}): Clip[] {
    return this.details({ under })
      .filter((clip) => !whyHeldBack(clip, allowFlashing))
      .map(bareClip);
  }

  /** Every clip, those that are excluded or flash too, with all that the index knows. */
  details({ under }: { under?: string } = {}): ClipDetails[] {
    const folder = realPath(under ?? this.home.demo);
    const isWanted = ({ path }: { path: string }): boolean =>
      isInside(path, folder) === (under !== undefined);
    return this.catalogue.clips(this.catalogue.sources().filter(isWanted));
  }

  /** Stores a change to some clips. It follows the video when that is moved or ingested again. */
  edit(clipIds: string[], change: ClipEdit): void {
    if (change.topic?.trim() === '') throw new Error('A topic cannot be empty.');
    const byId = new Map(this.details().map((clip) => [clip.id, clip]));
    const clips = clipIds.map((id) => {
      const clip = byId.get(id);
      if (!clip) throw new Error(`The library has no clip "${id}". List them with: fovea clips`);
      return clip;
    });
    this.catalogue.edit(clips, change);
  }

  /** Needs only the .fvid, so it also opens footage whose source or index has gone. */
  footage(hash: string): Footage {
    let footage = this.footages.get(hash);
    if (!footage) this.footages.set(hash, (footage = openFvid(fvidPath(this.home.footage, checked(hash)))));
    return footage;
  }

  mediaPath(hash: string): string {
    return mp4Path(this.home.footage, checked(hash));
  }

  close(): void {
    this.opened?.close();
    this.opened = null;
    this.footages.clear();
  }

  private get catalogue(): Catalogue {
    return (this.opened ??= new Catalogue(this.home));
  }
}

function checked(hash: string): string {
  if (isHash(hash)) return hash;
  throw new Error(`${JSON.stringify(hash)} is not the hash of any footage.`);
}
