// Unfinished files carry the name of their process, so that a later one can remove what a killed one left.
import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

const PREFIX = '.fovea-';
/** Another machine's process cannot be asked whether it lives, and a process id may be given again. */
const PATIENCE_MS = 7 * 24 * 3600_000;
const swept = new Set<string>();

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

/** Removes what killed processes left in a folder, and gives the owners of the rest. */
export function sweepScratch(folder: string, prefix = PREFIX): string[] {
  const owners: string[] = [];
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    if (!name.startsWith(prefix)) continue;
    const [path, owner] = [join(folder, name), name.slice(prefix.length)];
    const ageMs = Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (hasEnded(owner) || ageMs > PATIENCE_MS) attempt(() => rmSync(path, { recursive: true }));
    else owners.push(owner);
  }
  return owners;
}

/** A free, hidden name in a folder. What is made there goes on `remove`, on Ctrl+C, or after a kill at a later call. */
export function reserveScratch(folder: string): { path: string; remove(): void } {
  // Node ignores this signal, so that a write past a size limit fails. Once signal-exit has listened for it, even
  // briefly, it would end the process instead.
  if (swept.size === 0) process.on('SIGXFSZ', () => {});
  // Once is enough, and a folder of many files is slow to list.
  if (!swept.has(folder)) sweepScratch(folder);
  swept.add(folder);
  const path = join(folder, `${PREFIX}${processName()}@${randomUUID()}.part`);
  const erase = (): void => rmSync(path, { recursive: true, force: true });
  const forget = onExit(erase);
  return { path, remove: () => (forget(), erase()) };
}

/** An empty, private folder for the length of one job. */
export async function withScratchFolder<Result>(
  use: (folder: string) => Promise<Result>,
  parent = tmpdir(),
): Promise<Result> {
  const { path, remove } = reserveScratch(parent);
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    return await use(path);
  } finally {
    remove();
  }
}

/** A shared folder may not be listed, or may hold another account's litter. Neither stops the work. */
function attempt<Result>(job: () => Result): Result | null {
  try {
    return job();
  } catch {
    return null;
  }
}
