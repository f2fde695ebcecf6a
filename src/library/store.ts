// The footage folder. Files are made in `.partial` and renamed into place, the MP4 first, so a .fvid means both are whole.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdtemp, open, rename, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

const PARTIAL = '.partial';
/** Another machine's process cannot be asked whether it lives. */
const FOREIGN_PATIENCE_MS = 7 * 24 * 3600_000;

export const fvidPath = (folder: string, hash: string): string => join(folder, `${hash}.fvid`);
export const mp4Path = (folder: string, hash: string): string => join(folder, `${hash}.mp4`);

export async function hashFile(
  path: string,
  options: { start?: number; signal?: AbortSignal } = {},
): Promise<string> {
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
    for (const path of Object.values(paths)) {
      const file = await open(path, 'r+');
      await file.sync().finally(() => file.close());
    }
    await rename(paths.mp4, mp4Path(folder, hash));
    await rename(paths.fvid, fvidPath(folder, hash));
    return hash;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Removes what killed processes left unfinished. */
export function sweepPartials(folder: string): void {
  if (!existsSync(join(folder, PARTIAL))) return;
  for (const name of readdirSync(join(folder, PARTIAL))) {
    const path = join(folder, PARTIAL, name);
    const ageMs = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (hasEnded(name) || ageMs > FOREIGN_PATIENCE_MS) rmSync(path, { recursive: true, force: true });
  }
}

export function processName(): string {
  return `${process.pid}@${hostname()}`;
}

/** Whether a name that starts with a `processName` belongs to a process of this machine that is gone. */
export function hasEnded(name: string): boolean {
  const [pid, host] = name.split('@');
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
