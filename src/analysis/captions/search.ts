import { basename } from 'node:path';
import type { Home } from '../../files/home.js';
import type { ModelOptions } from '../../models/model-choice.js';
import { SentenceEmbedder } from '../../models/sentence-embedder.js';
import { findSession, sessionIds } from '../../session/catalogue.js';
import { readSession } from '../../session/reader.js';
import { hasWord, LONGEST_CAPTION, tidyCaption } from './candidates.js';
import { DEFAULT_HITS, MOST_HITS } from './settings.js';
import { type CaptionedMoment, CaptionStore, explained } from './store.js';

export interface EmbedderOptions extends Pick<ModelOptions, 'threads' | 'onProgress' | 'signal'> {
  home: Home;
  /** A sentence model's name or folder. Default: all-MiniLM-L6-v2. */
  embedder?: string;
}

export interface SearchOptions {
  limit?: number;
  /** Only these sessions, by id or as `last`. */
  sessions?: readonly string[];
  /** Only this participant's sessions. */
  participant?: string;
}

export interface Hit extends CaptionedMoment {
  session: string;
  participant: string | null;
  /** The cosine between the caption and the query. */
  similarity: number;
}

export function openEmbedder({
  home,
  embedder,
  threads,
  onProgress,
  signal,
}: EmbedderOptions): Promise<SentenceEmbedder> {
  return SentenceEmbedder.open({ modelsFolder: home.models, model: embedder, threads, onProgress, signal });
}

/** Finds captioned moments by meaning. It keeps its model loaded from the first search until it is closed. */
export class MomentSearch {
  private embedder: Promise<SentenceEmbedder> | null = null;

  constructor(private readonly options: EmbedderOptions) {}

  /** Best first. */
  async find(text: string, options: SearchOptions = {}): Promise<Hit[]> {
    const { home } = this.options;
    const { limit = DEFAULT_HITS } = options;
    const query = tidyCaption(text);
    if (!hasWord(query)) throw new Error('Say what to look for, such as "tiger in the snow".');
    if (query.length > LONGEST_CAPTION)
      throw new Error(`A search may have at most ${LONGEST_CAPTION} characters.`);
    if (!(Number.isInteger(limit) && limit >= 1 && limit <= MOST_HITS))
      throw new Error(`limit must be a whole number from 1 to ${MOST_HITS}.`);

    const store = new CaptionStore(home);
    try {
      const indexed = store.index.embedders();
      const present = new Set(sessionIds(home));
      // Their sessions were deleted by hand, or by a Fovea that knew no captions.
      const orphans = [...indexed.keys()].filter((id) => !present.has(id));
      if (orphans.length > 0) store.forget(orphans);
      const sessions = this.narrowed([...present].filter((id) => indexed.has(id)).reverse(), options);
      const embedder = await this.open();
      for (const id of sessions) if (indexed.get(id) !== embedder.name) await reindex(store, id, embedder);
      const [vector] = await embedder.embed([query]);
      const hits = store.consistently(() =>
        store.index
          .nearest(vector!, sessions, limit)
          .map(({ session, slot, similarity }) => ({ session, similarity, ...store.moment(session, slot) })),
      );
      const owners = new Map(
        [...new Set(hits.map((hit) => hit.session))].map((id) => [id, ownerOf(id, home)]),
      );
      return hits.map((hit) => ({ ...hit, participant: owners.get(hit.session)! }));
    } catch (error) {
      throw explained(error, home) ?? error;
    } finally {
      store.close();
    }
  }

  async close(): Promise<void> {
    const opening = this.embedder;
    this.embedder = null;
    await (await opening?.catch(() => null))?.close();
  }

  /** Searches that overlap share one model. One that failed to load is tried again. */
  private open(): Promise<SentenceEmbedder> {
    return (this.embedder ??= openEmbedder(this.options).catch((error: unknown) => {
      this.embedder = null;
      throw error;
    }));
  }

  private narrowed(captioned: string[], { sessions, participant }: SearchOptions): string[] {
    const { home } = this.options;
    const named = sessions?.map((reference) => basename(findSession(reference, home), '.sqlite'));
    const code = participant?.trim().toLowerCase();
    const chosen = captioned
      .filter((id) => named?.includes(id) ?? true)
      .filter((id) => code === undefined || ownerOf(id, home)?.toLowerCase() === code);
    if (chosen.length > 0) return chosen;
    const which = captioned.length > 0 ? 'None of those sessions' : `No session in ${home.root}`;
    throw new Error(`${which} has captions yet. "fovea caption <session>" makes them.`);
  }
}

/** One search, with the model loaded for it alone. */
export async function searchMoments(text: string, options: EmbedderOptions & SearchOptions): Promise<Hit[]> {
  const search = new MomentSearch(options);
  return search.find(text, options).finally(() => search.close());
}

/** Vectors of two models cannot be compared, so a session's are made again from its captions. */
export async function reindex(
  store: CaptionStore,
  session: string,
  embedder: SentenceEmbedder,
): Promise<void> {
  const vectors = await embedder.embed(store.moments(session).map(({ text }) => text));
  store.change(session, () => {
    if (store.count(session) !== vectors.length)
      throw new Error(
        `Session ${session} is being indexed with another sentence model. Try again when that ends.`,
      );
    store.index.clear(session);
    store.index.put(session, 0, embedder.name, vectors);
  });
}

/** A damaged session does not hide its captions, or anyone else's. */
function ownerOf(id: string, home: Home): string | null {
  try {
    return readSession(id, home, ({ about }) => about.participant);
  } catch {
    return null;
  }
}
