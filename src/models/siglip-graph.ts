// SmolVLM's eyes: SigLIP (Zhai et al., 2023) with its large matrices in bytes, and the connector that turns
// squares of patches into the language model's tokens.
import type { Config } from './architectures.js';
import { Layers } from './layers.js';
import type { Checkpoint } from './safetensors.js';

const TOWER = 'model.vision_model';

/**
 * In: `pixels` [1, 3, side, side] in -1..1, up to the side that the model was trained on. Out: `tokens`, as many
 * for any side: the language model has only ever seen the full grid, so a smaller one is enlarged to it.
 */
export function buildSiglip(checkpoint: Checkpoint, config: Config<'idefics3'>): Layers {
  const { hidden_size: width, num_attention_heads: heads, layer_norm_eps: epsilon } = config.vision_config;
  const { image_size: fullPx, patch_size: patchPx } = config.vision_config;
  const graph = new Layers('siglip', checkpoint);
  const pixels = graph.input('pixels', [1, 3, 'side', 'side']);
  const patches = graph.convolution(pixels, `${TOWER}.embeddings.patch_embedding`, {
    strides: [patchPx, patchPx],
  });
  const [grid, fullGrid] = [
    graph.op('Shape', [patches]),
    graph.integers([1, width, fullPx / patchPx, fullPx / patchPx]),
  ];
  const resize = (tokens: string, from: string, to: string): string =>
    graph.op('Resize', [graph.op('Reshape', [graph.op('Transpose', [tokens]), from]), '', '', to], {
      mode: 'linear',
    });

  const linears = (tokens: string): ((name: string) => string) => graph.byteLinears(tokens, { spread: true });

  const places = resize(graph.weight(`${TOWER}.embeddings.position_embedding.weight`), fullGrid, grid);
  let tokens = graph.toTokens(graph.add(patches, places), width);
  for (const layer of graph.numbered(`${TOWER}.encoder.layers`, 'mlp.fc1')) {
    const project = linears(graph.layerNorm(tokens, `${layer}.layer_norm1`, epsilon));
    const [queries, keys, values] = ['q', 'k', 'v'].map((part) => project(`${layer}.self_attn.${part}_proj`));
    const mixed = graph.attendFused(queries!, keys!, values!, heads);
    tokens = graph.add(tokens, linears(mixed)(`${layer}.self_attn.out_proj`));
    const hidden = linears(graph.layerNorm(tokens, `${layer}.layer_norm2`, epsilon))(`${layer}.mlp.fc1`);
    tokens = graph.add(tokens, linears(graph.op('com.microsoft.FastGelu', [hidden]))(`${layer}.mlp.fc2`));
  }

  const maps = resize(graph.layerNorm(tokens, `${TOWER}.post_layernorm`, epsilon), grid, fullGrid);
  const squares = graph.op('SpaceToDepth', [maps], { blocksize: config.scale_factor });
  const joined = graph.toTokens(squares, width * config.scale_factor ** 2);
  const connected = graph.linear(joined, 'model.connector.modality_projection.proj');
  graph.output('tokens', connected, ['tokens', config.text_config.hidden_size]);
  return graph;
}
