// What a language model makes of the texts that could follow a prompt: their likelihood, or its own.
import { type Random, seededRandom } from '../math/random.js';
import type { Context, LanguageModel, TreeToken } from './language-model.js';

/** Longer passes cost more per token, and their likelihoods take 0.2 MB a token. */
const MOST_TOKENS_A_PASS = 512;
/** Leaving out tokens this much less likely than the best spares sorting the whole vocabulary. */
const NEGLIGIBLE_LOG_CHANCE = -12;

/** A prompt that has been read, all but its last token, whose prediction each continuation needs. */
export interface Prompt {
  context: Context;
  last: TreeToken;
}

/** The prompt with each of several things after it. They come back in one context, and what they share is read once. */
export async function extendPrompt(
  model: LanguageModel,
  prompt: Prompt,
  branches: TreeToken['content'][][],
): Promise<Prompt[]> {
  let { context } = prompt;
  const tree = new TokenTree(prompt);
  const lasts = branches.map((contents) => {
    if (contents.length === 0) return prompt.last;
    return {
      content: contents.at(-1)!,
      parent: prompt.context.parents.length + tree.rowsBefore(contents).at(-1)!,
    };
  });
  const tokens = branches.some(({ length }) => length > 0) ? tree.tokens : [];
  for (let from = 0; from < tokens.length; from += MOST_TOKENS_A_PASS) {
    ({ context } = await model.read(context, tokens.slice(from, from + MOST_TOKENS_A_PASS), {
      predicts: false,
    }));
  }
  return lasts.map((last) => ({ context, last }));
}

/** The log-likelihood of each token of each text, given the prompt and the text so far. */
export async function scoreTokens(
  model: LanguageModel,
  prompt: Prompt,
  texts: number[][],
): Promise<number[][]> {
  const scores: number[][] = [];
  while (scores.length < texts.length) {
    const tree = new TokenTree(prompt);
    const paths: number[][] = [];
    for (const ids of texts.slice(scores.length)) {
      if (paths.length > 0 && tree.tokens.length + ids.length > MOST_TOKENS_A_PASS) break;
      paths.push(tree.rowsBefore(ids));
    }
    const { logChances } = await model.read(prompt.context, tree.tokens);
    for (const path of paths) {
      const ids = texts[scores.length]!;
      scores.push(path.map((row, at) => logChances[row]![ids[at]!]!));
    }
  }
  return scores;
}

/** Tokens to be read after a prompt, in which texts that begin alike share their beginning. */
class TokenTree {
  readonly tokens: TreeToken[];
  private readonly children = [new Map<TreeToken['content'], number>()];

  constructor(private readonly prompt: Prompt) {
    this.tokens = [prompt.last];
  }

  /** Adds all of a text but its last token, and gives for each token the row that predicts it. */
  rowsBefore(contents: readonly TreeToken['content'][]): number[] {
    let row = 0;
    return contents.map((_, at) => (at === 0 ? 0 : (row = this.childOf(row, contents[at - 1]!))));
  }

  private childOf(row: number, content: TreeToken['content']): number {
    const known = this.children[row]!;
    if (!known.has(content)) {
      known.set(content, this.tokens.push({ content, parent: this.prompt.context.parents.length + row }) - 1);
      this.children.push(new Map());
    }
    return known.get(content)!;
  }
}

export interface Sampling {
  /** 0 always takes the likeliest token. */
  temperature: number;
  /** Draws from the likeliest tokens that together have this probability. */
  topP: number;
  seed: number;
  maxTokens: number;
  endId: number;
  bannedIds: Iterable<number>;
  /** Ends a text early, which then is not complete. */
  isEnough?(ids: number[], index: number): boolean;
  signal?: AbortSignal;
}

/**
 * Writes a text after each of some prompts of one context, side by side: a pass for several tokens takes little
 * longer than a pass for one. Each text has its own stream of chance.
 */
export async function sampleTokens(
  model: LanguageModel,
  prompts: readonly Prompt[],
  sampling: Sampling,
): Promise<{ ids: number[]; isComplete: boolean }[]> {
  let tokens = [...new Set(prompts.map(({ last }) => last))];
  const texts = prompts.map(({ last }, index) => ({
    index,
    ids: [] as number[],
    isComplete: false,
    random: seededRandom(sampling.seed, index),
    row: tokens.indexOf(last),
  }));
  let [{ context }, growing] = [prompts[0]!, texts];
  for (let step = 0; step < sampling.maxTokens && tokens.length > 0; step++) {
    sampling.signal?.throwIfAborted();
    const readCount = context.parents.length;
    const pass = await model.read(context, tokens);
    [context, tokens] = [pass.context, []];
    growing = growing.filter((text) => {
      const logChances = pass.logChances[text.row]!;
      for (const id of sampling.bannedIds) if (id !== sampling.endId) logChances[id] = -Infinity;
      const id = draw(logChances, sampling, text.random);
      text.isComplete = id === sampling.endId;
      if (text.isComplete) return false;
      text.ids.push(id);
      if (sampling.isEnough?.(text.ids, text.index)) return false;
      text.row = tokens.push({ content: id, parent: readCount + text.row }) - 1;
      return true;
    });
  }
  return texts.map(({ ids, isComplete }) => ({ ids, isComplete }));
}

export function likeliest(logChances: Float32Array, from = 0, to = logChances.length): number {
  let best = from;
  for (let id = from + 1; id < to; id++) if (logChances[id]! > logChances[best]!) best = id;
  return best;
}

function draw(logChances: Float32Array, { temperature, topP }: Sampling, random: Random): number {
  const best = likeliest(logChances);
  if (temperature === 0) return best;
  const choices: { id: number; weight: number }[] = [];
  for (let id = 0; id < logChances.length; id++) {
    const logWeight = (logChances[id]! - logChances[best]!) / temperature;
    if (logWeight > NEGLIGIBLE_LOG_CHANCE) choices.push({ id, weight: Math.exp(logWeight) });
  }
  choices.sort((a, b) => b.weight - a.weight);
  let total = 0;
  const cumulative = choices.map(({ weight }) => (total += weight));
  const drawn = random.uniform() * cumulative.find((sum) => sum >= topP * total)!;
  return choices[cumulative.findIndex((sum) => sum > drawn)]!.id;
}
