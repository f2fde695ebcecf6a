// Before 1.8, a recording keeps everything in `pupil_data`: one MessagePack map of long arrays.
import { createReadStream } from 'node:fs';
import { decodeArrayStream, encode } from '@msgpack/msgpack';
import type { Warn } from '../gaze/chunks.js';
import { type Fields, isFields } from './messages.js';

const BATCH_SIZE = 256;

/** Streams the array under one key of the map, without decoding the rest. */
export async function* readPupilData(path: string, key: string, warn: Warn): AsyncGenerator<Fields[]> {
  const start = await offsetAfter(path, Buffer.from(encode(key)));
  if (start === null) return;
  const file = createReadStream(path, { start });
  let batch: Fields[] = [];
  try {
    for await (const item of decodeArrayStream(file)) {
      if (isFields(item) && batch.push(item) === BATCH_SIZE) {
        yield batch;
        batch = [];
      }
    }
  } catch {
    warn(`${path} is damaged in ${key}. What comes before is read.`);
  } finally {
    file.destroy();
  }
  yield batch;
}

async function offsetAfter(path: string, needle: Buffer): Promise<number | null> {
  let tail: Buffer = Buffer.alloc(0);
  let offset = 0;
  for await (const piece of createReadStream(path, { highWaterMark: 1 << 20 })) {
    const bytes = Buffer.concat([tail, piece]);
    const index = bytes.indexOf(needle);
    if (index >= 0) return offset + index + needle.length;
    tail = bytes.subarray(-needle.length);
    offset += bytes.length - tail.length;
  }
  return null;
}
