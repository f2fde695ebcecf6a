import { existsSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Home } from '../../../files/home.js';
import { Catalogue } from '../../../library/catalogue.js';
import { counted } from '../../../text/counted.js';
import type { Upload } from '../../messages.js';

interface IngestedFile {
  path: string;
  /** As it was typed. */
  topic: string;
  /** Why the ingest skipped it, or a part of it. */
  problem?: string;
}

type Outcome = Pick<Upload, 'state' | 'outcome'>;

/** Says what became of each upload. One that added nothing is removed, since it is only a copy. */
export function settleUploads(home: Home, files: IngestedFile[]): Outcome[] {
  const catalogue = new Catalogue(home);
  try {
    // From the last, so that of two copies the first stays.
    return files
      .toReversed()
      .map((file) => settle(catalogue, file))
      .reverse();
  } finally {
    catalogue.close();
  }
}

function settle(catalogue: Catalogue, { path, topic, problem }: IngestedFile): Outcome {
  const sources = catalogue.sources();
  const own = sources.filter((source) => source.path === path);
  const twin = sources.find(
    (other) =>
      other.hash && other.content === own[0]?.content && other.path !== path && existsSync(other.path),
  );
  const clips = twin ? [] : catalogue.clips(own);
  if (clips.length === 0) {
    catalogue.removeSources(own);
    rmSync(path, { force: true });
    const reason = twin ? `the library has it already, as ${basename(twin.path)}` : problem;
    return { state: 'failed', outcome: reason ?? 'it was not ingested' };
  }
  // A folder's name cannot hold every topic.
  if (topic && topic !== basename(dirname(path))) catalogue.edit(clips, { topic });
  const flashing = clips.filter(({ flashes }) => flashes).length;
  const parts = [
    counted(clips.length, 'clip'),
    flashing > 0 && `${flashing} held back for flashing`,
    own[0]!.problem,
  ];
  return { state: 'ready', outcome: parts.filter(Boolean).join('; ') };
}
