import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { decodePacked } from '../files/message-pack.js';
import { refuseNewer } from '../files/newer.js';
import { type BlockPacker, FRAMES_PER_BLOCK, unpackBlock } from '../fvid/block.js';
import type { Footage, FrameData } from '../fvid/footage.js';
import {
  DIGEST_OFFSET,
  DIGESTED_OFFSET,
  FVID_VERSION,
  type FvidHeader,
  packHeader,
  PREAMBLE_BYTES,
  readPreamble,
  type StoredHeader,
  unpackHeader,
} from '../fvid/header.js';
import { layoutProblem } from '../fvid/layout.js';

/** Of the header or of one block. The header of twelve hours takes about 20 MB. */
const MOST_PART_BYTES = 64e6;
const PIECE_BYTES = 2 ** 20;
const verified = new LRUCache<string, boolean>({ max: 20_000 });
/** About 50 MB, for all open files together. */
const blocks = new LRUCache<string, (index: number) => FrameData>({ max: 256 });

export interface FvidFile extends Footage {
  header: FvidHeader;
  digest: string;
  byteLength: number;
  /** Reads every byte, and says whether all are as they were written. */
  isIntact(): boolean;
}

type HeaderContent = Omit<StoredHeader, 'frameCount' | 'labels' | 'framesPerBlock' | 'blockByteLengths'>;

/** A whole .fvid, and the hash that names it. */
export function packFvid(content: HeaderContent, frames: BlockPacker): { hash: string; bytes: Buffer } {
  const packed = frames.finish();
  const header = packHeader({
    ...content,
    frameCount: frames.frameCount,
    labels: frames.labels,
    framesPerBlock: FRAMES_PER_BLOCK,
    blockByteLengths: packed.map((block) => block.length),
  });
  const bytes = Buffer.concat([header, ...packed]);
  bytes.set(createHash('sha256').update(bytes.subarray(DIGESTED_OFFSET)).digest(), DIGEST_OFFSET);
  return { hash: readPreamble(bytes).hash, bytes };
}

/**
 * Reads the header now and blocks as they are needed, after checking the whole file once. It holds no file open, so
 * there is nothing to close.
 */
export function openFvid(path: string): FvidFile {
  const naming = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw new Error(`Cannot read ${path}: ${(error as Error).message}.`, { cause: error });
    }
  };
  return naming(() => {
    const { version, digest, hash, headerByteLength } = readPreamble(readRange(path, 0, PREAMBLE_BYTES));
    refuseNewer(version, FVID_VERSION);
    if (version < 1 || headerByteLength > MOST_PART_BYTES) throw new Error('its preamble is damaged');
    const header = readHeader(readRange(path, PREAMBLE_BYTES, headerByteLength), hash);
    const { frameCount, framesPerBlock, blockByteLengths, labels } = header;
    const offsets = [PREAMBLE_BYTES + headerByteLength];
    for (const length of blockByteLengths) offsets.push(offsets.at(-1)! + length);

    const isIntact = (): boolean => {
      verified.set(`${hash} ${path}`, digestOf(path) === digest);
      return verified.get(`${hash} ${path}`)!;
    };
    const readBlock = (at: number): ((index: number) => FrameData) => {
      if (!verified.get(`${hash} ${path}`) && !isIntact()) {
        throw new Error('it is damaged (its checksum differs). Delete it, and ingest its video again');
      }
      if (blockByteLengths[at]! > MOST_PART_BYTES) throw new Error('a block is over 64 MB');
      const frames = Math.min(framesPerBlock, frameCount - at * framesPerBlock);
      return unpackBlock(readRange(path, offsets[at]!, blockByteLengths[at]!), frames, labels);
    };
    const frame = (index: number): FrameData => {
      if (!Number.isInteger(index) || index < 0 || index >= frameCount) {
        throw new RangeError(`Footage ${hash} has frames 0 to ${frameCount - 1}, and no frame ${index}.`);
      }
      const at = Math.floor(index / framesPerBlock);
      const key = `${at} ${hash} ${path}`;
      let block = blocks.get(key);
      if (!block) blocks.set(key, (block = naming(() => readBlock(at))));
      return block(index % framesPerBlock);
    };
    return { header, digest, byteLength: offsets.at(-1)!, frame, isIntact };
  });
}

function readHeader(bytes: Uint8Array, hash: string): FvidHeader {
  let header: FvidHeader;
  let problem: string | null;
  try {
    header = unpackHeader(decodePacked(bytes) as StoredHeader, hash);
    problem = layoutProblem(header);
  } catch (cause) {
    throw new Error('its header is damaged', { cause });
  }
  if (problem) throw new Error(problem);
  return header;
}

function digestOf(path: string): string {
  const hash = createHash('sha256');
  const { size } = statSync(path);
  for (let at = DIGESTED_OFFSET; at < size; at += PIECE_BYTES) {
    hash.update(readRange(path, at, Math.min(PIECE_BYTES, size - at)));
  }
  return hash.digest('hex');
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
