// Fills a prepared set. Each video is written whole as soon as it is done, so a run that stops can be run again.
import { mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Home } from '../../../files/home.js';
import { isNewerVersion } from '../../../files/newer.js';
import type { Skipped } from '../../../library/scan.js';
import { hashFile } from '../../../library/store.js';
import { shortHash } from '../../../models/model-choice.js';
import { UnknownLens } from '../label/lens.js';
import { openSceneVideo, type SceneVideo } from '../label/scene-video.js';
import { findVideos } from './find-videos.js';
import { folderWearer, type PerceiveOptions, perceiveVideo, placeOf } from './perceive.js';
import {
  PREPARED_EXTENSION,
  readPreparedVideo,
  readSetEntry,
  type SetEntry,
  writePreparedVideo,
} from './prepared-set.js';
import type { PreparedVideo } from './prepared-video.js';
import { soundPathsOf } from './scene-sound.js';
import { pretrainedSenses, sensesId, SenseUnavailable } from './senses.js';
import { plainWearer, readWearerTable } from './wearer-table.js';

/** Raised when the same video and options would be perceived differently. */
const REVISION = 2;
const HASH_LENGTH = 16;
const MOST_NAME_LENGTH = 40;

export interface PrepareOptions extends Omit<PerceiveOptions, 'modelsFolder' | 'onProgress'> {
  home: Home;
  /** The path of a table with the columns video and wearer. */
  wearerTable?: string;
  onProgress?: (share: number, source: string) => void;
}

export interface PrepareResult {
  /** `isReused`: an earlier run had prepared it in the same way. */
  videos: (SetEntry & { source: string; isReused: boolean; warnings: string[] })[];
  skipped: Skipped[];
}

/** `paths` are videos, Pupil recordings, or folders of either. */
export async function prepareSet(
  paths: string[],
  folder: string,
  options: PrepareOptions,
): Promise<PrepareResult> {
  const { videos: sources, skipped } = findVideos(paths, options.home);
  const settings = { ...options, modelsFolder: options.home.models };
  const modelsId = sensesId({ ...settings, onProgress: undefined });
  const jobs = await planJobs(sources, skipped, options);
  if (jobs.length > 0) await mkdir(folder, { recursive: true });
  const kept = jobs.length > 0 ? await readdir(folder) : [];
  const senses = options.senses ?? pretrainedSenses({ ...settings, onProgress: options.onDownload });
  const [videos, sourcesByHash]: [PrepareResult['videos'], Map<string, string>] = [[], new Map()];
  try {
    for (const [index, { scene, wearer }] of jobs.entries()) {
      const source = placeOf(scene);
      const hashes: string[] = [];
      for (const path of [...scene.paths, ...soundPathsOf(scene)]) hashes.push(await hashFile(path, options));
      const ending = `.${hashes[0]!.slice(0, HASH_LENGTH)}${PREPARED_EXTENSION}`;
      if (sourcesByHash.has(ending)) {
        skipped.push({ source, reason: `it is a copy of ${sourcesByHash.get(ending)}` });
        continue;
      }
      sourcesByHash.set(ending, source);
      const path = join(
        folder,
        kept.find((name) => name.endsWith(ending) && !name.startsWith('.')) ?? plainName(source) + ending,
      );
      const recipe = shortHash([REVISION, hashes, options.fovDeg, options.lens ?? 'auto', modelsId]);
      const isReused = await reuse(path, recipe, wearer);
      if (!isReused) {
        const onProgress = (share: number): void =>
          options.onProgress?.((index + share) / jobs.length, source);
        const video = await perceiveVideo(scene, { ...settings, senses, wearer, onProgress }).catch(
          (error: Error) => {
            if (error instanceof SenseUnavailable || options.signal?.aborted) throw error;
            skipped.push({ source, reason: error.message });
          },
        );
        if (!video) continue;
        await writePreparedVideo(path, video, recipe);
      }
      videos.push({ ...(await readSetEntry(path)), source, isReused, warnings: scene.warnings });
    }
  } finally {
    if (!options.senses) await senses.close();
  }
  return { videos, skipped };
}

function plainName(source: string): string {
  return basename(source)
    .replace(/^\.|[^\p{L}\p{N}._-]/gu, '_')
    .slice(0, MOST_NAME_LENGTH);
}

/** Finds out what is wrong with the arguments before any of the long work. */
async function planJobs(
  sources: string[],
  skipped: Skipped[],
  options: PrepareOptions,
): Promise<{ scene: SceneVideo; wearer: string }[]> {
  const table = options.wearerTable === undefined ? null : await readWearerTable(options.wearerTable);
  const jobs = [];
  for (const source of sources) {
    const scene = await openSceneVideo(source, options).catch((error: Error) => {
      if (error instanceof UnknownLens) throw error;
      skipped.push({ source, reason: error.message.replace(`${source}: `, '') });
    });
    if (!scene) continue;
    const wearer = table
      ? (table(placeOf(scene)) ?? table(scene.videoPath))
      : (options.wearer ?? folderWearer(scene));
    if (wearer === undefined) throw new Error(`${options.wearerTable} has no row for ${placeOf(scene)}.`);
    jobs.push({ scene, wearer: plainWearer(wearer) });
  }
  return jobs;
}

/** Whether the file is whole and has this recipe. Another wearer is written into it, which needs no new pass. */
async function reuse(path: string, recipe: string, wearer: string): Promise<boolean> {
  const readIfAlike = async (): Promise<PreparedVideo | null> =>
    (await readSetEntry(path)).recipe === recipe ? readPreparedVideo(path) : null;
  const video = await readIfAlike().catch((error: unknown) => {
    if (isNewerVersion(error)) throw error;
    return null;
  });
  if (video && video.wearer !== wearer) await writePreparedVideo(path, { ...video, wearer }, recipe);
  return video !== null;
}
