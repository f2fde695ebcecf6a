// Sentence-BERT (Reimers and Gurevych, 2019): texts that mean the same get vectors that point the same way.
import { Tokenizer } from '@huggingface/tokenizers';
import { group } from 'd3-array';
import { meanDirection } from '../math/vector.js';
import { chooseModel, type ModelFamily, type ModelOptions, openGraph, withWaysOut } from './model-choice.js';
import { CONFIG_FILE, readSettings, TOKENIZER_FILE } from './model-files.js';
import { obtainFiles } from './pretrained.js';
import { type ModelSession, rowsOf } from './runtime.js';

export const SENTENCE_MODELS: ModelFamily = {
  job: 'sentence',
  known: [{ repository: 'Xenova/all-MiniLM-L6-v2', revision: '751bff37182d3f1213fa05d7196b954e230abad9' }],
};

const FILES = [CONFIG_FILE, TOKENIZER_FILE, 'onnx/model.onnx'] as const;
/** Where the model's makers cut a text. */
const MOST_TOKENS = 256;
const MOST_CHARACTERS = 32 * MOST_TOKENS;
const MOST_TOKENS_A_PASS = 1024;

export class SentenceEmbedder {
  private constructor(
    readonly name: string,
    /** The length of each vector. */
    readonly width: number,
    private readonly tokenizer: Tokenizer,
    private readonly session: ModelSession,
  ) {}

  /** Downloads the model if need be. */
  static async open(options: ModelOptions): Promise<SentenceEmbedder> {
    const source = chooseModel(SENTENCE_MODELS, options.model);
    const [configPath, tokenizerPath, onnxPath] = await withWaysOut(
      obtainFiles(source, FILES, options),
      source,
      options,
    );
    const { hidden_size: width } = await readSettings(configPath);
    const tokenizer = new Tokenizer(await readSettings(tokenizerPath), {});
    return new SentenceEmbedder(
      source.name,
      Number(width),
      tokenizer,
      await openGraph(onnxPath, options.threads),
    );
  }

  /** A vector of length 1 for each text, so that a dot product is a cosine. Only the first 256 tokens count. */
  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    // Texts of one length share a pass, so nothing is spent on padding.
    const byLength = group(
      texts.map((text, index) => ({ ids: this.tokenize(text), index })),
      ({ ids }) => ids.length,
    );
    const vectors = new Array<Float32Array>(texts.length);
    for (const [length, alike] of byLength) {
      while (alike.length > 0) {
        const batch = alike.splice(-Math.floor(MOST_TOKENS_A_PASS / length));
        const tokens = await this.run(batch.map(({ ids }) => ids));
        batch.forEach(({ index }, row) => {
          vectors[index] = Float32Array.from(meanDirection(tokens.slice(row * length, (row + 1) * length)));
        });
      }
    }
    return vectors;
  }

  close(): Promise<void> {
    return this.session.close();
  }

  /** A long text keeps its last token, which marks the end. */
  private tokenize(text: string): number[] {
    const ids: number[] = this.tokenizer.encode(text.slice(0, MOST_CHARACTERS)).ids;
    return ids.toSpliced(MOST_TOKENS - 1, Math.max(0, ids.length - MOST_TOKENS));
  }

  private async run(batch: number[][]): Promise<Float32Array[]> {
    const ids = BigInt64Array.from(batch.flat(), BigInt);
    const dims = [batch.length, batch[0]!.length];
    const outputs = await this.session.run({
      input_ids: { data: ids, dims },
      attention_mask: { data: ids.map(() => 1n), dims },
      ...(this.session.inputNames.includes('token_type_ids') && {
        token_type_ids: { data: ids.map(() => 0n), dims },
      }),
    });
    return rowsOf(outputs[this.session.outputNames[0]!]!);
  }
}
