// Runs the graph of llama-graph.ts. Tokens form a tree, in which each sees only its ancestors: texts that
// continue one prompt share a pass, and whatever beginning they have in common, without seeing one another.
import { emptyCache, grownCache, type KeyValueCache } from './key-value-cache.js';
import type { LlamaConfig } from './llama-graph.js';
import { type ModelSession, rowsOf } from './runtime.js';

const UNSEEN = -1e30;

export interface TreeToken {
  /** A word's id, or one token of a picture. */
  content: number | Float32Array;
  /** The index of the token before it, among those read and those being read; -1 for the first. */
  parent: number;
}

/** What has been read so far. */
export interface Context {
  cache: KeyValueCache;
  parents: readonly number[];
}

export class LanguageModel {
  readonly empty: Context;

  constructor(
    private readonly session: ModelSession,
    readonly config: LlamaConfig,
  ) {
    this.empty = {
      cache: emptyCache(session, [config.num_key_value_heads, 1], config.head_dim),
      parents: [],
    };
  }

  /** One forward pass. If it `predicts`, it gives for each token the log-probability of every token after it. */
  async read(
    context: Context,
    tokens: readonly TreeToken[],
    { predicts = true } = {},
  ): Promise<{ context: Context; logChances: Float32Array[] }> {
    const [count, width] = [tokens.length, this.config.hidden_size];
    const parents = [...context.parents, ...tokens.map(({ parent }) => parent)];
    const mask = new Float32Array(count * parents.length).fill(UNSEEN);
    const [positions, isText] = [new Float32Array(count).fill(-1), new Float32Array(count)];
    const [ids, pictures] = [new Int32Array(count), new Float32Array(count * width)];
    tokens.forEach(({ content }, row) => {
      for (let seen = context.parents.length + row; seen >= 0; seen = parents[seen]!) {
        mask[row * parents.length + seen] = 0;
        positions[row]!++;
      }
      if (typeof content === 'number') [ids[row], isText[row]] = [content, 1];
      else pictures.set(content, row * width);
    });
    const rows = Int32Array.from(predicts ? tokens.keys() : []);
    const outputs = await this.session.run({
      ...context.cache,
      ids: { data: ids, dims: [count] },
      is_text: { data: isText, dims: [count, 1] },
      pictures: { data: pictures, dims: [count, width] },
      positions: { data: positions, dims: [count, 1] },
      mask: { data: mask, dims: [count, parents.length] },
      rows: { data: rows, dims: [rows.length] },
    });
    return {
      context: { cache: grownCache(context.cache, outputs), parents },
      logChances: rowsOf(outputs.log_chances!),
    };
  }
}
