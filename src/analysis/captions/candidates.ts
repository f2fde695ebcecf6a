import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { readText } from '../../files/text-file.js';
import { oneLine } from '../../text/one-line.js';

const MOST_CANDIDATES = 200;
export const LONGEST_CAPTION = 500;
const LARGEST_FILE_MB = 1;

/** Reads a text file with one caption a line. */
export function readCandidates(path: string): string[] {
  if (!existsSync(path)) throw new Error(`There is no candidates file ${path}.`);
  let text: string;
  try {
    text = readText(path, LARGEST_FILE_MB);
  } catch (cause) {
    throw new Error(`Cannot read the candidates in ${path}: ${(cause as Error).message}.`, { cause });
  }
  return tidyCandidates(text.split(/[\r\n]+/), path);
}

/** Each caption once, on one line, without blank ones. Refuses a list that is empty or too long. */
export function tidyCandidates(texts: readonly string[], source = 'The list of candidates'): string[] {
  const captions = [...new Set(texts.map(tidyCaption))].filter(hasWord);
  if (captions.length === 0)
    throw new Error(`${source} holds no caption. Give one a line, or none for the model to propose its own.`);
  if (captions.length > MOST_CANDIDATES)
    throw new Error(`${source} holds ${captions.length} captions. The most is ${MOST_CANDIDATES}.`);
  const long = captions.find(({ length }) => length > LONGEST_CAPTION);
  if (long)
    throw new Error(`${source} has a caption of over ${LONGEST_CAPTION} characters: "${long.slice(0, 40)}…"`);
  return captions;
}

export const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Without the colours of text that was copied from a terminal. */
export function tidyCaption(text: string): string {
  return oneLine(stripVTControlCharacters(text).normalize());
}
