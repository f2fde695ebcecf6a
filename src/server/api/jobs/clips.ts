import type { Home } from '../../../files/home.js';
import type { ClipEdit } from '../../../library/library.js';
import type { LibraryClip } from '../../messages.js';
import { listedClips, withLibrary } from './library.js';

export function listClips(home: Home, withDemo: boolean, offeredIds: string[]): LibraryClip[] {
  const offered = new Set(offeredIds);
  return withLibrary(home, (library) => listedClips(library, home, withDemo)).map(
    ({ fromS, durationS, cameraMotion, ...clip }) => ({
      ...clip,
      fps: Number(((clip.toFrame - clip.fromFrame) / durationS).toFixed(6)),
      offered: offered.has(clip.id),
    }),
  );
}

export function editClips(home: Home, ids: string[], change: ClipEdit): void {
  withLibrary(home, (library) => library.edit(ids, change));
}
