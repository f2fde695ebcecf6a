import type OpenAI from 'openai';
import { z } from 'zod';
import { oneLine } from '../../../text/one-line.js';
import type { Prompt } from './prompt.js';
import { guardedFetch } from './transport.js';

export interface EndpointOptions {
  /** The base of an OpenAI-compatible API, such as `http://127.0.0.1:8080/v1`. */
  url: string;
  /** By default, the only one that the endpoint lists. */
  model?: string;
  /** None is read from the environment. */
  key?: string;
  /** For each try: 120 by default, and at most 300. */
  timeoutS?: number;
  /** After a time-out, a rate limit or a server's error: 4 by default. */
  retries?: number;
  /** By default these two are the endpoint's own, as in the paper. */
  maxTokens?: number;
  temperature?: number;
}

export interface Completion {
  text: string;
  refusal: string | null;
  /** Null if the endpoint does not count them. */
  tokens: { input: number; output: number } | null;
}

/** One that may pass, so that other windows are worth asking about. */
export class PassingFault extends Error {}

/** Of a server's words, in a message. */
export const MOST_QUOTED_CHARACTERS = 300;
const DEFAULT_TIMEOUT_S = 120;

const count = z.number().min(0);
const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
      }),
    )
    .min(1),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish().catch(null),
});
const FILTERED = 'Its content filter stopped the answer.';
const ADVICE: Record<number, string> = {
  401: ' Check the key, and name its variable with --llm-key-env.',
  404: ' Check the model, and the address, which usually ends in /v1.',
};

/** A chat model behind an OpenAI-compatible API. Nothing that comes out of it holds the key. */
export class Endpoint {
  readonly url: string;
  readonly host: string;
  private model: Promise<string> | undefined;
  private takesSchema = true;
  readonly #options: EndpointOptions;
  #client: OpenAI | undefined;

  constructor(options: EndpointOptions) {
    const { key } = (this.#options = options);
    const address = URL.canParse(options.url) ? new URL(options.url) : null;
    // These messages leave the address out, since a key may have been typed into it.
    if (!address || !/^https?:$/.test(address.protocol))
      throw new Error('The endpoint must be an http or https address, such as http://127.0.0.1:8080/v1.');
    if (address.username || address.password || address.search)
      throw new Error(
        "The endpoint's address cannot hold a password or a query. Name a key with --llm-key-env.",
      );
    if (key && !/^[!-~]+$/.test(key))
      throw new Error('The key holds a space or another character that no key has.');
    this.host = address.host;
    this.url = address.origin + address.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  }

  modelName(): Promise<string> {
    if (this.#options.model) return Promise.resolve(this.#options.model);
    return (this.model ??= this.onlyModel().catch((error: unknown) => {
      // A server that was down may be up at the next call.
      this.model = undefined;
      throw error;
    }));
  }

  /** All that the answer to a prompt depends on. */
  async requestFor({ messages, schema }: Prompt): Promise<OpenAI.ChatCompletionCreateParamsNonStreaming> {
    return {
      model: await this.modelName(),
      messages,
      response_format: { type: 'json_schema', json_schema: { name: 'activity', strict: true, schema } },
      max_completion_tokens: this.#options.maxTokens,
      temperature: this.#options.temperature,
    };
  }

  async ask(prompt: Prompt, signal?: AbortSignal): Promise<Completion> {
    const request = await this.requestFor(prompt);
    if (!this.takesSchema) delete request.response_format;
    const [client, { APIError }] = await Promise.all([this.client(), import('openai')]);
    let answer: unknown;
    try {
      answer = await client.chat.completions.create(request, { signal });
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof APIError && [400, 422].includes(error.status)) {
        if (/content_(filter|policy)/.test(String(error.code)))
          return { text: '', refusal: FILTERED, tokens: null };
        // The prompt also describes the answer, so a server without schemas can do without.
        if (request.response_format && /response.?format|json.?schema/i.test(error.message)) {
          this.takesSchema = false;
          return this.ask(prompt, signal);
        }
      }
      throw await this.explain(error);
    }
    const { data } = completionSchema.safeParse(answer);
    if (!data) throw new PassingFault(`${this.host} did not answer with a chat completion.${ADVICE[404]}`);
    const { message, finish_reason: ending } = data.choices[0]!;
    return {
      text: this.withoutKey(message.content ?? ''),
      refusal: this.withoutKey(message.refusal ?? '') || (ending === 'content_filter' ? FILTERED : null),
      tokens: data.usage ? { input: data.usage.prompt_tokens, output: data.usage.completion_tokens } : null,
    };
  }

  /** Loaded at the first request, since most programs that import Fovea make none. */
  private async client(): Promise<OpenAI> {
    const { key, timeoutS = DEFAULT_TIMEOUT_S, retries = 4 } = this.#options;
    const { OpenAI } = await import('openai');
    return (this.#client ??= new OpenAI({
      baseURL: this.url,
      apiKey: 'set by the fetch below',
      adminAPIKey: null,
      webhookSecret: null,
      fetch: guardedFetch(key),
      timeout: Math.ceil(1000 * timeoutS),
      maxRetries: retries,
      logLevel: 'off',
    }));
  }

  private async onlyModel(): Promise<string> {
    const { data } = await (
      await this.client()
    ).models
      .list()
      .catch(async (error: unknown) => Promise.reject(await this.explain(error)));
    const names = data.map(({ id }) => oneLine(this.withoutKey(String(id))));
    if (names.length === 1) return names[0]!;
    const some =
      names.length > 0 ? `, such as ${oneLine(names.slice(0, 5).join(', '), MOST_QUOTED_CHARACTERS)}` : '';
    throw new Error(`${this.host} lists ${names.length} models${some}. Choose one with --llm-model.`);
  }

  /** The client's own error is not kept as the cause: a server may quote the key in it. */
  private async explain(error: unknown): Promise<Error> {
    const { APIConnectionError, APIConnectionTimeoutError, APIError } = await import('openai');
    const { host } = this;
    if (error instanceof APIConnectionTimeoutError)
      return new PassingFault(
        `${host} did not answer within ${this.#options.timeoutS ?? DEFAULT_TIMEOUT_S} s.`,
      );
    if (error instanceof APIConnectionError) {
      const { code, message } = ((error.cause as Error | undefined)?.cause ?? {}) as NodeJS.ErrnoException;
      return new PassingFault(
        `${host} could not be reached (${oneLine(message || code || 'no connection')}).`,
      );
    }
    if (!(error instanceof APIError)) return new PassingFault(`${host} sent an answer that cannot be read.`);
    const words = oneLine(this.withoutKey(error.message), MOST_QUOTED_CHARACTERS).replace(/\.$/, '');
    if (error.code === 'fovea') return new Error(`${host} cannot be used: ${words.replace(/^\d+ /, '')}.`);
    const mayPass = [408, 409, 429].includes(error.status) || error.status >= 500;
    return new (mayPass ? PassingFault : Error)(`${host} answered ${words}.${ADVICE[error.status] ?? ''}`);
  }

  private withoutKey(text: string): string {
    const { key } = this.#options;
    // A local server's stand-in for a key may be a letter or a common word, and is no secret.
    return key && key.length >= 6 ? text.replaceAll(key, '[key]') : text;
  }
}
