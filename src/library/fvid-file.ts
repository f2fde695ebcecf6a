import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { type PackedFrame, packBlock, unpackBlock } from '../fvid/block.js';
import type { Footage, FrameData } from '../fvid/footage.js';
import {
  DIGEST_OFFSET,
  DIGESTED_OFFSET,
  type FvidHeader,
  packHeader,
  PREAMBLE_BYTES,
  readPreamble,
  type StoredHeader,
  unpackHeader,
} from '../fvid/header.js';

const FRAMES_PER_BLOCK = 128;
/** About 50 MB, for all open files together. */
const blocks = new LRUCache<string, (index: number) => FrameData>({ max: 256 });

export interface FvidFile extends Footage {
  header: FvidHeader;
  digest: string;
  byteLength: number;
}

export type HeaderContent = Omit<
  StoredHeader,
  'frameCount' | 'labels' | 'framesPerBlock' | 'blockByteLengths'
>;

/** A whole .fvid, and the hash that names it. */
export function packFvid(content: HeaderContent, frames: PackedFrame[]): { hash: string; bytes: Buffer } {
  const labels = [...new Set(frames.flatMap(({ objects }) => objects.map(({ label }) => label)))];
  const packed = Array.from({ length: Math.ceil(frames.length / FRAMES_PER_BLOCK) }, (_, index) =>
    packBlock(frames.slice(index * FRAMES_PER_BLOCK, (index + 1) * FRAMES_PER_BLOCK), labels),
  );
  const header = packHeader({
    ...content,
    frameCount: frames.length,
    labels,
    framesPerBlock: FRAMES_PER_BLOCK,
    blockByteLengths: packed.map((block) => block.length),
  });
  const bytes = Buffer.concat([header, ...packed]);
  bytes.set(createHash('sha256').update(bytes.subarray(DIGESTED_OFFSET)).digest(), DIGEST_OFFSET);
  return { hash: readPreamble(bytes).hash, bytes };
}

/** Reads the header now and blocks as they are needed. It holds no file open, so there is nothing to close. */
export function openFvid(path: string): FvidFile {
  const naming = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw new Error(`Cannot read ${path}: ${(error as Error).message}.`, { cause: error });
    }
  };
  return naming(() => {
    const { digest, hash, headerByteLength } = readPreamble(readRange(path, 0, PREAMBLE_BYTES));
    const header = unpackHeader(readRange(path, PREAMBLE_BYTES, headerByteLength), hash);
    const { frameCount, framesPerBlock, blockByteLengths, labels } = header;
    const offsets = [PREAMBLE_BYTES + headerByteLength];
    for (const length of blockByteLengths) offsets.push(offsets.at(-1)! + length);

    const frame = (index: number): FrameData => {
      if (!Number.isInteger(index) || index < 0 || index >= frameCount) {
        throw new RangeError(`Footage ${hash} has frames 0 to ${frameCount - 1}, and no frame ${index}.`);
      }
      const at = Math.floor(index / framesPerBlock);
      const key = `${at} ${hash} ${path}`;
      let block = blocks.get(key);
      if (!block) {
        const frames = Math.min(framesPerBlock, frameCount - at * framesPerBlock);
        block = naming(() =>
          unpackBlock(readRange(path, offsets[at]!, blockByteLengths[at]!), frames, labels),
        );
        blocks.set(key, block);
      }
      return block(index % framesPerBlock);
    };
    return { header, digest, byteLength: offsets.at(-1)!, frame };
  });
}

function readRange(path: string, offset: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    if (offset + length > fstatSync(file).size) throw new Error('it is cut short');
    const bytes = Buffer.allocUnsafe(length);
    readSync(file, bytes, 0, length, offset);
    return bytes;
  } finally {
    closeSync(file);
  }
}
