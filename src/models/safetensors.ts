// The safetensors format: a 64-bit length, that many bytes of JSON, then the tensors that it lists.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';

export interface Weight {
  values: Float32Array;
  shape: number[];
}

/** A checkpoint's tensors, each read from disk when it is asked for. */
export interface Checkpoint {
  has(name: string): boolean;
  get(name: string): Weight;
}

const count = z.int().min(0);
const entrySchema = z.object({
  dtype: z.string().max(20),
  shape: z.array(count),
  data_offsets: z.tuple([count, count]),
});

const LENGTH_BYTES = 8;
/** A thousand tensors take about 100 kB. */
const LARGEST_HEADER_BYTES = 2e6;

/** Keeps `path` open while `use` runs. */
export function withCheckpoint<Result>(path: string, use: (checkpoint: Checkpoint) => Result): Result {
  const file = openSync(path, 'r');
  try {
    const fileBytes = fstatSync(file).size;
    const damage = (): Error => new Error(`${path} is cut short, or is not a safetensors file.`);
    const read = (position: number, length: number, limit = Infinity): Buffer => {
      if (length > limit || position + length > fileBytes) throw damage();
      const bytes = Buffer.alloc(length);
      readSync(file, bytes, 0, length, position);
      return bytes;
    };
    const headerBytes = Number(read(0, LENGTH_BYTES).readBigUInt64LE());
    let header: Map<string, unknown>;
    try {
      header = new Map(
        Object.entries(JSON.parse(read(LENGTH_BYTES, headerBytes, LARGEST_HEADER_BYTES).toString())),
      );
    } catch {
      throw damage();
    }
    return use({
      has: (name) => header.has(name),
      get(name) {
        if (!header.has(name))
          throw new Error(`${path} has no tensor "${name}", so it is another kind of model.`);
        const entry = entrySchema.safeParse(header.get(name)).data;
        if (!entry) throw damage();
        if (entry.dtype !== 'F32' && entry.dtype !== 'BF16') {
          throw new Error(`${path} holds ${entry.dtype} weights, and Fovea reads F32 and BF16.`);
        }
        const [from, to] = entry.data_offsets;
        const valueBytes = entry.dtype === 'F32' ? 4 : 2;
        if (to - from !== entry.shape.reduce((bytes, side) => bytes * side, valueBytes)) throw damage();
        const bytes = read(LENGTH_BYTES + headerBytes + from, to - from);
        const values =
          entry.dtype === 'F32'
            ? new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4)
            : widen(bytes);
        return { values, shape: entry.shape };
      },
    });
  } finally {
    closeSync(file);
  }
}

/** A bfloat16 is the upper half of a float. */
function widen(bytes: Buffer): Float32Array {
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const wholes = new Uint32Array(halves.length);
  for (let at = 0; at < halves.length; at++) wholes[at] = halves[at]! << 16;
  return new Float32Array(wholes.buffer);
}
