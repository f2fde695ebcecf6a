import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chooseModel, isRepository } from '../models/model-choice.js';
import { CONFIG_FILE, WEIGHTS_FILE } from '../models/model-files.js';
import type { ModelSource } from '../models/pretrained.js';

const DEFAULT_DETECTOR = 'detr-resnet-50';

const PROPOSER = {
  architecture: 'detr',
  name: DEFAULT_DETECTOR,
  from: { repository: 'facebook/detr-resnet-50', revision: '1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b' },
} satisfies ModelSource;

const NAMER = {
  architecture: 'vit',
  name: 'vit-base-patch16-224',
  from: { repository: 'google/vit-base-patch16-224', revision: '3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3' },
} satisfies ModelSource;

/** One model draws boxes, and the other says what is in them. */
export interface DetectorChoice {
  proposer: ModelSource;
  namer: ModelSource;
}

/** Reads the `detector` option: the default's name, a folder, or a repository on the hub. */
export function chooseDetector(detector: string = DEFAULT_DETECTOR): DetectorChoice {
  if ([DEFAULT_DETECTOR, PROPOSER.from.repository].includes(detector.toLowerCase())) {
    return { proposer: PROPOSER, namer: NAMER };
  }
  if (statSync(detector, { throwIfNoEntry: false })?.isDirectory()) return inFolder(resolve(detector));
  if (isRepository(detector)) return { proposer: otherProposer(detector), namer: NAMER };
  throw new Error(
    `There is no detector "${detector}". Give ${DEFAULT_DETECTOR}, a folder, or the owner/name of a DETR ` +
      'model on Hugging Face; --detector motion needs no model.',
  );
}

function otherProposer(choice: string): ModelSource {
  return { ...PROPOSER, ...chooseModel({ job: 'detector', known: [PROPOSER.from] }, choice) };
}

function inFolder(folder: string): DetectorChoice {
  const holdsModel = (path: string): boolean => existsSync(join(path, CONFIG_FILE));
  const localCopy = (source: ModelSource): ModelSource | null =>
    holdsModel(join(folder, source.name)) ? { ...source, from: { folder: join(folder, source.name) } } : null;
  const namer = localCopy(NAMER) ?? NAMER;
  const proposer = localCopy(PROPOSER);
  if (proposer) return { proposer, namer };
  if (!holdsModel(folder) || !existsSync(join(folder, WEIGHTS_FILE))) {
    throw new Error(
      `${folder} holds no model. It needs the sub-folders ${PROPOSER.name} and ${NAMER.name}, or a DETR ` +
        "model's config.json and model.safetensors; --detector motion needs no model.",
    );
  }
  return { proposer: otherProposer(folder), namer };
}
