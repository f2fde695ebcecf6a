// A model is one .onnx file. Its ablations lie beside it, as <name>.no-sound.onnx and so on.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { writeTogether } from '../../../files/atomic.js';
import type { Home } from '../../../files/home.js';
import { modelPath } from '../../../lstm/save-model.js';
import { HeadModel } from './head-model.js';
import type { TrainedHeadModel } from './train.js';
import { ABLATIONS, type Variant } from './variants.js';

/** The name of the model that comes with Fovea, which was trained on rendered conversations. */
export const SHIPPED_MODEL = 'rendered';
/** Stands for forecasting from head motion alone. */
export const MOTION_MODEL = 'motion';
export const RESERVED_NAMES = [SHIPPED_MODEL, MOTION_MODEL];
export const SHIPPED_PATH = fileURLToPath(new URL('../../../../models/head-rendered.onnx', import.meta.url));

/** A bare name means the shipped model, or one in the home. Anything else is a path. */
export function headModelPath(nameOrPath: string, home: Home): string {
  return nameOrPath === SHIPPED_MODEL ? SHIPPED_PATH : modelPath(nameOrPath, home);
}

export async function openHeadModel(path: string): Promise<HeadModel> {
  if (!existsSync(path)) {
    throw new Error(
      `There is no head model at ${path}. "fovea head train" makes one, or give --model ${SHIPPED_MODEL}.`,
    );
  }
  return HeadModel.open(await readFile(path), path);
}

/** Those that were trained with the model at `path`. Files from an earlier training are passed over. */
export async function openAblations(path: string, model: HeadModel): Promise<Map<Variant, HeadModel>> {
  const ablations = new Map<Variant, HeadModel>();
  for (const variant of ABLATIONS.filter((name) => existsSync(variantPath(path, name)))) {
    const ablation = await openHeadModel(variantPath(path, variant));
    if (ablation.contents.card.trainingId === model.contents.card.trainingId)
      ablations.set(variant, ablation);
    else await ablation.close();
  }
  return ablations;
}

/** Returns the files that it wrote, the full model first. */
export async function saveHeadModel({ files }: TrainedHeadModel, path: string): Promise<string[]> {
  const writes = [...files].map(([variant, bytes]) => ({
    path: variantPath(path, variant),
    content: () => [bytes],
  }));
  await writeTogether(writes);
  return writes.map((write) => write.path);
}

function variantPath(path: string, variant: Variant): string {
  return variant === 'full' ? path : path.replace(/\.onnx$/i, `.${variant}.onnx`);
}
