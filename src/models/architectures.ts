// The kinds of model that Fovea can convert, by the `model_type` in their config.json.
import { join } from 'node:path';
import { z } from 'zod';
import { CONFIG_FILE, GENERATION_FILE, readSettings, TOKENIZER_FILE } from './model-files.js';

const size = z.int().positive();
const classifier = z.object({
  id2label: z.record(z.string(), z.string()),
  dilation: z.literal(false).nullish(),
});

// A config.json may leave out what equals the default of its class in the transformers library.
const idefics3 = z.object({
  scale_factor: size,
  vision_config: z.object({
    hidden_size: size,
    num_attention_heads: size.default(16),
    image_size: size,
    patch_size: size,
    layer_norm_eps: z.number().default(1e-6),
  }),
  text_config: z.object({
    hidden_size: size,
    num_hidden_layers: size.default(32),
    num_attention_heads: size.default(32),
    num_key_value_heads: size,
    head_dim: size,
    max_position_embeddings: size,
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number(),
    rope_scaling: z.null().optional(),
  }),
});

const whisper = z.object({
  d_model: size,
  encoder_attention_heads: size,
  decoder_attention_heads: size,
  decoder_layers: size,
  num_mel_bins: size,
  max_source_positions: size,
  max_target_positions: size,
});

/** `files` are needed beside the config and the weights. */
export const ARCHITECTURES = {
  detr: { schema: classifier, files: [] },
  vit: { schema: classifier, files: [] },
  resnet18: { schema: z.object({}), files: [] },
  idefics3: { schema: idefics3, files: [TOKENIZER_FILE] },
  whisper: { schema: whisper, files: [TOKENIZER_FILE, GENERATION_FILE] },
};

export type Architecture = keyof typeof ARCHITECTURES;
export type Config<Kind extends Architecture> = z.infer<(typeof ARCHITECTURES)[Kind]['schema']>;

export async function readConfig<Kind extends Architecture>(
  folder: string,
  kind: Kind,
): Promise<Config<Kind>> {
  const path = join(folder, CONFIG_FILE);
  const config = await readSettings(path);
  // The timm library has its own word for it.
  const type = config.model_type ?? config.architecture ?? 'unknown';
  if (type !== kind) {
    throw new Error(`${path} describes a model of type ${type}. Fovea needs ${kind}.`);
  }
  const { data, error } = ARCHITECTURES[kind].schema.safeParse(config);
  if (error) {
    const { path: field, message } = error.issues[0]!;
    throw new Error(`Fovea cannot run the model of ${path}: see its ${field.join('.')} (${message}).`);
  }
  return data as Config<Kind>;
}
