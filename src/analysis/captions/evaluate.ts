import type { GazeFileOptions } from '../../gaze/recording.js';
import { openGaze } from '../../recordings/open-gaze.js';
import { Captioner, type CaptionerOptions } from './captioner.js';
import { type EvaluationCase, readCases } from './cases.js';
import { readSights, type SightOptions } from './read-sights.js';
import { compareWithRandom, type Contrast, type Measure, type RetrievalItem } from './retrieval.js';
import { type EmbedderOptions, openEmbedder } from './search.js';
import type { Sight } from './sight.js';

export interface EvaluationOptions
  extends
    CaptionerOptions,
    EmbedderOptions,
    GazeFileOptions,
    Pick<SightOptions, 'frames' | 'scene' | 'onWarning'> {
  /** Of the random picks. */
  seed?: number;
  /** Once every case has been read, and before any is scored: the files that were read. */
  onChecked?(inputs: string[]): void | Promise<void>;
  onCase?(done: number, total: number): void;
}

export interface Evaluation {
  count: number;
  model: string;
  embedder: string;
  measures: Record<Measure, Contrast>;
  cases: { picture: string; reference: string; chosen: string; pool: string[] }[];
  /** Every file that gaze was read from. */
  gazeFiles: string[];
}

/** Compares captions chosen by gaze with captions drawn at random from the same pools. `table` lists the cases. */
export async function evaluateCaptions(table: string, options: EvaluationOptions): Promise<Evaluation> {
  const cases = await readCases(table);
  const gazeFiles = new Set<string>();
  const sightsOf = async ({ picture, gaze, clip, startS, where }: EvaluationCase): Promise<Sight[]> => {
    try {
      const file = await openGaze(gaze, options.home, options);
      for (const path of file.files) gazeFiles.add(path);
      return await readSights(picture, file, { ...options, clip, startS });
    } catch (cause) {
      throw new Error(`${where}: ${(cause as Error).message}`, { cause });
    }
  };
  // A fault in the last row should not show only after an hour's scoring.
  for (const one of cases) await sightsOf(one);
  await options.onChecked?.([
    table,
    ...gazeFiles,
    ...cases.flatMap((one) => [one.picture, one.candidatesFile ?? table]),
  ]);

  const embedder = await openEmbedder(options);
  let captioner;
  try {
    captioner = await Captioner.open(options);
    const items: RetrievalItem[] = [];
    const results: Evaluation['cases'] = [];
    // The same text must give the very same vector, so that ties are seen as ties.
    const vectors = new Map<string, Float32Array>();
    for (const one of cases) {
      options.signal?.throwIfAborted();
      const { picture, reference, candidates } = one;
      const pool = (await captioner.rank(await sightsOf(one), candidates)).map(({ text }) => text);
      const fresh = [reference, ...pool].filter((text) => !vectors.has(text));
      (await embedder.embed(fresh)).forEach((vector, at) => vectors.set(fresh[at]!, vector));
      items.push({
        reference: vectors.get(reference)!,
        pool: pool.map((text) => vectors.get(text)!),
        chosen: 0,
      });
      results.push({ picture, reference, chosen: pool[0]!, pool });
      options.onCase?.(results.length, cases.length);
    }
    return {
      count: cases.length,
      model: captioner.model.name,
      embedder: embedder.name,
      measures: compareWithRandom(items, options.seed),
      cases: results,
      gazeFiles: [...gazeFiles],
    };
  } finally {
    await Promise.all([embedder.close(), captioner?.close()]);
  }
}
