// A pretrained model becomes a folder with its settings and ONNX files, built once from its weights.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loaderFlags } from '../files/loader-flags.js';
import { type Architecture, ARCHITECTURES, readConfig } from './architectures.js';
import { downloadFile, type DownloadOptions, type HubModel } from './hub.js';
import { CONFIG_FILE, ONNX_FILE, WEIGHTS_FILE } from './model-files.js';

const LOCK_POLL_MS = 250;
const LOCK_STALE_MS = 20_000;

export interface FileSource {
  /** Names its folder among the models. */
  name: string;
  from: HubModel | { folder: string };
}

export interface ModelSource extends FileSource {
  architecture: Architecture;
}

export interface PretrainedModel {
  /** Holds its config.json, and its tokenizer if it has one. */
  folder: string;
  /** Its main graph. Any other lies beside it. */
  onnxPath: string;
  /** The name of each class that it tells apart. */
  classNames: string[];
}

export interface PretrainedOptions extends DownloadOptions {
  modelsFolder: string;
}

/** Downloads those of a model's files that are missing, and returns the paths of all. */
export async function obtainFiles<const Files extends readonly string[]>(
  { name, from }: FileSource,
  files: Files,
  options: PretrainedOptions,
): Promise<{ [Index in keyof Files]: string }> {
  const folder = 'folder' in from ? from.folder : join(options.modelsFolder, name);
  const missing = (): string[] => files.filter((file) => !existsSync(join(folder, file)));
  if (missing().length > 0) {
    if ('folder' in from) throw new Error(`${folder} lacks the model's ${missing().join(' and ')}.`);
    await inTurn(folder, options.signal, async () => {
      for (const file of missing()) {
        await mkdir(dirname(join(folder, file)), { recursive: true });
        // Settings arrive too quickly for a progress bar.
        const onProgress = file.endsWith('.json') ? undefined : options.onProgress;
        await downloadFile(from, file, join(folder, file), { signal: options.signal, onProgress });
      }
    });
  }
  return files.map((file) => join(folder, file)) as { [Index in keyof Files]: string };
}

/** Downloads and converts a model, unless that is done. Processes that ask at once take turns. */
export async function obtainModel(source: ModelSource, options: PretrainedOptions): Promise<PretrainedModel> {
  const { from, architecture } = source;
  const ownFolder = join(options.modelsFolder, source.name);
  const folder = 'folder' in from ? from.folder : ownFolder;
  const weightsPath = join(folder, WEIGHTS_FILE);
  const onnxPath = join(existsSync(join(folder, ONNX_FILE)) ? folder : ownFolder, ONNX_FILE);

  await obtainFiles(source, [CONFIG_FILE], options);
  const config = await readConfig(folder, architecture).catch(async (error: unknown) => {
    // A proxy's login page must not stand in for it next time.
    if (!('folder' in from)) await rm(join(folder, CONFIG_FILE), { force: true });
    throw error;
  });
  await obtainFiles(source, ARCHITECTURES[architecture].files, options);
  if (!existsSync(onnxPath)) await inTurn(ownFolder, options.signal, convert);
  return { folder, onnxPath, classNames: Object.assign([], 'id2label' in config ? config.id2label : {}) };

  async function convert(): Promise<void> {
    if (existsSync(onnxPath)) return;
    const isRemote = !('folder' in from);
    if (isRemote && !existsSync(weightsPath)) await downloadFile(from, WEIGHTS_FILE, weightsPath, options);
    if (!existsSync(weightsPath)) throw new Error(`${folder} lacks the model's ${WEIGHTS_FILE}.`);
    try {
      await convertInChild([architecture, folder, ownFolder], options);
    } finally {
      // Converted, they are not needed. If they could not be converted, the next run fetches them afresh.
      if (isRemote && !options.signal?.aborted) await rm(weightsPath, { force: true });
    }
  }
}

async function inTurn(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<void>,
): Promise<void> {
  const release = await takeTurn(folder, signal);
  try {
    await work();
  } finally {
    await release().catch(() => {});
  }
}

async function takeTurn(folder: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  // Importing it hooks the process's signals, which a program that has its models should be spared.
  const { lock } = await import('proper-lockfile');
  await mkdir(folder, { recursive: true });
  for (;;) {
    try {
      // A laptop that slept loses its lock, which is no reason to crash: the result is written atomically.
      return await lock(folder, { stale: LOCK_STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      await sleep(LOCK_POLL_MS, null, { signal });
    }
  }
}

/** Conversion computes for seconds and takes a gigabyte, which a playing stream must not feel. */
async function convertInChild(args: string[], { signal }: PretrainedOptions): Promise<void> {
  const program = new URL('./convert-main.js', import.meta.url);
  const child = fork(program, args, { execArgv: loaderFlags(), signal, stdio: 'ignore' });
  let problem: unknown;
  child.on('message', (message) => (problem = message));
  const [code, killer] = await once(child, 'close');
  if (code !== 0)
    throw new Error(`Could not convert the model: ${problem ?? `it ended with ${killer ?? code}.`}`);
}
