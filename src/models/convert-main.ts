// The child process that turns a checkpoint into ONNX files.
import { join } from 'node:path';
import { writeStreamAtomically } from '../files/atomic.js';
import { type Architecture, readConfig } from './architectures.js';
import { buildDetr } from './detr-graph.js';
import { buildLlama } from './llama-graph.js';
import { ENCODER_FILE, ONNX_FILE, WEIGHTS_FILE } from './model-files.js';
import type { OnnxGraph } from './onnx-graph.js';
import { buildResNet } from './resnet-graph.js';
import { type Checkpoint, withCheckpoint } from './safetensors.js';
import { buildSiglip } from './siglip-graph.js';
import { buildVit } from './vit-graph.js';
import { buildWhisperDecoder, buildWhisperEncoder } from './whisper-graph.js';

const [architecture, sourceFolder, outFolder] = process.argv.slice(2) as [Architecture, string, string];

const CONVERTERS: Record<Architecture, () => Promise<void>> = {
  detr: () => save(ONNX_FILE, fromWeights(buildDetr)),
  vit: () => save(ONNX_FILE, fromWeights(buildVit)),
  resnet18: () => save(ONNX_FILE, fromWeights(buildResNet)),
  async whisper() {
    const config = await readConfig(sourceFolder, 'whisper');
    await saveApart(ENCODER_FILE, (checkpoint) => buildWhisperEncoder(checkpoint, config));
    await saveApart(ONNX_FILE, (checkpoint) => buildWhisperDecoder(checkpoint, config));
  },
  async idefics3() {
    const config = await readConfig(sourceFolder, 'idefics3');
    await saveApart(ENCODER_FILE, (checkpoint) => buildSiglip(checkpoint, config));
    await saveApart(ONNX_FILE, (checkpoint) => buildLlama(checkpoint, config.text_config));
  },
};

function fromWeights<Result>(build: (checkpoint: Checkpoint) => Result): Result {
  return withCheckpoint(join(sourceFolder, WEIGHTS_FILE), build);
}

function save(file: string, bytes: Uint8Array): Promise<void> {
  return writeStreamAtomically(join(outFolder, file), [bytes]);
}

/** The weights go first: nothing reads them until the graph that names them is there. */
async function saveApart(file: string, build: (checkpoint: Checkpoint) => OnnxGraph): Promise<void> {
  const graph = fromWeights(build);
  const weightsFile = `${file}.data`;
  await writeStreamAtomically(join(outFolder, weightsFile), graph.takeWeights(weightsFile));
  await save(file, graph.encode());
}

try {
  await CONVERTERS[architecture]();
} catch (error) {
  process.exitCode = 1;
  process.send?.((error as Error).message);
}
