import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeStreamAtomically } from '../../src/files/atomic.js';
import { forecasterFrom } from '../../src/lstm/forecaster.js';
import { type TrainingOptions, trainModel } from '../../src/lstm/train.js';
import type { Viewing } from '../../src/lstm/viewing.js';

/** FOVEA_BENCH_MODELS names a folder that keeps each fold's model. Empty it after any change to training. */
export async function foldModel(name: string, viewings: Viewing[], options: TrainingOptions = {}) {
  const kept = process.env.FOVEA_BENCH_MODELS && join(process.env.FOVEA_BENCH_MODELS, `${name}.onnx`);
  if (kept && existsSync(kept)) return forecasterFrom(readFileSync(kept));
  const { bytes } = await trainModel(viewings, options);
  if (kept) await writeStreamAtomically(kept, [bytes]);
  return forecasterFrom(bytes);
}
