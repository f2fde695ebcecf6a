// Spreads the files that need work over child processes.
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { clamp } from '../math/scalar.js';
import { prepareObjectFinder } from '../vision/finder.js';
import type { Catalogue } from './catalogue.js';
import type { IngestOptions } from './ingest.js';
import { diskFault, IngestStopped, type Intake, type Pending, takeIn } from './intake.js';
import { LEAD_IN_HEIGHT, makeLeadIns } from './lead-ins.js';
import type { Offers } from './offers.js';
import { sweepPartials } from './store.js';
import { Wishes } from './wishes.js';
import { Worker } from './worker.js';

const BUSY_PAUSE_MS = 200;

export async function workThrough(
  pending: Pending[],
  { catalogue, wishes, offers }: { catalogue: Catalogue; wishes: Wishes; offers: Offers },
  options: IngestOptions,
): Promise<void> {
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  aborted.catch(() => {});
  const lanesWanted =
    options.jobs ?? clamp(Math.floor(availableParallelism() / (options.background ? 4 : 2)), 1, 4);
  const jobs = Math.min(lanesWanted, pending.length);
  let ready: Promise<Wishes> | undefined;
  const intake: Intake = {
    catalogue,
    folder: options.home.footage,
    wishes,
    wishesWhenReady: () => (ready ??= Promise.race([fetchDetector(wishes, options, signal), aborted])),
    signal,
    threads: options.background ? 1 : clamp(Math.floor(availableParallelism() / jobs), 1, 4),
  };
  const workers = Array.from({ length: jobs }, () => new Worker());
  const stopWorkers = (): Promise<unknown> => Promise.all(workers.map((worker) => worker.stop()));
  signal.addEventListener('abort', stopWorkers);

  const queue = [...pending];
  const advance = progressOver(pending, options);
  const runLane = async (worker: Worker): Promise<void> => {
    for (let file; !signal.aborted && (file = queue.shift());) {
      if (options.background && offers.playableS > 0) await worker.lowerPriority();
      const taken = await takeIn(file, intake, worker, advance.bind(null, file)).catch(
        (error: Error) => error,
      );
      if (signal.aborted) return;
      if (taken instanceof IngestStopped) throw taken;
      if (taken instanceof Error && taken.name === 'SqliteError')
        throw diskFault(options.home.root, taken.message);
      if (taken === 'busy') {
        queue.push(file);
        await sleep(BUSY_PAUSE_MS);
        continue;
      }
      advance(file, 1);
      if (taken instanceof Error) offers.skip(file.path, taken.message);
      else if (taken !== 'lead-in') offers.addSources([taken]);
    }
  };

  let lanes: Promise<void>[] = [];
  try {
    if (options.background) {
      // The download goes on meanwhile, and whoever needs the detector hears of a failure.
      intake.wishesWhenReady().catch(() => {});
      const height = Math.min(LEAD_IN_HEIGHT, wishes.recipe.maxHeight);
      const cheap = new Wishes({ home: options.home, fps: options.fps, height, detector: 'motion' });
      await makeLeadIns(pending, intake, { worker: workers[0]!, offers, cheap });
    }
    await Promise.all((lanes = workers.map(runLane)));
  } finally {
    ended.abort();
    await Promise.allSettled([...lanes, stopWorkers()]);
    sweepPartials(intake.folder);
  }
}

async function fetchDetector(wishes: Wishes, options: IngestOptions, signal: AbortSignal): Promise<Wishes> {
  try {
    await prepareObjectFinder({
      ...wishes.finder,
      signal,
      onProgress: ({ name, doneBytes, totalBytes }) =>
        options.onProgress?.({ stage: 'download', share: doneBytes / totalBytes || 0, detail: name }),
    });
    return wishes;
  } catch (error) {
    const { message } = error as Error;
    // A failed download names that way round; a wrong label, say, does not, and has none.
    const canGoOn =
      options.background && options.detector === undefined && message.includes('--detector motion');
    if (signal.aborted || !canGoOn) throw new IngestStopped(message);
    options.onWarning?.(`${message} Going on with that for now.`);
    return new Wishes({ ...options, detector: 'motion', labels: undefined });
  }
}

/** Weighs files by their size, which is all that is known before they are opened. */
function progressOver(
  files: Pending[],
  { onProgress }: IngestOptions,
): (file: Pending, share: number) => void {
  const totalBytes = files.reduce((total, { bytes }) => total + bytes + 1, 0);
  const shares = new Map<Pending, number>();
  let doneBytes = 0;
  return (file, share) => {
    doneBytes += (share - (shares.get(file) ?? 0)) * (file.bytes + 1);
    shares.set(file, share);
    onProgress?.({
      stage: 'ingest',
      share: clamp(doneBytes / totalBytes, 0, 1),
      detail: basename(file.path),
    });
  };
}
