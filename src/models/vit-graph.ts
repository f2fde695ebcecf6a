// The Vision Transformer (Dosovitskiy et al., 2021), with its large matrices in bytes.
import { Layers } from './layers.js';
import type { Checkpoint } from './safetensors.js';

export const VIT_SIDE_PX = 224;
const HEAD_WIDTH = 64;
const NORM_EPSILON = 1e-12;

/** In: `pixels` [1, 3, 224, 224] in -1..1. Out: the picture's `features`, and its `classes` as probabilities. */
export function buildVit(checkpoint: Checkpoint): Uint8Array {
  const graph = new Layers('vit', checkpoint);
  const projection = 'vit.embeddings.patch_embeddings.projection';
  const [width, , patchPx] = checkpoint.get(`${projection}.weight`).shape as [number, number, number];
  const pixels = graph.input('pixels', [1, 3, VIT_SIDE_PX, VIT_SIDE_PX]);
  const patches = graph.convolution(pixels, projection, { strides: [patchPx, patchPx] });
  let tokens = graph.add(
    graph.op(
      'Concat',
      [graph.weight('vit.embeddings.cls_token', [1, width]), graph.toTokens(patches, width)],
      {
        axis: 0,
      },
    ),
    graph.weight('vit.embeddings.position_embeddings', [(VIT_SIDE_PX / patchPx) ** 2 + 1, width]),
  );
  const classToken = (all: string): string => graph.op('Gather', [all, graph.integers([0])]);
  const hasLayer = (index: number): boolean =>
    checkpoint.has(`vit.encoder.layer.${index}.output.dense.weight`);

  for (let index = 0; hasLayer(index); index++) {
    const layer = `vit.encoder.layer.${index}`;
    const project = graph.byteLinears(graph.layerNorm(tokens, `${layer}.layernorm_before`, NORM_EPSILON));
    const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
      project(`${layer}.attention.attention.${part}`),
    );
    let mixed = graph.attend(queries!, keys!, values!, width, width / HEAD_WIDTH);
    // Only the class token is read at the end.
    if (!hasLayer(index + 1)) [tokens, mixed] = [classToken(tokens), classToken(mixed)];
    tokens = graph.add(tokens, graph.byteLinears(mixed)(`${layer}.attention.output.dense`));
    const normalised = graph.layerNorm(tokens, `${layer}.layernorm_after`, NORM_EPSILON);
    const hidden = graph.gelu(graph.byteLinears(normalised)(`${layer}.intermediate.dense`));
    tokens = graph.add(tokens, graph.byteLinears(hidden)(`${layer}.output.dense`));
  }

  const features = graph.layerNorm(tokens, 'vit.layernorm', NORM_EPSILON);
  graph.output('features', features, [1, width]);
  graph.output('classes', graph.op('Softmax', [graph.linear(features, 'classifier')]), [1, 'classes']);
  return graph.encode();
}
