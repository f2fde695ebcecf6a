// Finds and reads whatever `fovea train` and `fovea forecast` are given.
import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Home } from '../files/home.js';
import type { GazeFileOptions } from '../gaze/recording.js';
import type { DataCredit } from '../lstm/card.js';
import type { Viewing } from '../lstm/viewing.js';
import { isBinaryRecordingFile } from '../pupil/find-parts.js';
import { findSession, namesSession } from '../session/catalogue.js';
import { openGaze } from '../recordings/open-gaze.js';
import { actionsFile } from './actions.js';
import { diemFile } from './diem.js';
import { readViewings } from './viewings.js';

const TABLE_NAME = /\.(csv|tsv)(\.gz)?$/i;
const NOT_STATED = 'not stated';

export interface DataOptions extends GazeFileOptions {
  /** Finds the viewer's code in a table's or recording's path: its first group, or else the whole match. */
  viewerPattern?: RegExp;
  onProgress?(share: number, path: string): void;
}

export interface Recording {
  viewings: Viewing[];
  /** Null unless it is a session or from a known data set. */
  credit: DataCredit | null;
  /** Those that its samples came from. */
  files: string[];
  /** Its id, if it is a session. */
  session?: string;
  warnings: string[];
}

export interface TrainingData {
  viewings: Viewing[];
  credits: DataCredit[];
  files: string[];
  /** The ids of the sessions among them. */
  sessions: string[];
  /** Files found in a folder that could not be used. */
  skipped: { source: string; reason: string }[];
  warnings: string[];
}

/** Reads one `<gaze>`, or one file of DIEM or Actions in the Eye. */
export async function readRecording(
  reference: string,
  home: Home,
  options: DataOptions = {},
): Promise<Recording> {
  const published = publishedFile(reference);
  if (published) {
    const eyes = await published.open();
    const viewings = await readViewings(eyes, published.viewer, reference);
    return { viewings, credit: published.credit, files: [reference], warnings: eyes.warnings };
  }
  const eyes = await openGaze(reference, home, options);
  const { files, warnings } = eyes;
  if (eyes.format !== 'session') {
    const viewer = await viewerOfPath(reference, options.viewerPattern);
    return { viewings: await readViewings(eyes, viewer, reference), credit: null, files, warnings };
  }
  const [{ sessionViewer }, { addWhatWasShown }] = await Promise.all([
    import('../recordings/session-steps.js'),
    import('./session.js'),
  ]);
  const { viewer, source } = sessionViewer(reference, home);
  const id = basename(findSession(reference, home), '.sqlite');
  const viewings = await readViewings(eyes, viewer, `Session ${id}`);
  // A recording that is played against clips never saw them.
  if (source === 'recording') for (const viewing of viewings) viewing.light = null;
  else addWhatWasShown(viewings, reference, home);
  const name = source === 'simulated' ? 'simulated Fovea sessions' : 'Fovea sessions';
  return { viewings, credit: { name, licence: NOT_STATED, credit: null }, files, session: id, warnings };
}

/** Reads files, sessions, and all that is usable in folders. What is named twice is read once. */
export async function readTrainingData(
  references: readonly string[],
  home: Home,
  options: DataOptions = {},
): Promise<TrainingData> {
  const seen = new Set<string>();
  const sources: { path: string; named: string }[] = [];
  for (const named of references) {
    const start = namesSession(named) ? findSession(named, home) : named;
    if (!existsSync(start)) throw new Error(`There is no file or folder ${named}.`);
    for await (const path of recordingsIn(start, seen)) sources.push({ path, named: start });
  }
  const orderOf = (path: string): number => publishedFile(path)?.order ?? 0;
  sources.sort((a, b) => orderOf(a.path) - orderOf(b.path));

  const data: TrainingData = {
    viewings: [],
    credits: [],
    files: [],
    sessions: [],
    skipped: [],
    warnings: [],
  };
  const credits = new Map<string, DataCredit>();
  for (const [index, { path, named }] of sources.entries()) {
    options.onProgress?.(index / sources.length, basename(path));
    try {
      const { viewings, credit, files, session, warnings } = await readRecording(path, home, options);
      for (const viewing of viewings) data.viewings.push(viewing);
      data.files.push(...files);
      if (session) data.sessions = [...data.sessions, session].sort();
      data.warnings.push(...warnings.map((warning) => `${path}: ${warning}`));
      if (!credits.has(credit?.name ?? named))
        credits.set(credit?.name ?? named, credit ?? (await creditOf(named)));
    } catch (error) {
      if (path === named) throw error;
      data.skipped.push({ source: path, reason: (error as Error).message });
    }
  }
  if (data.viewings.length === 0) {
    const why =
      data.skipped[0]?.reason ??
      'Fovea reads gaze tables (.csv), Pupil recordings, sessions, DIEM and Actions in the Eye.';
    throw new Error(`There is no pupil data in ${references.join(', ')}. ${why}`);
  }
  return { ...data, credits: [...credits.values()] };
}

const publishedFile = (path: string): ReturnType<typeof diemFile> => diemFile(path) ?? actionsFile(path);

async function* recordingsIn(path: string, seen: Set<string>): AsyncGenerator<string> {
  const real = await realpath(path);
  if (seen.has(real)) return;
  seen.add(real);
  if (!(await stat(real)).isDirectory()) return yield path;
  const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'));
  if (entries.some(({ name }) => isBinaryRecordingFile(name) || /^pupil_positions\.csv/i.test(name)))
    return yield path;
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))) {
    const inner = join(path, entry.name);
    const isFolder = entry.isSymbolicLink() ? existsSync(`${inner}/`) : entry.isDirectory();
    const isData = TABLE_NAME.test(entry.name) || namesSession(inner) || publishedFile(inner) !== null;
    if (isFolder || (isData && existsSync(inner))) yield* recordingsIn(inner, seen);
  }
}

async function viewerOfPath(path: string, pattern?: RegExp): Promise<string> {
  if (!pattern) return realpath(path);
  const match = pattern.exec(path);
  if (!match) throw new Error(`The viewer pattern ${pattern.source} finds no code in ${path}.`);
  return match[1] ?? match[0];
}

/** A folder's licence file gives the licence by its first line of several words, and the credit by its copyright line. */
async function creditOf(named: string): Promise<DataCredit> {
  const names = (await stat(named)).isDirectory() ? await readdir(named) : [];
  const file = names.find((name) => /^licen[cs]e(\.txt|\.md)?$/i.test(name));
  const text = file ? await readFile(join(named, file), 'utf8') : '';
  const line = (pattern: RegExp): string | undefined => pattern.exec(text)?.[0].trim().slice(0, 400);
  return {
    name: basename(resolve(named)),
    licence: line(/\w+ +\w.*/) ?? NOT_STATED,
    credit: line(/^\s*copyright .*\d{4}.*/im) ?? null,
  };
}
