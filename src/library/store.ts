// The footage folder. Files are made in `.partial` and renamed into place, the MP4 first, so a .fvid means both are whole.
import { createHash } from 'node:crypto';
import { createReadStream, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { flushFile } from '../files/atomic.js';
import { processName, reserveScratch, sweepScratch } from '../files/scratch.js';

const PARTIAL = '.partial';
const RENEW_HOLD_MS = 3600_000;

/** Hashes arrive in URLs and session files, and must not name a path. */
export const isHash = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);
export const fvidPath = (folder: string, hash: string): string => join(folder, `${hash}.fvid`);
export const mp4Path = (folder: string, hash: string): string => join(folder, `${hash}.mp4`);

/** The hashes that name files with this ending. */
export function hashesIn(folder: string, ending: '.fvid' | '.mp4'): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => name.slice(0, -ending.length))
    .filter(isHash);
}

export async function hashFile(path: string, options: { signal?: AbortSignal } = {}): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { ...options, highWaterMark: 2 ** 20 }))
    hash.update(chunk);
  return hash.digest('hex');
}

/** `make` writes both files and returns their hash. They are published together, or not at all. */
export async function publish(
  folder: string,
  make: (paths: { fvid: string; mp4: string }) => Promise<string>,
): Promise<string> {
  mkdirSync(join(folder, PARTIAL), { recursive: true });
  const scratch = await mkdtemp(join(folder, PARTIAL, `${processName()}@`));
  try {
    const paths = { fvid: join(scratch, 'fvid.part'), mp4: join(scratch, 'mp4.part') };
    const hash = await make(paths);
    for (const path of Object.values(paths)) await flushFile(path);
    await rename(paths.mp4, mp4Path(folder, hash));
    await rename(paths.fvid, fvidPath(folder, hash));
    return hash;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Removes what killed processes left unfinished. */
export function sweepPartials(folder: string): void {
  sweepScratch(join(folder, PARTIAL), '');
}

/** Marks the folder as in use by a stream, which may show footage that no session cites. Gives the release. */
export function holdFootage(folder: string): () => void {
  const { path, remove } = reserveScratch(folder);
  const renew = (): void => {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, '');
    } catch {
      // A home that cannot be written to still plays.
    }
  };
  renew();
  const timer = setInterval(renew, RENEW_HOLD_MS).unref();
  return () => (clearInterval(timer), remove());
}

/** The processes that are playing from this folder or ingesting into it, each as its id, "@" and its machine. */
export function footageUsers(folder: string): string[] {
  const names = [...sweepScratch(folder), ...sweepScratch(join(folder, PARTIAL), '')];
  return [...new Set(names.map((name) => name.split('@', 2).join('@')))];
}
