// A block holds a run of frames as packed little-endian columns. See docs/fvid.md.
import { type FrameData, GRID_COLUMNS, GRID_ROWS, HISTOGRAM_BINS, type TrackedObject } from './footage.js';

export const HISTOGRAM_LENGTH = 3 * HISTOGRAM_BINS;
export const GRID_CELLS = GRID_COLUMNS * GRID_ROWS;
/** What 1 is stored as, in the 16-bit columns. */
export const FULL_SCALE = 65535;
export const FRAMES_PER_BLOCK = 128;
const FRAME_BYTES = 2 * (HISTOGRAM_LENGTH + GRID_CELLS + 2);
const OBJECT_BYTES = 4 + 4 * 4 + 2;

/** A frame as it is stored. */
export interface PackedFrame {
  /** Pixel counts. */
  histogram: Uint16Array;
  /** 0..FULL_SCALE. */
  luminanceGrid: Uint16Array;
  /** 0..1. */
  motion: number;
  objects: TrackedObject[];
}

/** Packs frames as they come, since a frame takes a third of the memory once it is in a block. */
export class BlockPacker {
  readonly labels: string[] = [];
  frameCount = 0;
  private readonly blocks: Uint8Array[] = [];
  private waiting: PackedFrame[] = [];

  add(frames: readonly PackedFrame[]): this {
    for (const frame of frames) {
      for (const { label } of frame.objects) if (!this.labels.includes(label)) this.labels.push(label);
      this.frameCount++;
      if (this.waiting.push(frame) < FRAMES_PER_BLOCK) continue;
      this.blocks.push(packBlock(this.waiting, this.labels));
      this.waiting = [];
    }
    return this;
  }

  finish(): Uint8Array[] {
    return this.waiting.length > 0 ? [...this.blocks, packBlock(this.waiting, this.labels)] : this.blocks;
  }
}

function packBlock(frames: readonly PackedFrame[], labels: readonly string[]): Uint8Array {
  const objects = frames.flatMap((frame) => frame.objects);
  const buffer = new ArrayBuffer(frames.length * FRAME_BYTES + objects.length * OBJECT_BYTES);
  const columns = columnsOf(buffer, frames.length, objects.length);
  frames.forEach((frame, index) => {
    columns.histogram.set(frame.histogram, index * HISTOGRAM_LENGTH);
    columns.luminanceGrid.set(frame.luminanceGrid, index * GRID_CELLS);
    columns.motion[index] = Math.round(frame.motion * FULL_SCALE);
    columns.objectCount[index] = frame.objects.length;
  });
  objects.forEach(({ trackId, x, y, width, height, label }, index) => {
    columns.trackId[index] = trackId;
    columns.box.set([x, y, width, height], 4 * index);
    columns.label[index] = labels.indexOf(label);
  });
  return new Uint8Array(buffer);
}

/** Gives a function from a frame's place in the block to its data. Throws if the block does not add up. */
export function unpackBlock(
  bytes: Uint8Array,
  frameCount: number,
  labels: readonly string[],
): (index: number) => FrameData {
  const objectTotal = (bytes.length - frameCount * FRAME_BYTES) / OBJECT_BYTES;
  if (!Number.isInteger(objectTotal) || objectTotal < 0) throw new Error('a block has the wrong length');
  // The copy aligns the columns.
  const columns = columnsOf(new Uint8Array(bytes).buffer, frameCount, objectTotal);
  const firstObjects = [0];
  for (const count of columns.objectCount) firstObjects.push(firstObjects.at(-1)! + count);
  if (firstObjects.at(-1) !== objectTotal || columns.label.some((label) => label >= labels.length)) {
    throw new Error("a block's objects do not add up");
  }
  if (!columns.box.every(Number.isFinite)) throw new Error("an object's box is not a number");
  const objectAt = (at: number): TrackedObject => ({
    trackId: columns.trackId[at]!,
    label: labels[columns.label[at]!]!,
    x: columns.box[4 * at]!,
    y: columns.box[4 * at + 1]!,
    width: columns.box[4 * at + 2]!,
    height: columns.box[4 * at + 3]!,
  });
  const unpacked: FrameData[] = [];
  const unpack = (index: number): FrameData => {
    const grid = columns.luminanceGrid.subarray(index * GRID_CELLS, (index + 1) * GRID_CELLS);
    return {
      histogram: histogramShares(
        columns.histogram.subarray(index * HISTOGRAM_LENGTH, (index + 1) * HISTOGRAM_LENGTH),
      ),
      luminanceGrid: new Float32Array(grid).map((cell) => cell / FULL_SCALE),
      luminance: meanLuminance(grid),
      motion: columns.motion[index]! / FULL_SCALE,
      objects: Array.from({ length: columns.objectCount[index]! }, (_, at) =>
        objectAt(firstObjects[index]! + at),
      ),
    };
  };
  return (index) => (unpacked[index] ??= unpack(index));
}

export function histogramShares(counts: ArrayLike<number>): Float32Array {
  const shares = new Float32Array(counts);
  const pixels = shares.reduce((total, count) => total + count, 0) / 3;
  return shares.map((count) => count / pixels);
}

export function meanLuminance(grid: Uint16Array): number {
  return grid.reduce((total, cell) => total + cell, 0) / GRID_CELLS / FULL_SCALE;
}

interface Columns {
  histogram: Uint16Array;
  luminanceGrid: Uint16Array;
  motion: Uint16Array;
  objectCount: Uint16Array;
  trackId: Uint32Array;
  box: Float32Array;
  label: Uint16Array;
}

function columnsOf(buffer: ArrayBuffer, frames: number, objects: number): Columns {
  let offset = 0;
  const next = <Column extends ArrayBufferView>(
    Type: new (buffer: ArrayBuffer, offset: number, length: number) => Column,
    length: number,
  ): Column => {
    const column = new Type(buffer, offset, length);
    offset += column.byteLength;
    return column;
  };
  return {
    histogram: next(Uint16Array, frames * HISTOGRAM_LENGTH),
    luminanceGrid: next(Uint16Array, frames * GRID_CELLS),
    motion: next(Uint16Array, frames),
    objectCount: next(Uint16Array, frames),
    trackId: next(Uint32Array, objects),
    box: next(Float32Array, 4 * objects),
    label: next(Uint16Array, objects),
  };
}
