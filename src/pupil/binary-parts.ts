import { basename } from 'node:path';
import type { Warn } from '../gaze/chunks.js';
import { decodeFields, type Fields, type PupilMessage, readMessage, type Role, roleOf } from './messages.js';
import type { Part } from './part.js';
import { readPldata } from './pldata.js';
import { readPupilData } from './pupil-data.js';

/** What a .pldata file holds goes by its first record, not its name. Null if that is nothing about the eyes. */
export async function pldataPart(path: string, warn: Warn): Promise<Part | null> {
  let role: Role | null | undefined;
  const topics = new Set<string>();
  const surfaces = new Set<string>();
  const isGrouped = basename(path).startsWith('offline_');
  for await (const records of readPldata(path, warn)) {
    for (const { topic, payload } of records) {
      if (role === undefined) role = roleOf(topic);
      if (role === 'surface' && (!topics.has(topic) || !topic.includes('.'))) {
        const message = readMessage(topic, decodeFields(payload));
        if (message?.kind !== 'surface') continue;
        surfaces.add(message.name);
      }
      topics.add(topic);
    }
    if (role !== undefined && role !== 'surface' && !isGrouped) break;
  }
  if (!role) return null;

  async function* messages(
    warn: Warn,
    wants: (topic: string) => boolean = () => true,
  ): AsyncGenerator<PupilMessage[]> {
    const reader = countingReader(path, warn);
    for await (const records of readPldata(path, warn)) {
      yield records
        .filter(({ topic }) => wants(topic))
        .flatMap(({ topic, payload }) => reader.read(topic, decodeFields(payload)));
    }
    reader.finish();
  }
  return {
    path,
    role,
    format: 'pldata',
    surfaces: [...surfaces],
    topics: isGrouped ? [...topics] : undefined,
    messages,
  };
}

export function pupilDataParts(path: string): Part[] {
  return (['pupil', 'gaze'] as const).map((role) => ({
    path,
    role,
    format: 'pupil_data',
    surfaces: [],
    async *messages(warn) {
      const reader = countingReader(path, warn);
      for await (const items of readPupilData(path, `${role}_positions`, warn)) {
        yield items.flatMap((fields) => reader.read(role, fields));
      }
      reader.finish();
    },
  }));
}

function countingReader(
  path: string,
  warn: Warn,
): { read(topic: string, fields: Fields | null): PupilMessage | []; finish(): void } {
  let skipped = 0;
  return {
    read: (topic, fields) => readMessage(topic, fields) ?? (skipped++, []),
    finish: () => void (skipped > 0 && warn(`Skipped ${skipped} unreadable record(s) in ${path}.`)),
  };
}
