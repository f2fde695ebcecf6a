import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { z } from 'zod';
import { isNewerVersion, refuseNewer } from '../../../files/newer.js';
import { motionModelSchema } from '../motion/forecaster.js';
import { lookProjectionSchema } from './look.js';
import { VARIANT_NAMES } from './variants.js';

/** Names the inputs that a model reads, and the shape of its card. */
const HEAD_MODEL_VERSION = 1;
const METADATA_KEY = 'fovea.head';

const cardSchema = z.object({
  variant: z.enum(VARIANT_NAMES),
  /** The same for a model and the ablations that were trained with it. */
  trainingId: z.string(),
  /** What it was trained on. */
  footage: z.enum(['real', 'rendered', 'real and rendered']),
  /** Those it was trained on, whom an evaluation leaves out. */
  wearers: z.array(z.string()),
  minutes: z.number(),
  seed: z.number(),
  steps: z.number(),
  /** The step whose weights did best on the checks. At 0 the network adds nothing to the motion path. */
  keptStep: z.number(),
});
export type HeadModelCard = z.infer<typeof cardSchema>;

const contentsSchema = z.object({ card: cardSchema, motion: motionModelSchema, look: lookProjectionSchema });
/** What travels in the .onnx file beside the network. */
export type ModelContents = z.infer<typeof contentsSchema>;

export function toMetadata(contents: ModelContents): Record<string, string> {
  return { [METADATA_KEY]: JSON.stringify({ version: HEAD_MODEL_VERSION, ...contents }) };
}

/** `name` is for messages. */
export function readContents(model: Uint8Array, name: string): ModelContents {
  try {
    const entry = fromBinary(ModelProtoSchema, model).metadataProps.find(({ key }) => key === METADATA_KEY);
    const contents = JSON.parse(entry!.value);
    refuseNewer(contents.version, HEAD_MODEL_VERSION);
    return contentsSchema.parse(contents);
  } catch (cause) {
    const reason = isNewerVersion(cause)
      ? (cause as Error).message
      : 'it is not a head model, or is damaged. "fovea head train" makes one';
    throw new Error(`Cannot use ${name}: ${reason}.`, { cause });
  }
}

export function footageOf(videos: readonly { rendered: boolean }[]): HeadModelCard['footage'] {
  if (videos.every(({ rendered }) => rendered)) return 'rendered';
  return videos.some(({ rendered }) => rendered) ? 'real and rendered' : 'real';
}
