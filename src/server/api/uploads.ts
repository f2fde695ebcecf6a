import { existsSync } from 'node:fs';
import { mkdir, realpath, statfs } from 'node:fs/promises';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { writeStreamAtomically } from '../../files/atomic.js';
import { isVideoPath } from '../../library/scan.js';
import type { Hub } from '../hub.js';
import type { Upload } from '../messages.js';
import { checked, Refusal } from './requests.js';
import { uploadPath } from './upload-path.js';
import type { Worker } from './worker.js';

const GB = 1e9;
const LARGEST_BYTES = 50 * GB;
/** Left free for the sessions that are being recorded. */
const SPARED_BYTES = 0.5 * GB;
const LISTED_UPLOADS = 500;

export const topicSchema = z.string().trim().max(80);
const querySchema = z.object({ name: z.string().min(1).max(1000), topic: topicSchema.default('') });

interface Arrival {
  upload: Upload;
  path: string;
  topic: string;
}

/** Takes videos from the Library page into the home, and has them ingested. */
export class Uploads {
  private recent: Upload[] = [];
  private count = 0;
  private waiting: Arrival[] = [];
  private work = Promise.resolve();
  /** Being written, and so not on the disk under their names yet. */
  private readonly claimed = new Set<string>();

  constructor(
    private readonly hub: Hub,
    private readonly reader: Worker,
    private readonly onSettled: () => void,
  ) {}

  list(): Upload[] {
    return this.recent;
  }

  async receive(request: FastifyRequest): Promise<Upload> {
    const { name, topic } = checked(querySchema, request.query);
    if (!isVideoPath(name)) throw new Refusal('This is not a kind of video that Fovea reads.', 415);
    await mkdir(this.hub.home.uploads, { recursive: true });
    const folder = await realpath(this.hub.home.uploads);
    await checkRoom(folder, Number(request.headers['content-length']));

    let path = uploadPath(folder, topic, name);
    for (let copy = 2; existsSync(path) || this.claimed.has(path.toLowerCase()); copy++)
      path = uploadPath(folder, topic, name, copy);
    this.claimed.add(path.toLowerCase());
    await writeStreamAtomically(path, request.raw).finally(() => this.claimed.delete(path.toLowerCase()));

    const upload: Upload = { key: ++this.count, name, state: 'ingesting', outcome: '' };
    this.recent = [...this.recent, upload].slice(-LISTED_UPLOADS);
    this.waiting.push({ upload, path, topic });
    this.work = this.work.then(() => this.ingestWaiting());
    return upload;
  }

  private async ingestWaiting(): Promise<void> {
    const arrivals = this.waiting.splice(0);
    if (arrivals.length === 0) return;
    try {
      const { skipped } = await this.hub.feed.ingestUploads();
      const files = arrivals.map(({ path, topic }) => ({
        path,
        topic,
        problem: skipped.find(({ source }) => source === path)?.reason,
      }));
      const outcomes = await this.reader.run('settleUploads', [files]);
      arrivals.forEach(({ upload }, at) => Object.assign(upload, outcomes[at]));
    } catch (error) {
      for (const { upload } of arrivals)
        Object.assign(upload, { state: 'failed', outcome: (error as Error).message });
    }
    this.onSettled();
  }
}

async function checkRoom(folder: string, bytes: number): Promise<void> {
  if (!(bytes > 0)) throw new Refusal('The file is empty.');
  if (bytes > LARGEST_BYTES) throw new Refusal(`A video may have at most ${LARGEST_BYTES / GB} GB.`, 413);
  const { bavail, bsize } = await statfs(folder);
  if (bytes + SPARED_BYTES > bavail * bsize)
    throw new Refusal(`The home's disk has only ${((bavail * bsize) / GB).toFixed(1)} GB free.`, 507);
}
