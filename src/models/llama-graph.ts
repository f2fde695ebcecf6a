// SmolVLM's language model, a Llama (Touvron et al., 2023). It stays in floats: with rounded activations, a
// text's likelihood would change with the other texts in its pass.
import type { Config } from './architectures.js';
import { Layers } from './layers.js';
import type { Checkpoint } from './safetensors.js';

export type LlamaConfig = Config<'idefics3'>['text_config'];

const MODEL = 'model.text_model';

/**
 * In, for each new token: `ids`, `positions`, and where `is_text` is 0, a row of `pictures` to take its place.
 * `mask` is added to its attention to the cached and the new tokens, so one pass can hold many texts.
 * Out: `log_chances` of the token after each of `rows`, and each `past_` cache grown into `present_`.
 */
export function buildLlama(checkpoint: Checkpoint, config: LlamaConfig): Layers {
  const {
    hidden_size: width,
    num_attention_heads: heads,
    num_key_value_heads: groups,
    head_dim: headWidth,
  } = config;
  const graph = new Layers('llama', checkpoint);
  const normalise = (value: string, name: string): string =>
    graph.op('SimplifiedLayerNormalization', [value, graph.weight(`${name}.weight`)], {
      epsilon: { float: config.rms_norm_eps },
    });
  const rotate = rotaryPositions(graph, config);
  const mask = graph.input('mask', ['new', 'all']);
  const words = graph.op('Gather', [
    graph.weight(`${MODEL}.embed_tokens.weight`),
    graph.input('ids', ['new'], 'int32'),
  ]);
  let tokens = graph.add(
    graph.op('Mul', [words, graph.input('is_text', ['new', 1])]),
    graph.input('pictures', ['new', width]),
  );

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `${MODEL}.layers.${index}`;
    const attending = normalise(tokens, `${layer}.input_layernorm`);
    // As [groups, heads that share the group's keys, tokens, headWidth].
    const project = (part: string, sharing: number): string => {
      const projected = graph.linear(attending, `${layer}.self_attn.${part}_proj`);
      return graph.op('Transpose', [graph.reshape(projected, [-1, groups, sharing, headWidth])], {
        perm: [1, 2, 0, 3],
      });
    };
    const keys = graph.cached(`keys_${index}`, rotate(project('k', 1)), [groups, 1], headWidth);
    const values = graph.cached(`values_${index}`, project('v', 1), [groups, 1], headWidth);
    const chances = graph.attention(rotate(project('q', heads / groups)), keys, headWidth, mask);
    const mixed = graph.op('Transpose', [graph.op('MatMul', [chances, values])], { perm: [2, 0, 1, 3] });
    tokens = graph.add(
      tokens,
      graph.linear(graph.reshape(mixed, [-1, heads * headWidth]), `${layer}.self_attn.o_proj`),
    );

    const feeding = normalise(tokens, `${layer}.post_attention_layernorm`);
    const gate = graph.linear(feeding, `${layer}.mlp.gate_proj`);
    const opened = graph.op('Mul', [gate, graph.op('Sigmoid', [gate])]);
    const hidden = graph.op('Mul', [opened, graph.linear(feeding, `${layer}.mlp.up_proj`)]);
    tokens = graph.add(tokens, graph.linear(hidden, `${layer}.mlp.down_proj`));
  }

  const asked = graph.op('Gather', [tokens, graph.input('rows', ['rows'], 'int32')]);
  const logits = graph.linear(normalise(asked, `${MODEL}.norm`), 'lm_head');
  graph.output('log_chances', graph.op('LogSoftmax', [logits]), ['rows', 'vocabulary']);
  return graph;
}

/** Turns each pair of a head's values, half a head apart, by an angle that grows with the token's position. */
function rotaryPositions(
  graph: Layers,
  { head_dim: width, rope_theta: base }: LlamaConfig,
): (heads: string) => string {
  const half = width / 2;
  const places = Array.from({ length: width }, (_, at) => at);
  const rates = places.map((at) => (at < half ? -1 : 1) * base ** (-(at % half) / half));
  const angles = graph.op('Mul', [graph.input('positions', ['new', 1]), graph.floats(rates, [width])]);
  const [cosines, sines] = [graph.op('Cos', [angles]), graph.op('Sin', [angles])];
  const [start, middle, end, lastAxis] = [0, half, width, -1].map((value) => graph.integers([value]));
  return (heads) => {
    const halves = [
      graph.op('Slice', [heads, middle!, end!, lastAxis!]),
      graph.op('Slice', [heads, start!, middle!, lastAxis!]),
    ];
    const partners = graph.op('Concat', halves, { axis: -1 });
    return graph.add(graph.op('Mul', [heads, cosines]), graph.op('Mul', [partners, sines]));
  };
}
