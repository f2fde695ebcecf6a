// Text is UTF-8. The decoder drops a byte order mark.
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** Real tables pack to about a third. Small ones may pack as they like. */
const MAX_GZIP = { growth: 200, freeBytes: 1e6 };
const NOT_TEXT = 'it is not UTF-8 text; save it as UTF-8';

/**
 * A whole file. The error says what is wrong with "it", for the caller to name the file. With `mayHaveStrays`, bytes
 * that are not UTF-8 become U+FFFD, for formats that have fields which nobody reads.
 */
export function readText(path: string, mostMb: number, { mayHaveStrays = false } = {}): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not an ordinary file');
  if (stats.size > mostMb * 1e6) throw new Error(`it is over ${mostMb} MB`);
  const bytes = readFileSync(path);
  if (bytes.includes(0)) throw new Error(NOT_TEXT);
  try {
    return new TextDecoder('utf-8', { fatal: !mayHaveStrays }).decode(bytes);
  } catch (cause) {
    throw new Error(NOT_TEXT, { cause });
  }
}

/** A file of any length, gzipped or not, in pieces, with every line ending in LF. */
export async function* streamText(path: string): AsyncGenerator<string> {
  // Rows from small pieces die young, which is much cheaper to collect.
  const file = createReadStream(path, { highWaterMark: 32_768 });
  const gunzip = /\.gz$/i.test(path) ? createGunzip({ chunkSize: 32_768 }) : null;
  const bytes: Readable = gunzip ? pipeline(file, gunzip, () => {}) : file;
  let byteCount = 0;
  const decoder = new TextDecoder();
  let returns = '';
  try {
    for await (const chunk of bytes) {
      byteCount += chunk.length;
      if (gunzip && byteCount > MAX_GZIP.freeBytes + MAX_GZIP.growth * gunzip.bytesWritten) {
        throw new Error(`it unpacks to over ${MAX_GZIP.growth} times its size.`);
      }
      const text = returns + decoder.decode(chunk, { stream: true });
      // A line end may be split between two pieces.
      returns = text.endsWith('\r\r') ? '\r\r' : text.endsWith('\r') ? '\r' : '';
      yield text.slice(0, text.length - returns.length).replace(/\r\r?\n|\r/g, '\n');
    }
    yield decoder.decode();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new Error(`There is no file ${path}.`, { cause });
    if (code === 'EISDIR') throw new Error(`${path} is a folder. Name a file to read.`, { cause });
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}
