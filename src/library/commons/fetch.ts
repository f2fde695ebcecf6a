import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeStreamAtomically } from '../../files/atomic.js';
import { isDiskFault } from '../../files/disk-fault.js';
import type { Credit } from '../../fvid/footage.js';
import { creditPath } from '../credit-file.js';
import { HEIGHT } from '../recipe.js';
import { isVideoPath, type Skipped } from '../scan.js';
import { type Choice, chooseDownload, type Limits, plainTitle } from './choose.js';
import { CommonsClient } from './client.js';
import { type CommonsPage, searchVideos } from './search.js';

/** Wikimedia asks for no more than 25 Mbit/s. */
const MOST_BYTES_PER_S = 25e6 / 8;
/** After this many failed downloads in a row, the fault is not the files'. */
const MOST_FAILURES = 5;

export interface FetchOptions {
  /** Each topic gets a sub-folder of this. */
  folder: string;
  /** The `api.php` of a MediaWiki. */
  api: string;
  /** Videos per topic, those already there included. */
  count: number;
  maxMb: number;
  height?: number;
  /** An address at which Wikimedia can reach whoever runs this. */
  contact?: string;
  onProgress?(share: number, title: string): void;
}

export interface Fetched extends Pick<Choice, 'restrictions'> {
  topic: string;
  path: string;
  credit: Credit;
  isNew: boolean;
}

/** Downloads freely licensed videos, each with its credit beside it for ingest to find. */
export async function fetchFootage(
  topics: string[],
  options: FetchOptions,
): Promise<{ fetched: Fetched[]; skipped: Skipped[] }> {
  const unfit = topics.find((topic) => !/^[^.\s][^/\\:*?"<>|\p{Cc}]{0,79}$/u.test(topic));
  if (unfit !== undefined)
    throw new Error(`${JSON.stringify(unfit)} cannot be a topic, since it must name a folder.`);
  const client = new CommonsClient(options.api, options.contact);
  const limits = { height: options.height ?? HEIGHT.default, mostBytes: options.maxMb * 1e6 };
  const fetched: Fetched[] = [];
  const skipped: Skipped[] = [];
  const seen = new Set<number>();
  let failures = 0;
  for (const [topicIndex, topic] of topics.entries()) {
    let got = 0;
    for await (const page of searchVideos(client, topic)) {
      if (seen.has(page.pageid)) continue;
      seen.add(page.pageid);
      const title = plainTitle(page.title);
      const choice = chooseDownload(page, limits);
      if (typeof choice === 'string') {
        skipped.push({ source: title, reason: choice });
        continue;
      }
      const advance = (share: number): void =>
        options.onProgress?.((topicIndex + (got + share) / options.count) / topics.length, title);
      try {
        const saved = await save(page, choice, join(options.folder, topic), () =>
          download(client, choice, limits, advance),
        );
        fetched.push({ topic, ...saved, credit: choice.credit, restrictions: choice.restrictions });
        failures = 0;
        if (++got === options.count) break;
      } catch (error) {
        const isLocal = isDiskFault(error) || 'syscall' in (error as Error);
        if (isLocal || ++failures === MOST_FAILURES) throw error;
        skipped.push({ source: title, reason: `the download failed: ${(error as Error).message}` });
      }
    }
    if (got === 0) skipped.push({ source: topic, reason: 'no usable video was found for this topic' });
  }
  return { fetched, skipped };
}

async function save(
  { pageid, title }: CommonsPage,
  { url, credit }: Choice,
  folder: string,
  bytes: () => AsyncIterable<Uint8Array>,
): Promise<{ path: string; isNew: boolean }> {
  await mkdir(folder, { recursive: true });
  const stem = `${plainTitle(title)
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '')}-${pageid}`;
  const earlier = (await readdir(folder)).find((name) => name.startsWith(`${stem}.`) && isVideoPath(name));
  const { pathname } = new URL(url, 'https://host.invalid');
  const path = join(folder, earlier ?? stem + (isVideoPath(pathname) ? extname(pathname) : '.webm'));
  // The credit comes first, so that no video is ever there without it.
  if (!existsSync(creditPath(path)))
    await writeStreamAtomically(creditPath(path), [`${JSON.stringify(credit, null, 2)}\n`]);
  if (earlier) return { path, isNew: false };
  await writeStreamAtomically(path, bytes()).catch(async (error) => {
    await rm(creditPath(path));
    throw error;
  });
  return { path, isNew: true };
}

async function* download(
  client: CommonsClient,
  { url, sha1 }: Choice,
  { mostBytes }: Limits,
  onProgress: (share: number) => void,
): AsyncGenerator<Uint8Array> {
  const { headers, body } = await client.get(new URL(url.replace(/^\/\//, 'https://')));
  const startMs = performance.now();
  const totalBytes = Number(headers.get('content-length'));
  const hash = createHash('sha1');
  let doneBytes = 0;
  for await (const chunk of body ?? []) {
    if (/html|json/.test(headers.get('content-type') ?? ''))
      throw new Error('the server sent a page, not a video');
    doneBytes += chunk.length;
    if (Math.max(doneBytes, totalBytes) > mostBytes) throw new Error(`it is over ${mostBytes / 1e6} MB`);
    hash.update(chunk);
    yield chunk;
    onProgress(totalBytes > 0 ? doneBytes / totalBytes : 0);
    const aheadMs = (1000 * doneBytes) / MOST_BYTES_PER_S - (performance.now() - startMs);
    if (aheadMs > 0) await sleep(aheadMs);
  }
  if (doneBytes === 0) throw new Error('it is empty');
  if (sha1 && /^[0-9a-f]{40}$/.test(sha1) && hash.digest('hex') !== sha1)
    throw new Error('its checksum differs');
}
