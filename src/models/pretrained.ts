// A pretrained model becomes a folder with its config.json and an ONNX file, built once from its weights.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { downloadFile, type DownloadOptions, type HubModel } from './hub.js';

/** The number changes with the graphs' inputs and outputs, so that versions of Fovea can share a folder. */
export const ONNX_FILE = 'fovea-1.onnx';
export const WEIGHTS_FILE = 'model.safetensors';
export const CONFIG_FILE = 'config.json';
const LOCK_POLL_MS = 250;
const LOCK_STALE_MS = 20_000;

export type Architecture = 'detr' | 'vit';

export interface ModelSource {
  architecture: Architecture;
  /** Names its folder among the models. */
  name: string;
  from: HubModel | { folder: string };
}

export interface PretrainedModel {
  onnxPath: string;
  /** The name of each class that it tells apart. */
  classNames: string[];
}

export interface PretrainedOptions extends DownloadOptions {
  modelsFolder: string;
  /** For the child process that converts the weights. */
  execArgv?: string[];
}

/** Downloads and converts a model, unless that is done. Processes that ask at once take turns. */
export async function obtainModel(source: ModelSource, options: PretrainedOptions): Promise<PretrainedModel> {
  const { from, architecture } = source;
  const ownFolder = join(options.modelsFolder, source.name);
  const folder = 'folder' in from ? from.folder : ownFolder;
  const [configPath, weightsPath] = [join(folder, CONFIG_FILE), join(folder, WEIGHTS_FILE)];
  const onnxPath = join(existsSync(join(folder, ONNX_FILE)) ? folder : ownFolder, ONNX_FILE);
  const isReady = (): boolean => existsSync(onnxPath) && existsSync(configPath);

  if (!isReady()) {
    const release = await takeTurn(ownFolder, options.signal);
    try {
      if (!isReady()) await make();
    } finally {
      await release().catch(() => {});
    }
  }
  return { onnxPath, classNames: await readClassNames(configPath, architecture) };

  async function make(): Promise<void> {
    const isRemote = !('folder' in from);
    if (isRemote) await downloadFile(from, CONFIG_FILE, configPath, { signal: options.signal });
    await readClassNames(configPath, architecture);
    if (existsSync(onnxPath)) return;
    if (isRemote && !existsSync(weightsPath)) await downloadFile(from, WEIGHTS_FILE, weightsPath, options);
    for (const file of await readdir(ownFolder)) {
      if (file.startsWith(`${ONNX_FILE}.`)) await rm(join(ownFolder, file));
    }
    try {
      await convertInChild(architecture, weightsPath, onnxPath, options);
    } finally {
      // Converted, they are not needed. If they could not be converted, the next run fetches them afresh.
      if (isRemote && !options.signal?.aborted) await rm(weightsPath, { force: true });
    }
  }
}

async function takeTurn(folder: string, signal?: AbortSignal): Promise<() => Promise<void>> {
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

/** Conversion computes for seconds and takes 700 MB, which a playing stream must not feel. */
async function convertInChild(
  architecture: Architecture,
  weightsPath: string,
  onnxPath: string,
  { execArgv = [], signal }: PretrainedOptions,
): Promise<void> {
  const program = new URL('./convert-main.js', import.meta.url);
  const child = fork(program, [architecture, weightsPath, onnxPath], { execArgv, signal, stdio: 'ignore' });
  let problem: unknown;
  child.on('message', (message) => (problem = message));
  const [code, killer] = await once(child, 'close');
  if (code !== 0) throw new Error(`Could not convert the model: ${problem ?? `it ended with ${killer ?? code}.`}`);
}

async function readClassNames(configPath: string, architecture: Architecture): Promise<string[]> {
  let config: { model_type?: string; dilation?: boolean; id2label?: Record<string, string> };
  try {
    config = { ...JSON.parse(await readFile(configPath, 'utf8')) };
  } catch (cause) {
    throw new Error(`Cannot read ${configPath} (${(cause as Error).message}).`, { cause });
  }
  if (config.model_type !== architecture || config.dilation || !config.id2label) {
    const kind = `${config.dilation ? 'dilated ' : ''}${config.model_type ?? 'unknown'}`;
    throw new Error(`${configPath} describes a model of type ${kind}. Fovea needs ${architecture}, with id2label.`);
  }
  return Object.assign([], config.id2label);
}
