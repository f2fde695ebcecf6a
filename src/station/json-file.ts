import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';

/** Null if there is no such file. Any other fault names the file and the field. */
export function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Value | null {
  if (!existsSync(path)) return null;
  try {
    const { data, error } = schema.safeParse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
    if (!error) return data;
    const { path: field, message } = error.issues[0]!;
    throw new Error(`${field.join('.') || 'the top level'}: ${message}`);
  } catch (error) {
    throw new Error(`${path} cannot be used (${(error as Error).message}).`, { cause: error });
  }
}

export function writeJsonFile(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}
