import type { Fragment } from '../fvid/footage.js';
import type { MediaDescription } from '../server/messages.js';

const KEPT_REPLIES = 48;

/** The server answered, and has no such media. Anything else that fails may pass. */
export class MissingMediaError extends Error {}

/** Fetches footage piece by piece, and keeps the latest pieces so that a planned cut needs no network. */
export class MediaStore {
  private readonly replies = new Map<string, Promise<unknown>>();

  describe(hash: string): Promise<MediaDescription> {
    return this.get(`/media/${hash}`, (response) => response.json());
  }

  /** The initialisation segment, or a fragment by its number. */
  piece(hash: string, name: 'init' | number): Promise<ArrayBuffer> {
    return this.get(`/media/${hash}/${name}`, (response) => response.arrayBuffer());
  }

  async prefetch(hash: string, frame: number): Promise<void> {
    try {
      const { fragments } = (await this.describe(hash)).media;
      await Promise.all(piecesToEnter(fragments, frame).map((name) => this.piece(hash, name)));
    } catch {
      // If the cut is made, the feeder meets the same failure and deals with it.
    }
  }

  private get<Body>(url: string, read: (response: Response) => Promise<Body>): Promise<Body> {
    const reply = (this.replies.get(url) as Promise<Body> | undefined) ?? this.request(url, read);
    this.replies.delete(url);
    this.replies.set(url, reply);
    if (this.replies.size > KEPT_REPLIES) this.replies.delete(this.replies.keys().next().value!);
    return reply;
  }

  private async request<Body>(url: string, read: (response: Response) => Promise<Body>): Promise<Body> {
    try {
      const response = await fetch(url);
      if (!response.ok) throw new MissingMediaError(url);
      return await read(response);
    } catch (error) {
      this.replies.delete(url);
      throw error;
    }
  }
}

export function fragmentOf(fragments: readonly Fragment[], frame: number): number {
  return fragments.findLastIndex((fragment) => fragment.frame <= frame);
}

/** A frame's sound can lie in the fragment on either side of its own, so those come too. */
export function piecesToEnter(fragments: readonly Fragment[], frame: number): ('init' | number)[] {
  const own = fragmentOf(fragments, frame);
  return ['init', ...[own - 1, own, own + 1].filter((index) => index in fragments)];
}
