// A file is written as a draft beside its place, and renamed. It appears whole or not at all, and an older one stays.
// write-file-atomic takes no streams, and publishes a cut file when the disk fills in the middle of a write.
import {
  createWriteStream,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { explainWrite } from './disk-fault.js';
import { reserveScratch } from './scratch.js';

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

class Draft {
  readonly path: string;
  /** Of the file that it replaces. */
  readonly mode?: number;
  /** A pipe or a device, such as /dev/stdout, must be written to and not replaced. */
  readonly isDirect: boolean;
  readonly discard: () => void;
  private readonly target: string;

  constructor(path: string) {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error(`${path} is a folder. Name a file to write.`);
    this.mode = existing?.mode;
    this.isDirect = existing?.isFile() === false;
    this.target = existing?.isFile() ? realpathSync(path) : path;
    mkdirSync(dirname(this.target), { recursive: true });
    const scratch = this.isDirect ? { path, remove() {} } : reserveScratch(dirname(this.target));
    [this.path, this.discard] = [scratch.path, scratch.remove];
  }

  publish(): void {
    if (!this.isDirect) renameSync(this.path, this.target);
  }

  explain(error: unknown): unknown {
    return explainWrite(error, this.target, (error as NodeJS.ErrnoException).path === this.path);
  }
}

async function drafting(path: string, write: (draft: Draft) => Promise<void>): Promise<void> {
  const draft = new Draft(path);
  try {
    await write(draft);
    draft.publish();
  } catch (error) {
    throw draft.explain(error);
  } finally {
    draft.discard();
  }
}

export function writeStreamAtomically(path: string, pieces: Pieces): Promise<void> {
  return writeTogether([{ path, content: () => pieces }]);
}

/** Files that belong together. None is replaced until all are written, one after another. */
export async function writeTogether(files: readonly { path: string; content(): Pieces }[]): Promise<void> {
  const [file, ...rest] = files;
  if (!file) return;
  await drafting(file.path, async ({ path, mode, isDirect }) => {
    const pieces = file.content();
    // Opened now, or a draft could come into being after an early failure has been cleared up.
    const options = isDirect ? {} : { fd: openSync(path, 'w', mode), flush: true };
    await pipeline(pieces, createWriteStream(path, options));
    await writeTogether(rest);
  });
}

/** For a writer that takes a path, such as a video encoder. */
export function writeAtomically(path: string, make: (draftPath: string) => Promise<void>): Promise<void> {
  return drafting(path, async (draft) => {
    await make(draft.path);
    if (!draft.isDirect) await flushFile(draft.path);
  });
}

/** Only its owner may read it. */
export function writePrivateFile(path: string, content: string | Uint8Array): void {
  const draft = new Draft(path);
  try {
    writeFileSync(draft.path, content, { flush: !draft.isDirect, mode: 0o600 });
    draft.publish();
  } catch (error) {
    throw draft.explain(error);
  } finally {
    draft.discard();
  }
}

export async function flushFile(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}
