import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { NotATableError, openTable } from '../files/table.js';
import type { Warn } from '../gaze/chunks.js';
import { pldataPart, pupilDataParts } from './binary-parts.js';
import { exportPart, exportRole } from './export-part.js';
import type { Part } from './part.js';

export const isBinaryRecordingFile = (path: string): boolean =>
  /\.pldata$/i.test(path) || basename(path) === 'pupil_data';

/**
 * The parts of a file or folder, the most direct first: what Capture recorded, then what Player worked out,
 * then the newest export.
 */
export async function findParts(path: string, warn: Warn): Promise<Part[]> {
  if (!(await stat(path)).isDirectory()) return partsOfFile(path, warn);

  const exports = (await namesIn(join(path, 'exports'))).filter(isNumbered).slice(-1);
  const folders = ['', 'surfaces', 'offline_data', join('offline_data', 'gaze-mappings')];
  const parts: Part[] = [];
  for (const folder of [
    ...folders,
    ...exports.flatMap((name) => [join('exports', name), join('exports', name, 'surfaces')]),
  ]) {
    const names = await namesIn(join(path, folder));
    names.sort((a, b) => Number(isBinaryRecordingFile(b)) - Number(isBinaryRecordingFile(a)));
    for (const name of names) {
      try {
        parts.push(...(await partsOfFile(join(path, folder, name), warn)));
      } catch (error) {
        // People keep their own notes and tables in a recording's folder, and those must not bar it.
        if (isBinaryRecordingFile(name) || isExportName(name)) throw error;
        warn(`${name} is left out. ${(error as Error).message}`);
      }
    }
  }
  if (parts.length > 0) return parts;

  // Capture numbers the recordings of a day, and Player the exports of a recording.
  const numbered = (await namesIn(path)).filter(isNumbered);
  if (numbered.length > 1)
    throw new Error(`${path} holds several recordings: ${numbered.join(', ')}. Name one of them.`);
  return numbered.length === 1 ? findParts(join(path, numbered[0]!), warn) : [];
}

async function partsOfFile(path: string, warn: Warn): Promise<Part[]> {
  if (basename(path) === 'pupil_data') return pupilDataParts(path);
  if (isBinaryRecordingFile(path)) {
    const part = /^(notify|annotation)/.test(basename(path)) ? null : await pldataPart(path, warn);
    return part ? [part] : [];
  }
  if (!/\.(csv|tsv|txt)(\.gz)?$/i.test(path)) return [];
  try {
    const isHeader = (names: string[]): boolean => exportRole(names) !== null;
    return [exportPart(await openTable(path, { expected: 'a Pupil Player export', isHeader }))];
  } catch (error) {
    if (!(error instanceof NotATableError)) throw error;
    // Any other table is none of Fovea's business, but these would be missed.
    if (isExportName(basename(path))) warn(error.message);
    return [];
  }
}

const isExportName = (name: string): boolean => /^(pupil|gaze)_positions/i.test(name);
const isNumbered = (name: string): boolean => /^\d{3}$/.test(name);

async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return [];
    throw error;
  });
  // macOS leaves a hidden twin of each file on other file systems.
  return names.filter((name) => !name.startsWith('.')).sort();
}
