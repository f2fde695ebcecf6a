import { createHash } from 'node:crypto';
import { getHeapStatistics } from 'node:v8';
import { sum } from 'd3-array';
import { seededRandom } from '../../../math/random.js';
import { clamp } from '../../../math/scalar.js';
import { exportNetwork } from '../../../models/network-onnx.js';
import { fitMotion, motionForecaster } from '../motion/forecaster.js';
import type { HeadTrace } from '../motion/trace.js';
import { readPreparedVideo, type SetEntry } from '../prepare/prepared-set.js';
import { SEGMENT_S } from '../prepare/prepared-video.js';
import { footageOf, type HeadModelCard, type ModelContents, toMetadata } from './card.js';
import { type PretrainedEncoders, withProjection } from './encoders.js';
import { type EncodedVideo, encodeVideo, traceInPlace } from './examples.js';
import { BATCH_SIZE, examplesOf, fitNetwork } from './fit.js';
import { fitLookProjection, type PatchFeatures } from './look.js';
import { HEAD_NETWORK } from './network.js';
import { type Variant, VARIANT_NAMES, VARIANTS } from './variants.js';

const USUAL_EPOCHS = 8;
const [FEWEST_USUAL_STEPS, MOST_USUAL_STEPS] = [50, 30_000];
const SAMPLED_PICTURES = 256;
/** Every scene stays in memory. This leaves room to spare. */
const HEAP_MB_AN_HOUR = 160;

export interface HeadTrainingOptions {
  seed?: number;
  /** By default, enough to show each example eight times. */
  steps?: number;
  /** Also trains each variant that lacks a sense, from the same seed and for as many steps. */
  ablations?: boolean;
  /** Each takes a share, 0..1. Training starts once the videos are encoded. */
  onEncoding?: (share: number) => void;
  onTraining?: (share: number, variantTitle: string) => void;
}

export interface TrainedHeadModel {
  card: HeadModelCard;
  /** The .onnx file of each variant that was trained. */
  files: Map<Variant, Uint8Array>;
}

/** Sets aside a share of the wearers: at least one if there are two, and never all. */
export function holdOut(
  videos: readonly SetEntry[],
  share: number,
  seed: number,
): Record<'training' | 'heldOut', SetEntry[]> {
  const wearers = seededRandom(seed).shuffle(wearersOf(videos));
  const aside = wearers.slice(
    0,
    share === 0 ? 0 : clamp(Math.round(share * wearers.length), 1, wearers.length - 1),
  );
  return {
    training: videos.filter(({ wearer }) => !aside.includes(wearer)),
    heldOut: videos.filter(({ wearer }) => aside.includes(wearer)),
  };
}

export async function trainHeadModel(
  videos: readonly SetEntry[],
  encoders: PretrainedEncoders,
  { seed = 1, onEncoding, onTraining, ...options }: HeadTrainingOptions = {},
): Promise<TrainedHeadModel> {
  const { encoded, ...fitted } = await encodeSet(videos, encoders, { seed, onEncoding });
  const examples = examplesOf(encoded);
  if (examples.length === 0) {
    throw new Error(
      'Nobody is in view while the wearer stays in place, so there is no conversation to learn from.',
    );
  }
  const usualSteps = Math.round((USUAL_EPOCHS * examples.length) / BATCH_SIZE);
  const steps = options.steps ?? clamp(usualSteps, FEWEST_USUAL_STEPS, MOST_USUAL_STEPS);
  const card: HeadModelCard = {
    variant: 'full',
    trainingId: createHash('sha256')
      .update(JSON.stringify([fitted, seed, steps]))
      .digest('hex')
      .slice(0, 8),
    footage: footageOf(videos),
    wearers: wearersOf(videos),
    minutes: Math.round(sum(videos, ({ segments }) => segments.length * SEGMENT_S) / 6) / 10,
    seed,
    steps,
    keptStep: 0,
  };
  const files = new Map<Variant, Uint8Array>();
  const variants = options.ablations ? VARIANT_NAMES : ['full' as const];
  for (const variant of variants) {
    const senses = VARIANTS[variant];
    const onStep = (step: number): void =>
      onTraining?.((files.size + step / steps) / variants.length, senses.title);
    const { weights, step: keptStep } = await fitNetwork(examples, { senses, steps, seed, onStep });
    if (variant === 'full') card.keptStep = keptStep;
    files.set(
      variant,
      exportNetwork(HEAD_NETWORK, weights, toMetadata({ card: { ...card, variant, keptStep }, ...fitted })),
    );
  }
  return { card, files };
}

/** Refuses a set that cannot be trained on. Quick, so call it before downloading anything. */
export function checkTrainingSet(videos: readonly SetEntry[]): void {
  const hours = sum(videos, ({ durationS }) => durationS) / 3600;
  const neededMb = Math.ceil(hours * HEAP_MB_AN_HOUR);
  if (neededMb > getHeapStatistics().heap_size_limit / 2 ** 20) {
    throw new Error(
      `Training on ${hours.toFixed(0)} hours needs more memory than Node may use. ` +
        `Set NODE_OPTIONS=--max-old-space-size=${neededMb}, or give fewer videos.`,
    );
  }
  if (videos.every(({ segments }) => segments.length === 0)) {
    throw new Error(
      `No video has ${SEGMENT_S} s in which the wearer stays in place and the picture has texture.`,
    );
  }
}

/** Reads each video twice, so that only one is in memory at a time: to fit the fixed parts, then to apply them. */
async function encodeSet(
  videos: readonly SetEntry[],
  encoders: PretrainedEncoders,
  { seed, onEncoding }: HeadTrainingOptions,
): Promise<Omit<ModelContents, 'card'> & { encoded: EncodedVideo[] }> {
  checkTrainingSet(videos);
  const useful = videos.filter(({ segments }) => segments.length > 0);
  const traces: HeadTrace[] = [];
  const pictures: PatchFeatures[] = [];
  for (const [at, { path }] of useful.entries()) {
    onEncoding?.(0);
    const video = await readPreparedVideo(path);
    traces.push(traceInPlace(video));
    const thumbnails = seededRandom(at).shuffle(
      video.moments.flatMap(({ thumbnail }) => (thumbnail ? [thumbnail] : [])),
    );
    const wanted = Math.ceil((SAMPLED_PICTURES * (at + 1)) / useful.length) - pictures.length;
    for (const thumbnail of thumbnails.slice(0, wanted)) pictures.push(await encoders.patches(thumbnail));
  }
  const [motion, look] = [fitMotion(traces, seed), fitLookProjection(pictures)];
  const encoded: EncodedVideo[] = [];
  for (const [at, { path }] of useful.entries()) {
    onEncoding?.(at / useful.length);
    encoded.push(
      await encodeVideo(
        await readPreparedVideo(path),
        withProjection(encoders, look),
        motionForecaster(motion),
      ),
    );
  }
  return { motion, look, encoded };
}

export function wearersOf(videos: readonly SetEntry[]): string[] {
  return [...new Set(videos.map(({ wearer }) => wearer))].sort();
}
