import type { Home } from '../files/home.js';
import type { Clip } from '../fvid/footage.js';
import { tell } from './command.js';
import { type IngestFlags, ingestWithProgress } from './ingest.js';

/** What a run without a screen plays: the folder given, else the library, else the demo. */
export async function chooseClips(
  flags: IngestFlags & { clips?: string; demo?: boolean },
  home: Home,
): Promise<{ clips: Clip[]; source: string }> {
  if (flags.clips) {
    const [{ clips, skipped }, { bareClip }] = await Promise.all([
      ingestWithProgress([flags.clips], flags),
      import('../library/summary.js'),
    ]);
    for (const { source, reason } of skipped) tell(`Skipped ${source}: ${reason}`);
    if (clips.length === 0) throw new Error(`There is no clip to play in ${flags.clips}.`);
    return { clips: clips.map(bareClip), source: flags.clips };
  }
  const { Library } = await import('../library/library.js');
  const library = new Library(home);
  const clips = flags.demo ? [] : library.clips();
  library.close();
  if (clips.length > 0) return { clips, source: 'the library' };

  const [{ prepareDemo }, { startProgress }] = await Promise.all([
    import('../station/demo-library.js'),
    import('./progress.js'),
  ]);
  const progress = startProgress('Drawing the demo clips');
  const drawn = prepareDemo({ home, onProgress: ({ share }) => progress.update(share) });
  return { clips: await drawn.finally(progress.stop), source: 'the demo' };
}
