// A prepared set is a folder with one .fhead file for each video: two MessagePack maps, a summary and a body.
import { createReadStream } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { encode } from '@msgpack/msgpack';
import { z } from 'zod';
import { writeStreamAtomically } from '../../../files/atomic.js';
import { boundedDecoder } from '../../../files/message-pack.js';
import { isNewerVersion, refuseNewer } from '../../../files/newer.js';
import { clamp } from '../../../math/scalar.js';
import type { PreparedVideo, VideoSummary } from './prepared-video.js';

export const PREPARED_EXTENSION = '.fhead';
const FORMAT = 'fovea-head';
const VERSION = 1;
const FULL_SCALE = 32_767;
const MOST_SUMMARY_VALUES = 100_000;

/** One video of a set, without its body. */
export interface SetEntry extends VideoSummary {
  path: string;
  /** Changes when the video would be prepared differently. */
  recipe: string;
}

const stamp = z.object({ format: z.literal(FORMAT), version: z.number() });
const summarySchema = z.object({
  recipe: z.string(),
  body: z.object({ bytes: z.number(), crc: z.number() }),
  name: z.string(),
  wearer: z.string(),
  rendered: z.boolean(),
  durationS: z.number(),
  fovDeg: z.object({ horizontal: z.number(), vertical: z.number() }),
  segments: z.array(z.object({ startS: z.number(), endS: z.number() })),
  missing: z.array(z.enum(['sound', 'speech', 'people', 'faces', 'texture'])),
});

type Body = Pick<PreparedVideo, 'moments' | 'head' | 'utterances'> & { sound: Uint8Array | null };

/** The file appears whole or not at all. */
export async function writePreparedVideo(path: string, video: PreparedVideo, recipe = ''): Promise<void> {
  const { moments, head, utterances, sound, ...summary } = video;
  const samples =
    sound && new Int16Array(sound.length).map((_, at) => Math.round(clamp(sound[at]!, -1, 1) * FULL_SCALE));
  const body: Body = { moments, head, utterances, sound: samples && new Uint8Array(samples.buffer) };
  const packed = encode(body);
  const check = { bytes: packed.length, crc: crc32(packed) };
  await writeStreamAtomically(path, [
    encode({ format: FORMAT, version: VERSION, recipe, body: check, ...summary }),
    packed,
  ]);
}

/** The videos of a set, by file name. Quick, since it reads only their summaries. */
export async function listPreparedVideos(folder: string): Promise<SetEntry[]> {
  const names = await readdir(folder).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ENOENT' && cause.code !== 'ENOTDIR') throw cause;
    throw new Error(`There is no folder ${folder}. "fovea head prepare" makes a prepared set.`, { cause });
  });
  const entries: SetEntry[] = [];
  for (const name of names
    .filter((name) => name.endsWith(PREPARED_EXTENSION) && !name.startsWith('.'))
    .sort()) {
    entries.push(await readSetEntry(join(folder, name)));
  }
  if (entries.length === 0)
    throw new Error(`${folder} holds no prepared video. Make some with "fovea head prepare".`);
  return entries;
}

export function readSetEntry(path: string): Promise<SetEntry> {
  return explainingDamage(path, async () => {
    for await (const first of boundedDecoder(() => MOST_SUMMARY_VALUES).decodeStream(
      createReadStream(path),
    )) {
      const { body, ...entry } = summaryOf(first);
      return { ...entry, path };
    }
    throw new Error('it is empty');
  });
}

export async function readPreparedVideo(path: string): Promise<PreparedVideo> {
  const bytes = await readFile(path);
  return explainingDamage(path, async () => {
    const parts = boundedDecoder(() => bytes.length).decodeMulti(
      new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    );
    const { recipe, body, ...summary } = summaryOf(parts.next().value);
    if (crc32(bytes.subarray(-body.bytes)) !== body.crc) throw new Error('its checksum differs');
    const { moments, head, utterances, sound } = parts.next().value as Body;
    const samples = sound && new Float32Array(new Int16Array(sound.slice().buffer));
    return {
      ...summary,
      moments,
      head,
      utterances,
      sound: samples && samples.map((level) => level / FULL_SCALE),
    };
  });
}

function summaryOf(first: unknown): z.infer<typeof summarySchema> {
  refuseNewer(stamp.parse(first).version, VERSION);
  return summarySchema.parse(first);
}

async function explainingDamage<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).syscall) throw cause;
    if (isNewerVersion(cause))
      throw new Error(`${path} cannot be read: ${(cause as Error).message}.`, { cause });
    throw new Error(
      `${path} is damaged, or is not a prepared video. Delete it and prepare the video again.`,
      { cause },
    );
  }
}
