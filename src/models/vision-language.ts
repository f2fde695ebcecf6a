// SmolVLM (Marafioti et al., 2025): how likely a text is as the answer to a prompt with pictures in it.
import { dirname, join } from 'node:path';
import { type Config, readConfig } from './architectures.js';
import { ByteTokenizer } from './byte-tokenizer.js';
import { extendPrompt, type Prompt, sampleTokens, scoreTokens } from './continuations.js';
import { LanguageModel, type TreeToken } from './language-model.js';
import { type ModelFamily, type ModelOptions, obtainChosen, openGraph } from './model-choice.js';
import { ENCODER_FILE } from './model-files.js';
import { type ModelSession, rowsOf } from './runtime.js';

export type { Prompt };

const VISION_LANGUAGE_MODELS: ModelFamily = {
  job: 'vision-language',
  known: [
    {
      repository: 'HuggingFaceTB/SmolVLM-256M-Instruct',
      revision: 'd039ab0d4b9311b617e8ffec1d06c8464364aeb3',
    },
  ],
};

const MOST_ANSWER_TOKENS = 1024;
const MOST_ANSWERS = 64;

export interface VisionLanguageOptions extends ModelOptions {
  /** The side of the square that the model sees. By default, and at most, the one it was trained on. */
  sidePx?: number;
}

/** A picture as the language model reads it. */
export interface EncodedPicture {
  tokens: Float32Array[];
}

export interface ScoredToken {
  /** Where it lies in the text, with the space before it. */
  start: number;
  end: number;
  /** In nats, given the prompt and the tokens before it. */
  logLikelihood: number;
}

export interface GenerateOptions {
  /** How many answers; 1 by default. The same seed gives the same first answers, whatever the count. */
  count?: number;
  /** 0, the default, always takes the likeliest token. */
  temperature?: number;
  topP?: number;
  seed?: number;
  maxTokens?: number;
  /** Words that each answer must begin with. They are part of its text. */
  opening?: string;
  /** Given an answer so far, says whether to stop writing it. */
  isEnough?(text: string): boolean;
  signal?: AbortSignal;
}

/** One turn of a user, with any number of pictures. */
export type Turn = readonly (string | EncodedPicture)[];

export interface Answer {
  text: string;
  /** False if it was cut short. */
  isComplete: boolean;
}

export class VisionLanguageModel {
  /** How `encodePicture` wants red, green and blue. */
  readonly levels = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };
  private readonly language: LanguageModel;
  private readonly endId: number;
  private readonly start: Prompt;

  private constructor(
    readonly name: string,
    readonly sidePx: number,
    config: Config<'idefics3'>,
    private readonly tokenizer: ByteTokenizer,
    private readonly encoder: ModelSession,
    private readonly decoder: ModelSession,
  ) {
    this.language = new LanguageModel(decoder, config.text_config);
    this.endId = tokenizer.control('<end_of_utterance>');
    this.start = {
      context: this.language.empty,
      last: { content: tokenizer.control('<|im_start|>'), parent: -1 },
    };
  }

  /** Downloads and converts the model if need be. */
  static async open(options: VisionLanguageOptions): Promise<VisionLanguageModel> {
    const { name, folder, onnxPath } = await obtainChosen(VISION_LANGUAGE_MODELS, 'idefics3', options);
    const config = await readConfig(folder, 'idefics3');
    const { image_size: fullPx, patch_size: patchPx } = config.vision_config;
    const [sidePx, stepPx] = [options.sidePx ?? fullPx, patchPx * config.scale_factor];
    if (!(sidePx > 0 && sidePx <= fullPx && sidePx % stepPx === 0)) {
      throw new Error(
        `${name} sees squares of up to ${fullPx} px, in steps of ${stepPx}, and not ${sidePx}.`,
      );
    }
    const tokenizer = await ByteTokenizer.open(folder);
    const encoder = await openGraph(join(dirname(onnxPath), ENCODER_FILE), options.threads);
    const decoder = await openGraph(onnxPath, options.threads);
    return new VisionLanguageModel(name, sidePx, config, tokenizer, encoder, decoder);
  }

  /** `planes` are red, green and blue, each `sidePx` square, at the model's `levels`. */
  async encodePicture(planes: Float32Array): Promise<EncodedPicture> {
    const { tokens } = await this.encoder.run({
      pixels: { data: planes, dims: [1, 3, this.sidePx, this.sidePx] },
    });
    return { tokens: rowsOf(tokens!) };
  }

  /** The result serves any number of calls. */
  async readPrompt(parts: Turn): Promise<Prompt> {
    return (await extendPrompt(this.language, this.start, [this.tokensOf(parts)]))[0]!;
  }

  /**
   * Each text's tokens, as the answer to the prompt. Some forty captions fit in one forward pass, and none affects
   * another. `withEnd` adds the token that ends an answer, as an empty one at the end of the text.
   */
  async score(prompt: Prompt, texts: readonly string[], { withEnd = false } = {}): Promise<ScoredToken[][]> {
    const placed = texts.map((text) => {
      // The model's answers begin with a space.
      const tokens = (text ? this.tokenizer.place(` ${text}`) : []).map(({ id, start, end }) => ({
        id,
        start: Math.max(0, start - 1),
        end: end - 1,
      }));
      if (tokens.length > MOST_ANSWER_TOKENS) {
        throw new Error(
          `"${text.slice(0, 40)}…" has ${tokens.length} tokens. The limit is ${MOST_ANSWER_TOKENS}.`,
        );
      }
      return withEnd ? [...tokens, { id: this.endId, start: text.length, end: text.length }] : tokens;
    });
    const scores = await scoreTokens(
      this.language,
      prompt,
      placed.map((tokens) => tokens.map(({ id }) => id)),
    );
    return placed.map((tokens, index) =>
      tokens.map(({ start, end }, at) => ({ start, end, logLikelihood: scores[index]![at]! })),
    );
  }

  /** The model's own answers to one prompt. */
  async generate(prompt: Prompt, options: GenerateOptions = {}): Promise<Answer[]> {
    const opening = this.openingIds(options.opening);
    const [opened] = await extendPrompt(this.language, prompt, [opening]);
    const count = options.count ?? 1;
    return this.write(Array(count).fill(opened), Array(count).fill(opening), options);
  }

  /** An answer to each turn, much sooner than one after another. Turns that begin with one picture read it once. */
  async answerEach(
    turns: readonly { parts: Turn; opening?: string }[],
    options: Omit<GenerateOptions, 'count' | 'opening'> = {},
  ): Promise<Answer[]> {
    const openings = turns.map(({ opening }) => this.openingIds(opening));
    const branches = turns.map(({ parts }, at) => [...this.tokensOf(parts), ...openings[at]!]);
    return this.write(await extendPrompt(this.language, this.start, branches), openings, options);
  }

  async close(): Promise<void> {
    await Promise.all([this.encoder.close(), this.decoder.close()]);
  }

  private tokensOf(parts: Turn): TreeToken['content'][] {
    const { tokenizer } = this;
    const [edge, whole] = [tokenizer.control('<fake_token_around_image>'), tokenizer.control('<global-img>')];
    const contents: TreeToken['content'][][] = [];
    let text = typeof parts[0] === 'string' ? 'User: ' : 'User:';
    for (const part of parts) {
      if (typeof part === 'string') {
        text += part;
      } else {
        contents.push(tokenizer.encode(text), [edge, whole, ...part.tokens, edge]);
        text = '';
      }
    }
    const all = [...contents, tokenizer.encode(text), [this.endId], tokenizer.encode('\nAssistant:')].flat();
    const mostTokens = this.language.config.max_position_embeddings - MOST_ANSWER_TOKENS;
    if (all.length > mostTokens) {
      throw new Error(`The prompt has ${all.length} tokens, and ${this.name} reads up to ${mostTokens}.`);
    }
    return all;
  }

  private openingIds(opening = ''): number[] {
    return opening.trim() ? this.tokenizer.encode(` ${opening.trim()}`) : [];
  }

  private async write(prompts: Prompt[], openings: number[][], options: GenerateOptions): Promise<Answer[]> {
    const { temperature = 0, topP = 1, seed = 1, maxTokens = 40, isEnough, signal } = options;
    if (!(prompts.length >= 1 && prompts.length <= MOST_ANSWERS && maxTokens <= MOST_ANSWER_TOKENS)) {
      throw new Error(
        `The model writes 1 to ${MOST_ANSWERS} answers of up to ${MOST_ANSWER_TOKENS} tokens at once.`,
      );
    }
    if (!(temperature >= 0 && topP > 0 && topP <= 1)) {
      throw new Error('The temperature cannot be negative, and topP must be above 0 and at most 1.');
    }
    const textOf = (ids: number[], at: number): string =>
      this.tokenizer.decode([...openings[at]!, ...ids]).trim();
    const answers = await sampleTokens(this.language, prompts, {
      ...{ temperature, topP, seed, maxTokens, signal },
      endId: this.endId,
      bannedIds: this.tokenizer.controlIds,
      isEnough: isEnough && ((ids, at) => isEnough(textOf(ids, at))),
    });
    return answers.map(({ ids, isComplete }, at) => ({ text: textOf(ids, at), isComplete }));
  }
}
