import type { Clip } from '../fvid/footage.js';
import type { Catalogue, SourceRecord } from './catalogue.js';
import type { Skipped } from './scan.js';
import { bareClip, type ClipDetails, whyHeldBack } from './summary.js';

/** What one ingest has made playable so far, and what it has not. */
export class Offers {
  readonly clips: ClipDetails[] = [];
  readonly skipped: Skipped[] = [];
  /** Lead-ins included. */
  playableS = 0;
  private readonly firstPaths = new Map<string, string>();
  private readonly leadInIds = new Map<string, string[]>();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly options: {
      allowFlashing?: boolean;
      onClips?(added: Clip[], removedIds: string[]): void;
    },
  ) {}

  /** Their clips take the place of their lead-ins. */
  addSources(sources: SourceRecord[]): void {
    const added = sources.flatMap((source) => this.playableOf(source));
    for (const clip of added) this.clips.push(clip);
    this.announce(
      added,
      sources.map(({ path }) => path),
    );
  }

  addLeadIn(path: string, clips: ClipDetails[]): void {
    const playable = clips.filter((clip) => !whyHeldBack(clip, this.options.allowFlashing));
    this.leadInIds.set(path, [...(this.leadInIds.get(path) ?? []), ...playable.map(({ id }) => id)]);
    this.announce(playable, []);
  }

  skip(source: string, reason: string): void {
    this.skipped.push({ source, reason });
    this.announce([], [source]);
  }

  private playableOf(source: SourceRecord): ClipDetails[] {
    const firstPath = this.firstPaths.get(source.content);
    const reason = source.hash && firstPath ? `the same video as ${firstPath}` : source.problem;
    if (reason) this.skipped.push({ source: source.path, reason });
    if (firstPath || !source.hash) return [];
    this.firstPaths.set(source.content, source.path);
    return this.catalogue.clips([source]).filter((clip) => {
      const heldBack = whyHeldBack(clip, this.options.allowFlashing);
      if (heldBack) this.skipped.push({ source: source.path, reason: heldBack });
      return !heldBack;
    });
  }

  private announce(added: ClipDetails[], finishedPaths: string[]): void {
    const removedIds = finishedPaths.flatMap((path) => this.leadInIds.get(path) ?? []);
    for (const clip of added) this.playableS += clip.durationS;
    if (added.length + removedIds.length > 0) this.options.onClips?.(added.map(bareClip), removedIds);
  }
}
