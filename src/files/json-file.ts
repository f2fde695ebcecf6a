import { existsSync } from 'node:fs';
import { z } from 'zod';
import { oneLine } from '../text/one-line.js';
import { writePrivateFile } from './atomic.js';
import { readText } from './text-file.js';

const MOST_DEPTH = 64;
/** Else zod lists every fault, and a few megabytes of empty items fill the memory. */
const FIRST_FAULT_ONLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** For a schema's first field, so that a newer file is refused as such, whatever its shape. */
export function versionUpTo(known: number): z.ZodInt {
  return z
    .int()
    .max(known, { error: ({ input }) => `it is of version ${input}, from a newer Fovea, so update Fovea` });
}

/** Null if there is no such file. Any other fault names the file and the field. */
export function readJsonFile<Value>(path: string, schema: z.ZodType<Value>, mostMb = 20): Value | null {
  if (!existsSync(path)) return null;
  try {
    return parseJson(readText(path, mostMb), schema);
  } catch (error) {
    throw new Error(`${path} cannot be used (${oneLine((error as Error).message)}).`, { cause: error });
  }
}

export function writeJsonFile(path: string, value: unknown): void {
  writePrivateFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** The error names the field at fault, for the caller to name the file. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value {
  checkDepth(text);
  const { data, error } = schema.safeParse(JSON.parse(text), FIRST_FAULT_ONLY);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Error(`${path.join('.') || 'the top level'}: ${message}`);
}

/** JSON.parse takes any depth, at some fifty bytes of memory for each bracket. */
function checkDepth(text: string): void {
  let [depth, isQuoted] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MOST_DEPTH) {
      throw new Error(`it is nested over ${MOST_DEPTH} deep`);
    }
  }
}
