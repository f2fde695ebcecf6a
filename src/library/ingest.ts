import { existsSync } from 'node:fs';
import type { Clip } from '../fvid/footage.js';
import { Catalogue, type SourceRecord } from './catalogue.js';
import { readCredit } from './credit-file.js';
import type { Pending } from './intake.js';
import { Offers } from './offers.js';
import { isFvidPath, isInside, type Scan, scanSources, type Skipped } from './scan.js';
import { sweepPartials } from './store.js';
import type { ClipDetails } from './summary.js';
import { type FootageOptions, Wishes } from './wishes.js';
import { workThrough } from './workload.js';

export interface IngestProgress {
  stage: 'download' | 'ingest';
  /** Of this stage, 0..1. */
  share: number;
  /** The model or file in hand. */
  detail: string;
}

export interface IngestOptions extends FootageOptions {
  /** The folder whose sub-folders name the topics, when only some of its files are given. */
  root?: string;
  /** Offer clips that flash, too. */
  allowFlashing?: boolean;
  /** How many videos to work on at once. By default one for every two cores, up to four. */
  jobs?: number;
  /**
   * A stream is waiting or playing. Lead-ins come first, and the rest runs at low priority. Footage made with
   * other settings is kept unless those are given, and `motion` stands in for a default detector that cannot be had.
   */
  background?: boolean;
  /** Stops the work. The result then holds what was finished. */
  signal?: AbortSignal;
  /** Called at once for what is unchanged, and then as each file is ready. Only lead-ins are ever removed. */
  onClips?(added: Clip[], removedIds: string[]): void;
  onProgress?(progress: IngestProgress): void;
  onWarning?(line: string): void;
}

export interface IngestResult {
  /** What may be played from these paths, whether new or not. */
  clips: ClipDetails[];
  /** Files that gave nothing, and clips that are kept out of the queue. */
  skipped: Skipped[];
  unchangedFiles: number;
  /** Sources that have gone from these folders since the last ingest. */
  removed: string[];
}

/** Brings the library up to date with these videos, folders and .fvid files. Sources are only read. */
export async function ingest(paths: string[], options: IngestOptions): Promise<IngestResult> {
  const wishes = new Wishes(options, options.background);
  const scan = scanSources(paths, options.home, options.root);
  const catalogue = new Catalogue(options.home);
  try {
    sweepPartials(options.home.footage);
    const known = new Map(catalogue.sources().map((source) => [source.path, source]));
    const offers = new Offers(catalogue, options);
    for (const { source, reason } of scan.unreadable) offers.skip(source, reason);
    const { unchanged, pending } = await sortOut(scan, known, catalogue, wishes, offers);
    const gone = [...known.values()].filter(
      ({ path }) => scan.folders.some((folder) => isInside(path, folder)) && !existsSync(path),
    );
    catalogue.removeSources(gone);
    offers.addSources(unchanged);
    if (pending.length > 0) await workThrough(pending, { catalogue, wishes, offers }, options);

    const bySource = (a: { source: string }, b: { source: string }): number =>
      Number(a.source > b.source) - Number(a.source < b.source);
    const contents = new Set([...unchanged, ...pending].map(({ content }) => content));
    return {
      clips: offers.clips.sort(bySource),
      skipped: offers.skipped.sort(bySource),
      unchangedFiles: unchanged.length,
      removed: gone.filter(({ content }) => !contents.has(content)).map(({ path }) => path),
    };
  } finally {
    catalogue.close();
  }
}

/** Tells what needs work from what does not, without reading any video. */
async function sortOut(
  scan: Scan,
  known: Map<string, SourceRecord>,
  catalogue: Catalogue,
  wishes: Wishes,
  offers: Offers,
): Promise<{ unchanged: SourceRecord[]; pending: Pending[] }> {
  const unchanged: SourceRecord[] = [];
  const pending: Pending[] = [];
  for (const file of scan.files) {
    const credit = await readCredit(file.path).catch((error: Error) => offers.skip(file.path, error.message));
    if (credit === undefined) continue;
    const last = known.get(file.path);
    // A file that is named by itself keeps the topic that its folder gave it before.
    const topic = file.topic ?? last?.topic ?? null;
    if (last?.stamp !== file.stamp) {
      pending.push({ ...file, topic, credit });
      continue;
    }
    const footage = catalogue.footageOf(last.content).find(({ hash }) => hash === last.hash);
    const isAsWished = last.hash === null || (footage && wishes.accepts(footage, credit));
    if (isFvidPath(file.path) || (isAsWished && topic === last.topic)) unchanged.push(last);
    else pending.push({ ...file, topic, credit, content: last.content });
  }
  return { unchanged, pending };
}
