// DETR (Carion et al., 2020): a ResNet, then a transformer whose queries each answer with one box.
import { Layers } from './layers.js';
import { resNetStages } from './resnet-graph.js';
import type { Checkpoint } from './safetensors.js';

export const DETR_WIDTH = 256;
export const DETR_STRIDE_PX = 32;
const HEADS = 8;
const BACKBONE = 'model.backbone.conv_encoder.model.';

/**
 * In: `pixels` [1, 3, height, width] and `positions` from `detrPositions`.
 * Out, for each query: `features`, `classes` (probabilities, the last for no object) and `boxes` (centre and size, 0..1).
 */
export function buildDetr(checkpoint: Checkpoint): Uint8Array {
  const graph = new Layers('detr', checkpoint);
  const maps = resNetStages(graph, graph.input('pixels', [1, 3, 'height', 'width']), BACKBONE, 4).at(-1)!;
  const positions = graph.input('positions', ['cells', DETR_WIDTH]);
  let memory = graph.toTokens(graph.convolution(maps, 'model.input_projection'), DETR_WIDTH);
  for (const layer of graph.numbered('model.encoder.layers', 'fc1')) {
    memory = attention(graph, `${layer}.self_attn`, memory, positions, memory, positions);
    memory = feedForward(graph, layer, memory);
  }

  const slots = graph.weight('model.query_position_embeddings.weight');
  let queries = graph.times(slots, 0);
  for (const layer of graph.numbered('model.decoder.layers', 'fc1')) {
    queries = attention(graph, `${layer}.self_attn`, queries, slots, queries, slots);
    queries = attention(graph, `${layer}.encoder_attn`, queries, slots, memory, positions);
    queries = feedForward(graph, layer, queries);
  }
  queries = graph.layerNorm(queries, 'model.decoder.layernorm');

  graph.output('features', queries, ['queries', DETR_WIDTH]);
  const classes = graph.op('Softmax', [graph.linear(queries, 'class_labels_classifier')]);
  graph.output('classes', classes, ['queries', 'classes']);
  const hidden = [0, 1].reduce(
    (tokens, index) => graph.op('Relu', [graph.linear(tokens, `bbox_predictor.layers.${index}`)]),
    queries,
  );
  graph.output('boxes', graph.op('Sigmoid', [graph.linear(hidden, 'bbox_predictor.layers.2')]), [
    'queries',
    4,
  ]);
  return graph.encode();
}

/** The sine code of each cell of the backbone's output: half for its row, half for its column. */
export function detrPositions(rows: number, columns: number): Float32Array {
  const half = DETR_WIDTH / 2;
  return new Float32Array(rows * columns * DETR_WIDTH).map((_, at) => {
    const cell = Math.floor(at / DETR_WIDTH);
    const place =
      at % DETR_WIDTH < half ? (Math.floor(cell / columns) + 1) / rows : ((cell % columns) + 1) / columns;
    const angle = (2 * Math.PI * place) / 10_000 ** (((at % half) & ~1) / half);
    return at % 2 === 0 ? Math.sin(angle) : Math.cos(angle);
  });
}

function attention(
  graph: Layers,
  name: string,
  tokens: string,
  places: string,
  source: string,
  sourcePlaces: string,
): string {
  const mixed = graph.attend(
    graph.linear(graph.add(tokens, places), `${name}.q_proj`),
    graph.linear(graph.add(source, sourcePlaces), `${name}.k_proj`),
    graph.linear(source, `${name}.v_proj`),
    DETR_WIDTH,
    HEADS,
  );
  return graph.layerNorm(graph.add(tokens, graph.linear(mixed, `${name}.out_proj`)), `${name}_layer_norm`);
}

function feedForward(graph: Layers, layer: string, tokens: string): string {
  const hidden = graph.op('Relu', [graph.linear(tokens, `${layer}.fc1`)]);
  return graph.layerNorm(
    graph.add(tokens, graph.linear(hidden, `${layer}.fc2`)),
    `${layer}.final_layer_norm`,
  );
}
