import { statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { writeTogether } from '../files/atomic.js';
import type { Home } from '../files/home.js';
import { refuseToReplaceData } from '../files/overwrite.js';
import { outlineOf } from '../session/outline.js';
import { readSession } from '../session/reader.js';
import { writeBundle } from './bundle.js';
import { noteExport } from './export-ledger.js';
import { exportEditList, exportVideo } from './export-stream.js';
import { type Selection, selectSessions } from './selection.js';
import { csvParts } from './tables/csv.js';
import { writeZip } from './zip.js';

export { noteExport };

const EXPORT_FORMATS = ['csv', 'mp4', 'edl', 'bundle'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportOptions {
  home: Home;
  format: ExportFormat;
  /** For CSV, a folder or a .zip. For the MP4s or edit lists of several sessions, a folder. Else a file. */
  out: string;
  /** Of an MP4 or an edit list. Default: the footage's. */
  fps?: number;
  /** What the ledger says in place of the path, when the file is only passing through. */
  noteAs?: string;
  /** `share` is 0..1. */
  onProgress?(share: number): void;
  onWarning?(line: string): void;
}

/** `references` are session ids, or one study id. Each export is noted in the home, for `eraseParticipant` to name. */
export async function exportSessions(
  references: readonly string[],
  options: ExportOptions,
): Promise<{ files: string[]; sessionIds: string[] }> {
  const { home, format, noteAs } = options;
  if (!EXPORT_FORMATS.includes(format)) {
    throw new Error(`There is no format "${format}". The formats are: ${EXPORT_FORMATS.join(', ')}.`);
  }
  const selection = selectSessions(references, home);
  const sessionIds = selection.sessions.map(({ id }) => id);
  if (sessionIds.length === 0) throw new Error(`The study ${references[0]} has no session yet.`);
  for (const { reason } of selection.unreadable) options.onWarning?.(reason);
  const out = resolve(options.out);
  refuseToReplaceData(out, home);
  if (format === 'mp4' || format === 'edl') {
    return { files: await exportStreams(selection, { ...options, out }), sessionIds };
  }

  // Noted first, so that nothing can lie outside the home unnamed.
  noteExport(home, sessionIds, noteAs ?? out);
  if (format === 'bundle') await writeBundle(out, selection, home);
  else if (/\.zip$/i.test(out)) await writeZip(out, csvParts(selection, home));
  else return { files: await writeTables(out, selection, options), sessionIds };
  return { files: [out], sessionIds };
}

async function writeTables(folder: string, selection: Selection, options: ExportOptions): Promise<string[]> {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`${folder} is a file. The tables need a folder, or a name that ends in .zip.`);
  }
  const parts = csvParts(selection, options.home);
  const files = parts.map(({ name, content }, index) => ({
    path: join(folder, name),
    async *content() {
      yield* content();
      options.onProgress?.((index + 1) / parts.length);
    },
  }));
  // Together, or a stopped export would leave new tables among an older one's.
  await writeTogether(files);
  return files.map(({ path }) => path);
}

async function exportStreams({ sessions }: Selection, options: ExportOptions): Promise<string[]> {
  const { home, format, out, fps, noteAs } = options;
  const isFile = extname(out).toLowerCase() === `.${format}`;
  if (isFile && sessions.length > 1) {
    throw new Error(
      `${sessions.length} sessions make ${sessions.length} files. Name a folder in place of ${out}.`,
    );
  }
  const files: string[] = [];
  for (const [index, session] of sessions.entries()) {
    const { played } = readSession(session.path, home, outlineOf);
    if (played.length === 0) {
      options.onWarning?.(`Session ${session.id} showed no clip, and was left out.`);
      continue;
    }
    const path = isFile ? out : join(out, `${session.id}.${format}`);
    const onProgress = (share: number): void => options.onProgress?.((index + share) / sessions.length);
    const write = format === 'mp4' ? exportVideo : exportEditList;
    noteExport(home, [session.id], noteAs ?? path);
    const written = await write({ home, sessionId: session.id, played, path, fps, onProgress });
    for (const file of written.slice(1)) noteExport(home, [session.id], noteAs ?? file);
    files.push(...written);
  }
  if (files.length === 0) throw new Error('No clip was shown, so there is no stream to export.');
  return files;
}
