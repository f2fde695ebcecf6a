import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { writeStreamAtomically } from '../files/atomic.js';

export interface Part {
  name: string;
  /** Called when the part's turn comes, so that one part is open at a time. */
  content(): Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
}

export async function writeZip(path: string, parts: readonly Part[]): Promise<void> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on('error', fail);
  for (const { name, content } of parts) {
    zip.addReadStreamLazy(name, { compressionLevel: 3 }, (give) =>
      give(null, Readable.from(pieces(content), { objectMode: false }).on('error', fail)),
    );
  }
  async function* zipped(): AsyncGenerator<Uint8Array> {
    zip.end();
    yield* output;
  }
  // A fault can come before the file is open. Reading the stream then throws it.
  output.on('error', () => {});
  await writeStreamAtomically(path, zipped());
}

async function* pieces(content: Part['content']): AsyncGenerator<string | Uint8Array> {
  yield* content();
}
