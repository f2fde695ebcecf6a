// Brings one file into the library, by the cheapest way that is right.
import { copyFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Credit } from '../fvid/footage.js';
import type { Catalogue, SourceRecord } from './catalogue.js';
import { claim } from './claims.js';
import { type Found, isFvidPath } from './scan.js';
import { hashFile, publish } from './store.js';
import type { Wishes } from './wishes.js';
import type { Worker } from './worker.js';

/** No other file would fare better, so the whole ingest stops. */
export class IngestStopped extends Error {}

export interface Pending extends Found {
  credit: Credit | null;
  /** Once it is known. */
  content?: string;
}

export interface Intake {
  catalogue: Catalogue;
  folder: string;
  wishes: Wishes;
  /** What new footage is made with, once the detector is at hand. */
  wishesWhenReady(): Promise<Wishes>;
  signal: AbortSignal;
  /** For each worker's detector. */
  threads: number;
}

/** Throws the reason if the file cannot be taken now. `busy` means that another process is at work on it. */
export async function takeIn(
  file: Pending,
  intake: Intake,
  worker: Worker,
  onProgress: (share: number) => void,
): Promise<SourceRecord | 'busy' | 'lead-in'> {
  const { catalogue, folder, signal } = intake;
  if (isFvidPath(file.path)) return importFvid(file, intake);
  const { path, stamp, topic } = file;
  const content = (file.content ??= await hashFile(path, { signal }));
  const record = (hash: string | null, problem: string | null = null): SourceRecord => {
    const source = { path, stamp, content, topic, hash, problem };
    catalogue.putSource(source);
    return source;
  };
  const madeAlready = (wishes: Wishes): string | undefined =>
    catalogue.footageOf(content).find((footage) => wishes.accepts(footage, file.credit))?.hash;

  let hash = madeAlready(intake.wishes);
  if (hash) return record(hash);
  const { recipe, finder } = await intake.wishesWhenReady();
  const release = claim(catalogue, `${content} ${JSON.stringify(recipe)}`);
  if (!release) return 'busy';
  try {
    hash = madeAlready(await intake.wishesWhenReady());
    if (hash) return record(hash);
    signal.throwIfAborted();
    const credit =
      file.credit ?? catalogue.footageOf(content).find((footage) => footage.credit)?.credit ?? null;
    const origin = { name: basename(path), sha256: content, topic };
    const outcome = await worker.run(
      {
        conversion: { path, origin, recipe, credit },
        folder,
        finder: { ...finder, threads: intake.threads },
      },
      onProgress,
    );
    if (outcome.type === 'published') {
      // Together, so that no other process finds the footage without its source.
      return catalogue.write(() => record(catalogue.addFootage(outcome.hash).hash, outcome.problem));
    }
    const { blame, reason } = outcome as Extract<typeof outcome, { type: 'failed' }>;
    if (blame === 'video') return record(null, reason);
    if (blame === 'unknown') throw new Error(reason);
    throw blame === 'disk' ? diskFault(folder, reason) : new IngestStopped(reason);
  } finally {
    release();
  }
}

/** Adds footage that was made elsewhere. */
async function importFvid(file: Pending, { catalogue, folder }: Intake): Promise<SourceRecord | 'lead-in'> {
  const { validateFvid } = await import('./validate.js');
  const { file: fvid, mediaPath } = await validateFvid(file.path);
  const { hash, origin } = fvid.header;
  if (!origin.sha256) return 'lead-in';
  if (!catalogue.footageOf(origin.sha256).some((footage) => footage.hash === hash)) {
    if (!mediaPath) throw new Error('its MP4 must lie beside it, under the same name');
    await publish(folder, async (paths) => {
      await copyFile(mediaPath, paths.mp4);
      await copyFile(file.path, paths.fvid);
      return hash;
    }).catch((error: Error) => Promise.reject(diskFault(folder, error.message)));
  }
  const { path, stamp } = file;
  const source = { path, stamp, content: origin.sha256, topic: origin.topic, hash, problem: null };
  catalogue.write(() => {
    catalogue.addFootage(hash);
    catalogue.putSource(source);
  });
  return source;
}

export function diskFault(folder: string, reason: string): IngestStopped {
  return new IngestStopped(
    `Cannot write to ${folder} (${reason}). Make room there and run again: what is finished is kept.`,
  );
}
