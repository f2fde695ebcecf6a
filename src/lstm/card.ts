import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import type { Film } from './films.js';

/** Names the features that a model reads, and the shape of its card. */
export const MODEL_VERSION = 1;
/** The card travels inside the .onnx file, under this metadata key. */
export const CARD_KEY = 'fovea.card';

export interface DataCredit {
  name: string;
  licence: string;
  credit: string | null;
}

/** Root mean squared error at each horizon, on viewers who were not trained on. */
export interface HeldOutError {
  unit: 'mm' | '% of the mean pupil';
  horizonsS: number[];
  model: number[];
  ridge: number[];
  persistence: number[];
  runningMean: number[];
}

export interface ModelCard {
  version: number;
  data: DataCredit[];
  /** The ids of the sessions in the data, so that erasing a participant can find this model. */
  sessions: string[];
  /** Of the weights: that of the data, unless the user states it. */
  licence: string;
  seed: number;
  viewers: number;
  minutes: number;
  windows: number;
  /** What it learnt to use beside the pupil. It ignores any other input. */
  inputs: ('fixations' | 'light' | 'audience')[];
  simulatedLight: boolean;
  /** The films that it recognises by their light, and remembers. */
  films: Film[];
  /** For each member of the ensemble, the epoch at which it stopped, and the viewers that it never saw. */
  members: { epochs: number; heldOutViewers: number }[];
  error: HeldOutError;
}

/** `name` is for messages. */
export function readCard(model: Uint8Array, name: string): ModelCard {
  let card: ModelCard;
  try {
    const entry = fromBinary(ModelProtoSchema, model).metadataProps.find(({ key }) => key === CARD_KEY);
    card = JSON.parse(entry!.value);
  } catch (cause) {
    throw new Error(`${name} is not a forecast model, or is damaged. \`fovea train\` makes one.`, { cause });
  }
  if (card.version !== MODEL_VERSION) {
    throw new Error(
      `${name} is a model of version ${card.version}, and this Fovea reads version ${MODEL_VERSION}. Update Fovea, or train it again.`,
    );
  }
  return card;
}
