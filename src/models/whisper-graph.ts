// Whisper (Radford et al., 2022): an encoder of log-mel frames, and a decoder that writes tokens while attending to it.
import type { Config } from './architectures.js';
import { Layers } from './layers.js';
import type { Checkpoint } from './safetensors.js';

/** In: `mel` [1, bands, frames], up to 30 s. Out: `sound_keys_<n>` and `sound_values_<n>` for each decoder layer. */
export function buildWhisperEncoder(checkpoint: Checkpoint, config: Config<'whisper'>): Layers {
  const graph = new Layers('whisper-encoder', checkpoint);
  const mel = graph.input('mel', [1, config.num_mel_bins, 'frames']);
  const first = graph.gelu(graph.convolution(mel, 'model.encoder.conv1', { pads: [1, 1] }));
  const second = graph.gelu(graph.convolution(first, 'model.encoder.conv2', { pads: [1, 1], strides: [2] }));
  let tokens = graph.toTokens(second, config.d_model);
  const places = [graph.integers([0]), graph.op('Shape', [tokens], { end: 1 })];
  tokens = graph.add(
    tokens,
    graph.op('Slice', [graph.weight('model.encoder.embed_positions.weight'), ...places]),
  );
  for (const layer of graph.numbered('model.encoder.layers', 'fc1')) {
    const attending = graph.layerNorm(tokens, `${layer}.self_attn_layer_norm`);
    const [queries, keys, values] = ['q', 'k', 'v'].map((part) =>
      graph.linear(attending, `${layer}.self_attn.${part}_proj`),
    );
    const mixed = graph.attendFused(queries!, keys!, values!, config.encoder_attention_heads);
    tokens = feedForward(graph, layer, graph.add(tokens, graph.linear(mixed, `${layer}.self_attn.out_proj`)));
  }
  const sound = graph.layerNorm(tokens, 'model.encoder.layer_norm');
  for (let index = 0; index < config.decoder_layers; index++) {
    for (const part of ['keys', 'values']) {
      const heads = project(
        graph,
        config,
        sound,
        `model.decoder.layers.${index}.encoder_attn.${part[0]}_proj`,
      );
      graph.output(`sound_${part}_${index}`, heads, soundShape(config));
    }
  }
  return graph;
}

/**
 * In: one token's `id` and `position`, the encoder's outputs, and the `past_` caches. Out: the next token's
 * `log_chances`, the `present_` caches, and how each layer's heads attended to the sound, as `attention_<n>`.
 */
export function buildWhisperDecoder(checkpoint: Checkpoint, config: Config<'whisper'>): Layers {
  const { d_model: width, decoder_attention_heads: heads } = config;
  const graph = new Layers('whisper-decoder', checkpoint);
  const vocabulary = graph.weight('model.decoder.embed_tokens.weight');
  let token = graph.add(
    graph.op('Gather', [vocabulary, graph.input('id', [1], 'int32')]),
    graph.op('Gather', [
      graph.weight('model.decoder.embed_positions.weight'),
      graph.input('position', [1], 'int32'),
    ]),
  );
  const attend = (block: string, attending: string, keys: string, values: string): string => {
    const chances = graph.attention(
      project(graph, config, attending, `${block}.q_proj`),
      keys,
      width / heads,
    );
    const mixed = graph.reshape(graph.op('MatMul', [chances, values]), [1, width]);
    token = graph.add(token, graph.linear(mixed, `${block}.out_proj`));
    return chances;
  };

  for (let index = 0; index < config.decoder_layers; index++) {
    const layer = `model.decoder.layers.${index}`;
    const attending = graph.layerNorm(token, `${layer}.self_attn_layer_norm`);
    const own = (part: string): string =>
      graph.cached(
        `${part}_${index}`,
        project(graph, config, attending, `${layer}.self_attn.${part[0]}_proj`),
        [heads],
        width / heads,
      );
    attend(`${layer}.self_attn`, attending, own('keys'), own('values'));
    const sound = (part: string): string => graph.input(`sound_${part}_${index}`, soundShape(config));
    const listening = graph.layerNorm(token, `${layer}.encoder_attn_layer_norm`);
    const chances = attend(`${layer}.encoder_attn`, listening, sound('keys'), sound('values'));
    graph.output(`attention_${index}`, chances, [heads, 1, 'steps']);
    token = feedForward(graph, layer, token);
  }
  const logits = graph.op('Gemm', [graph.layerNorm(token, 'model.decoder.layer_norm'), vocabulary], {
    transB: 1,
  });
  graph.output('log_chances', graph.op('LogSoftmax', [logits]), [1, 'vocabulary']);
  return graph;
}

function soundShape({
  d_model: width,
  decoder_attention_heads: heads,
}: Config<'whisper'>): [number, string, number] {
  return [heads, 'steps', width / heads];
}

/** A linear layer, split into the decoder's heads. */
function project(graph: Layers, config: Config<'whisper'>, tokens: string, name: string): string {
  const [heads, , headWidth] = soundShape(config);
  return graph.op('Transpose', [graph.reshape(graph.linear(tokens, name), [-1, heads, headWidth])], {
    perm: [1, 0, 2],
  });
}

function feedForward(graph: Layers, layer: string, tokens: string): string {
  const hidden = graph.gelu(
    graph.linear(graph.layerNorm(tokens, `${layer}.final_layer_norm`), `${layer}.fc1`),
  );
  return graph.add(tokens, graph.linear(hidden, `${layer}.fc2`));
}
