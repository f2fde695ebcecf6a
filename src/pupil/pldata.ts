// A .pldata file is MessagePack arrays of [topic, payload bytes], back to back. They are framed here rather
// than decoded, so that a payload can be skipped, or passed on byte for byte, and a cut is noticed.
import { createReadStream } from 'node:fs';
import type { Warn } from '../gaze/chunks.js';

export interface PldataRecord {
  topic: string;
  payload: Buffer;
}

const PAIR = 0x92;
/** The width of the length that follows each MessagePack marker of a string or of bytes. */
const LENGTH_BYTES: Record<number, number> = { 0xd9: 1, 0xda: 2, 0xdb: 4, 0xc4: 1, 0xc5: 2, 0xc6: 4 };
/** A calibration, the largest record, takes a few megabytes. */
const MAX_RECORD_BYTES = 32_000_000;

/** Batches of whole records. What follows a cut or damage is left out, with one warning. */
export async function* readPldata(path: string, warn: Warn): AsyncGenerator<PldataRecord[]> {
  let rest: Buffer = Buffer.alloc(0);
  let count = 0;
  for await (const piece of createReadStream(path, { highWaterMark: 1 << 18 })) {
    const bytes: Buffer = Buffer.concat([rest, piece]);
    const records: PldataRecord[] = [];
    let offset = 0;
    let isDamaged = false;
    while (offset < bytes.length) {
      const topic = bytes[offset] === PAIR ? spanAt(bytes, offset + 1) : 'damaged';
      const payload = typeof topic === 'string' ? topic : spanAt(bytes, topic[1]);
      isDamaged = payload === 'damaged';
      if (typeof topic === 'string' || typeof payload === 'string') break;
      records.push({ topic: bytes.toString('utf8', ...topic), payload: bytes.subarray(...payload) });
      offset = payload[1];
    }
    count += records.length;
    rest = bytes.subarray(offset);
    yield records;
    if (isDamaged) return warn(`${path} is damaged after ${count} whole records. The rest is left out.`);
  }
  if (rest.length > 0) warn(`${path} ends in the middle of a record. Its ${count} whole records are read.`);
}

/** Where the contents of the string or bytes at this offset start and end. */
function spanAt(bytes: Buffer, offset: number): [number, number] | 'incomplete' | 'damaged' {
  const marker = bytes[offset];
  if (marker === undefined) return 'incomplete';
  const width = marker >> 5 === 0b101 ? 0 : LENGTH_BYTES[marker];
  if (width === undefined) return 'damaged';
  const start = offset + 1 + width;
  if (start > bytes.length) return 'incomplete';
  const length = width === 0 ? marker & 0x1f : bytes.readUIntBE(offset + 1, width);
  if (length > MAX_RECORD_BYTES) return 'damaged';
  return start + length > bytes.length ? 'incomplete' : [start, start + length];
}
