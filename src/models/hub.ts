import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { explainWrite } from '../files/disk-fault.js';
import { webFetch } from './web-fetch.js';

const DEFAULT_HUB = 'https://huggingface.co';
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;
/** ONNX cannot hold a larger model in one file. */
const LARGEST_FILE_BYTES = 2e9;

export interface DownloadOptions {
  onProgress?: (progress: { name: string; doneBytes: number; totalBytes: number }) => void;
  signal?: AbortSignal;
}

export interface HubModel {
  /** `owner/name`. */
  repository: string;
  /** A commit. Its files never change, so a broken download can resume. */
  revision?: string;
}

export class DownloadError extends Error {}

/** Fetches one of a model's files from Hugging Face, or from `HF_ENDPOINT`. It appears whole or not at all. */
export async function downloadFile(
  { repository, revision }: HubModel,
  file: string,
  path: string,
  { onProgress, signal }: DownloadOptions,
): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || DEFAULT_HUB).replace(/\/+$/, '');
  const draft = `${path}.part`;
  const heldBytes = revision ? ((await stat(draft).catch(() => null))?.size ?? 0) : 0;
  try {
    const response = await webFetch(`${hub}/${repository}/resolve/${revision ?? 'main'}/${file}`, {
      signal,
      headers: { 'accept-encoding': 'identity', ...(heldBytes > 0 && { range: `bytes=${heldBytes}-` }) },
    });
    if (response.status === RANGE_NOT_SATISFIABLE) await rm(draft, { force: true });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`it answered ${response.status} for ${file}`);
    }
    let doneBytes = response.status === PARTIAL_CONTENT ? heldBytes : 0;
    const totalBytes = doneBytes + Number(response.headers.get('content-length'));
    await pipeline(
      response.body as AsyncIterable<Uint8Array>,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          doneBytes += chunk.length;
          if (Math.max(doneBytes, totalBytes) > LARGEST_FILE_BYTES) throw new Error(`${file} is over 2 GB`);
          onProgress?.({ name: repository, doneBytes, totalBytes: Math.max(doneBytes, totalBytes) });
          yield chunk;
        }
      },
      createWriteStream(draft, { flags: doneBytes > 0 ? 'a' : 'w', flush: true }),
    );
    await rename(draft, path);
  } catch (error) {
    signal?.throwIfAborted();
    // A full disk is no fault of the network.
    const explained = explainWrite(error, path);
    if (explained !== error) throw explained;
    const { message } = ((error as Error).cause ?? error) as Error;
    const host = URL.canParse(hub) ? new URL(hub).host : 'HF_ENDPOINT';
    throw new DownloadError(
      `Could not download ${repository} from ${host} (${message || 'no connection'}).`,
      {
        cause: error,
      },
    );
  }
}
