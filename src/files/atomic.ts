import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Streams pieces to a file that appears whole or not at all. If `pieces` throws, an older file stays. */
export async function writeStreamAtomically(path: string, pieces: Pieces): Promise<void> {
  const existing = await stat(path).catch(() => null);
  if (existing?.isDirectory()) throw new Error(`${path} is a folder. Name a file to write.`);
  // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
  if (existing && !existing.isFile()) return pipeline(pieces, createWriteStream(path));

  const target = existing ? await realpath(path) : path;
  const draft = `${target}.${randomUUID()}.part`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await pipeline(pieces, createWriteStream(draft, { flush: true, mode: existing?.mode }));
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Throws if writing to `output` would replace one of the files that it is made from. */
export async function refuseToOverwrite(output: string, inputs: readonly string[]): Promise<void> {
  const target = await realpath(output).catch(() => null);
  for (const input of target ? inputs : []) {
    if ((await realpath(input)) === target)
      throw new Error(`${output} is the input. Name another file to write.`);
  }
}
