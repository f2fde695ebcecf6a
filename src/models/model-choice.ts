// Which pretrained model a user means, and what to tell them when it cannot be had.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Architecture } from './architectures.js';
import { DownloadError, type DownloadOptions, type HubModel } from './hub.js';
import { CONFIG_FILE, WEIGHTS_FILE } from './model-files.js';
import { type FileSource, obtainModel, type PretrainedModel } from './pretrained.js';
import { type ModelSession, openSession } from './runtime.js';

export interface ModelOptions extends DownloadOptions {
  /** Where downloaded models are kept. */
  modelsFolder: string;
  /** A known model's name, a folder, or `owner/name` on the hub; undefined for the default. */
  model?: string;
  /** 1 by default. */
  threads?: number;
}

/** The models that can do one job. The first is the default. */
export interface ModelFamily {
  job: string;
  known: readonly [HubModel, ...HubModel[]];
}

export function chooseModel({ job, known }: ModelFamily, choice: string = known[0].repository): FileSource {
  const nameOf = ({ repository }: HubModel): string => repository.split('/')[1]!.toLowerCase();
  const wanted = choice.toLowerCase();
  const match = known.find((model) => [nameOf(model), model.repository.toLowerCase()].includes(wanted));
  if (match) return { name: nameOf(match), from: match };
  if (statSync(choice, { throwIfNoEntry: false })?.isDirectory()) {
    const folder = resolve(choice);
    const weights = statSync(join(folder, WEIGHTS_FILE), { throwIfNoEntry: false });
    return { name: `local-${shortHash([folder, weights?.size, weights?.mtimeMs])}`, from: { folder } };
  }
  if (isRepository(choice)) return { name: choice.replace('/', '--'), from: { repository: choice } };
  throw new Error(
    `There is no ${job} model "${choice}". Give ${known.map(nameOf).join(', ')}, a folder with a model's ` +
      `${CONFIG_FILE} and weights, or the owner/name of one on Hugging Face.`,
  );
}

/** Whether it reads as an `owner/name` on the hub. */
export function isRepository(choice: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(choice);
}

export async function obtainChosen(
  family: ModelFamily,
  architecture: Architecture,
  options: ModelOptions,
): Promise<PretrainedModel & { name: string }> {
  const source = chooseModel(family, options.model);
  const obtaining = obtainModel({ ...source, architecture }, options);
  return { name: source.name, ...(await withWaysOut(obtaining, source, options)) };
}

/** Adds to a failed download what the user can do about it. */
export async function withWaysOut<Result>(
  obtaining: Promise<Result>,
  { name }: FileSource,
  { modelsFolder }: ModelOptions,
): Promise<Result> {
  return obtaining.catch((cause: unknown) => {
    if (!(cause instanceof DownloadError)) throw cause;
    throw new Error(
      `${cause.message} Check the name and the connection, set HF_ENDPOINT to a mirror, or copy the model's ` +
        `files into ${join(modelsFolder, name)}.`,
      { cause },
    );
  });
}

export function openGraph(path: string, threads?: number): Promise<ModelSession> {
  return openSession(path, { threads }).catch((cause: Error) => {
    throw new Error(`Cannot load ${path}. Delete its folder, and it is made again. (${cause.message})`, {
      cause,
    });
  });
}

export function shortHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}
