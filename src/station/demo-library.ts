import { existsSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hasEnded } from '../files/scratch.js';
import type { Clip } from '../fvid/footage.js';
import { ingest, type IngestOptions } from '../library/ingest.js';
import { bareClip } from '../library/summary.js';
import { DEMO_CONTENTS, type DemoFile, demoFiles } from '../simulation/demo/contents.js';
import { Child } from '../files/child.js';

export type DemoOptions = Pick<IngestOptions, 'home' | 'signal' | 'onClips' | 'onProgress'>;

const TOPIC_COUNT = Object.keys(DEMO_CONTENTS).length;

/**
 * Draws whichever demo scenes are missing, and ingests them like any other footage. Once stopped by `signal`,
 * it gives what was finished, and the next call goes on from there.
 */
export async function prepareDemo({ home, signal, onClips, onProgress }: DemoOptions): Promise<Clip[]> {
  const files = demoFiles(home.demo);
  const missing = files.filter(({ path }) => !existsSync(path));
  const painter = missing.length > 0 ? new Painter(missing, signal) : null;
  // The first clip goes alone so that it plays at once, and after it one of each topic at a time.
  const batchEnds = files.map((_, index) => index + 1).filter((end) => end === 1 || end % TOPIC_COUNT === 0);
  const offered = new Map<string, Clip>();
  try {
    let start = 0;
    for (const end of painter ? batchEnds : [files.length]) {
      const due = files.slice(0, end);
      await painter?.finished(due);
      if (signal?.aborted) break;
      const { skipped } = await ingest(
        due.map(({ path }) => path),
        {
          home,
          root: home.demo,
          detector: 'motion',
          background: true,
          signal,
          onClips(clips) {
            const added = clips.filter(({ id }) => !offered.has(id)).map(bareClip);
            for (const clip of added) offered.set(clip.id, clip);
            if (added.length > 0) onClips?.(added, []);
          },
          onProgress: ({ share, detail }) =>
            onProgress?.({ stage: 'ingest', share: (start + share * (end - start)) / files.length, detail }),
        },
      );
      if (skipped[0])
        throw new Error(
          `The demo clip ${skipped[0].source} cannot be used: ${skipped[0].reason}. Delete it, and it is drawn again.`,
        );
      start = end;
    }
  } finally {
    await painter?.stop();
    if (painter) sweepUnfinished(home.demo);
  }
  return [...offered.values()].sort((a, b) => (`${a.topic}/${a.title}` < `${b.topic}/${b.title}` ? -1 : 1));
}

/** A painter that is stopped or killed leaves `<name>.<its process id>.part`. */
function sweepUnfinished(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []) {
    const pid = /\.(\d+)\.part$/.exec(name)?.[1];
    if (pid && hasEnded(`${pid}@${hostname()}`)) rmSync(join(folder, name), { force: true });
  }
}

/** Draws scenes in order in a child process, while earlier ones are ingested. */
class Painter {
  private readonly child = new Child<DemoFile, null>(new URL('./demo-worker.js', import.meta.url));
  private readonly drawings = new Map<DemoFile, Promise<unknown>>();
  private readonly abort = (): void => void this.child.stop();

  constructor(
    files: DemoFile[],
    private readonly signal?: AbortSignal,
  ) {
    signal?.addEventListener('abort', this.abort);
    let last: Promise<unknown> = Promise.resolve();
    for (const file of files) {
      last = last
        .then(() => signal?.throwIfAborted())
        .then(() => this.child.ask(file))
        .then(() => this.child.lowerPriority());
      this.drawings.set(file, last);
    }
    last.catch(() => {});
  }

  async finished(files: DemoFile[]): Promise<void> {
    try {
      for (const file of files) await this.drawings.get(file);
    } catch (error) {
      if (!this.signal?.aborted)
        throw new Error(`The demo could not be drawn: ${(error as Error).message}`, { cause: error });
    }
  }

  async stop(): Promise<void> {
    this.signal?.removeEventListener('abort', this.abort);
    await this.child.stop();
  }
}
