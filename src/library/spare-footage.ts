// Ingest never removes footage, since a session may cite it. This removes what nothing needs any longer.
import { existsSync, rmSync, statSync } from 'node:fs';
import type { Home } from '../files/home.js';
import { Catalogue } from './catalogue.js';
import { openFvid } from './fvid-file.js';
import { footageUsers, fvidPath, hashesIn, mp4Path } from './store.js';

/** An MP4 is published, or copied in, before its .fvid. After this long, none is coming. */
const LONE_MEDIA_MS = 24 * 3600_000;

export interface SpareFootage {
  hash: string;
  /** Of the video that it was made from. */
  name: string;
  /** `superseded`: the video was ingested again. `gone`: the video has left the library, so this may be the last copy. */
  why: 'lead-in' | 'superseded' | 'gone' | 'unfinished';
  bytes: number;
}

/** Footage that the library does not offer. Throws while a stream or an ingest might still be using it. */
export function spareFootage(home: Home): SpareFootage[] {
  if (!existsSync(home.footage)) return [];
  const users = footageUsers(home.footage);
  if (users.length > 0) {
    throw new Error(
      `Fovea is playing or ingesting in ${home.root} (process ${users.join(', ')}). Stop it first.`,
    );
  }
  const catalogue = new Catalogue(home);
  try {
    const listed = new Set(catalogue.sources().flatMap(({ content, hash }) => (hash ? [content] : [])));
    const unlisted = catalogue.unlisted().map(({ hash, origin: { name, sha256 } }): SpareFootage => {
      // This also refuses a newer Fovea's file.
      const { byteLength, header } = openFvid(fvidPath(home.footage, hash));
      const why = sha256 === null ? 'lead-in' : listed.has(sha256) ? 'superseded' : 'gone';
      return { hash, name, why, bytes: byteLength + header.media.byteLength };
    });
    return [...unlisted, ...loneMedia(home.footage)];
  } finally {
    catalogue.close();
  }
}

/** The index follows the folder when it is next opened. */
export function removeFootage({ footage }: Home, hash: string): void {
  for (const path of [fvidPath(footage, hash), mp4Path(footage, hash)]) rmSync(path, { force: true });
}

function loneMedia(folder: string): SpareFootage[] {
  return hashesIn(folder, '.mp4').flatMap((hash) => {
    if (existsSync(fvidPath(folder, hash))) return [];
    const { size, ctimeMs } = statSync(mp4Path(folder, hash));
    return Date.now() - ctimeMs > LONE_MEDIA_MS
      ? [{ hash, name: `${hash}.mp4`, why: 'unfinished' as const, bytes: size }]
      : [];
  });
}
