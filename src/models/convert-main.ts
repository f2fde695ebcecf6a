// The child process that turns a checkpoint into an ONNX file.
import writeFileAtomic from 'write-file-atomic';
import { buildDetr } from './detr-graph.js';
import type { Architecture } from './pretrained.js';
import { withCheckpoint } from './safetensors.js';
import { buildVit } from './vit-graph.js';

const [architecture, weightsPath, onnxPath] = process.argv.slice(2) as [Architecture, string, string];
try {
  const bytes = withCheckpoint(weightsPath, { detr: buildDetr, vit: buildVit }[architecture]);
  await writeFileAtomic(onnxPath, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
} catch (error) {
  process.exitCode = 1;
  process.send?.((error as Error).message);
}
