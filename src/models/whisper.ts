// Runs the graphs of whisper-graph.ts on one window of sound, always taking the likeliest token.
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { type Config, readConfig } from './architectures.js';
import { ByteTokenizer } from './byte-tokenizer.js';
import { likeliest } from './continuations.js';
import { emptyCache, grownCache } from './key-value-cache.js';
import { LEAST_LOG_POWER, MEL_HOP_S, type Spectrogram } from './log-mel.js';
import { openGraph } from './model-choice.js';
import { ENCODER_FILE, GENERATION_FILE, readSettings } from './model-files.js';
import type { PretrainedModel } from './pretrained.js';
import { findEcho, findLoop } from './repetition.js';
import { type FloatTensor, type ModelSession, rowsOf } from './runtime.js';

/** The encoder gives one step for two frames. */
export const STEP_S = 2 * MEL_HOP_S;
/** Whisper hears this many powers of ten below a window's loudest band. */
const HEARD_RANGE = 8;

const generationSchema = z.object({
  suppress_tokens: z.array(z.int()).default([]),
  begin_suppress_tokens: z.array(z.int()).default([]),
  /** Models of English alone have none. */
  lang_to_id: z.record(z.string(), z.int()).default({}),
  /** The layer and head of those whose attention follows the speech in time. */
  alignment_heads: z.array(z.tuple([z.int(), z.int()])).min(1),
});

export interface HearingOptions {
  /** The sound is padded with silence to this many. */
  steps: number;
  lastSoundStep: number;
  maxTokens: number;
  /** The likeliest by default. */
  language?: string;
}

export interface Hearing {
  language: string;
  /** The model's probability that nobody speaks. */
  noSpeech: number;
  tokens: { id: number; logChance: number }[];
  /** For each token and for the end after them: each alignment head's attention to each step. */
  attention: Float32Array[][];
  /** False if it fell into a loop, of which one turn is kept, or ran out of tokens. */
  isComplete: boolean;
}

export class Whisper {
  private constructor(
    readonly config: Config<'whisper'>,
    readonly tokenizer: ByteTokenizer,
    private readonly generation: z.infer<typeof generationSchema>,
    private readonly encoder: ModelSession,
    private readonly decoder: ModelSession,
  ) {}

  static async open({ folder, onnxPath }: PretrainedModel, threads?: number): Promise<Whisper> {
    const path = join(folder, GENERATION_FILE);
    const { data: generation, error } = generationSchema.safeParse(await readSettings(path));
    if (error) throw new Error(`${path} has no usable ${error.issues[0]!.path[0]!.toString()}.`);
    return new Whisper(
      await readConfig(folder, 'whisper'),
      await ByteTokenizer.open(folder),
      generation,
      await openGraph(join(dirname(onnxPath), ENCODER_FILE), threads),
      await openGraph(onnxPath, threads),
    );
  }

  /** Such as `en`. */
  get languages(): string[] {
    const languages = Object.keys(this.generation.lang_to_id).map((token) => token.slice(2, -2));
    return languages.length > 0 ? languages : ['en'];
  }

  async hear(mel: Spectrogram, options: HearingOptions): Promise<Hearing> {
    const { tokenizer, generation, config } = this;
    const sound = await this.encoder.run({ mel: toInput(mel, 2 * options.steps) });
    const heads = config.decoder_attention_heads;
    let [cache, position] = [emptyCache(this.decoder, [heads], config.d_model / heads), 0];
    const read = async (id: number): Promise<Record<string, FloatTensor>> => {
      const outputs = await this.decoder.run({
        ...sound,
        ...cache,
        id: { data: Int32Array.of(id), dims: [1] },
        position: { data: Int32Array.of(position++), dims: [1] },
      });
      cache = grownCache(cache, outputs);
      return outputs;
    };

    const opening = (await read(tokenizer.control('<|startoftranscript|>'))).log_chances!.data;
    const noSpeech = Math.exp(opening[tokenizer.control('<|nospeech|>', '<|nocaptions|>')]!);
    const languageId = (language: string): number => tokenizer.control(`<|${language}|>`);
    const language =
      options.language ??
      this.languages.reduce((a, b) => (opening[languageId(b)]! > opening[languageId(a)]! ? b : a));
    if (this.languages.length > 1)
      for (const id of [languageId(language), tokenizer.control('<|transcribe|>')]) await read(id);

    const endId = tokenizer.control('<|endoftext|>');
    const hearing: Hearing = { language, noSpeech, tokens: [], attention: [], isComplete: false };
    const { tokens, attention } = hearing;
    const peaks: number[] = [];
    for (let id = tokenizer.control('<|notimestamps|>'); ;) {
      const outputs = await read(id);
      attention.push(
        generation.alignment_heads.map(([layer, head]) =>
          rowsOf(outputs[`attention_${layer}`]!)[head]!.slice(),
        ),
      );
      // Control tokens all come after the end token.
      const logChances = outputs.log_chances!.data.subarray(0, endId + 1);
      for (const banned of generation.suppress_tokens) logChances[banned] = -Infinity;
      if (tokens.length === 0)
        for (const banned of generation.begin_suppress_tokens) logChances[banned] = -Infinity;
      id = likeliest(logChances);
      if (id === endId) return { ...hearing, isComplete: true };
      if (tokens.length >= options.maxTokens || position >= config.max_target_positions) return hearing;
      tokens.push({ id, logChance: logChances[id]! });
      peaks.push(peakOf(attention.at(-1)!));
      const ids = tokens.map((token) => token.id);
      const echo = findEcho(ids, peaks, options.lastSoundStep);
      const kept = echo ?? findLoop(ids);
      if (kept === null) continue;
      return {
        ...hearing,
        tokens: tokens.slice(0, kept),
        attention: attention.slice(0, kept + 1),
        isComplete: echo !== null,
      };
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.encoder.close(), this.decoder.close()]);
  }
}

function peakOf(heads: Float32Array[]): number {
  return likeliest(heads[0]!.map((_, step) => heads.reduce((sum, head) => sum + head[step]!, 0)));
}

/** Band by band, in about -1..1. */
function toInput({ values, frames, bands }: Spectrogram, paddedFrames: number): FloatTensor {
  const floor = Math.max(LEAST_LOG_POWER, values.reduce((a, b) => Math.max(a, b), -Infinity) - HEARD_RANGE);
  const scale = (logPower: number): number => Math.max(floor, logPower) / 4 + 1;
  const data = new Float32Array(bands * paddedFrames).fill(scale(floor));
  for (let frame = 0; frame < frames; frame++) {
    for (let band = 0; band < bands; band++)
      data[band * paddedFrames + frame] = scale(values[frame * bands + band]!);
  }
  return { data, dims: [1, bands, paddedFrames] };
}
