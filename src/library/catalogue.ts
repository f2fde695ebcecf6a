import { existsSync, statSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import type { Home } from '../files/home.js';
import { libraryFault, openLibraryDatabase } from './database.js';
import { openFvid } from './fvid-file.js';
import { fvidPath, hashesIn, mp4Path } from './store.js';
import { type ClipDetails, type ClipEdit, clipsOf, summarise, type Summary } from './summary.js';

export interface SourceRecord {
  path: string;
  /** Changes whenever the file may have. Null for a .fvid that was found in the home without its source. */
  stamp: string | null;
  /** SHA-256 of the video. */
  content: string;
  /** From its folder. */
  topic: string | null;
  /** Its footage, and the reason if that is missing or only a part. */
  hash: string | null;
  problem: string | null;
}

/** The index of sources and footage, and the users' edits. Several processes may hold one at once. */
export class Catalogue {
  readonly database: Database;
  private readonly folder: string;

  constructor(home: Home) {
    this.database = openLibraryDatabase(home);
    this.folder = home.footage;
    try {
      this.followFolder();
    } catch (error) {
      this.close();
      throw libraryFault(home.libraryFile, error);
    }
  }

  sources(): SourceRecord[] {
    return this.naming(() => this.rows('SELECT * FROM sources ORDER BY path'));
  }

  /** Everything made of this content, the newest first. */
  footageOf(content: string): Summary[] {
    return this.summaries('content = ? ORDER BY rowid DESC', content);
  }

  /** Footage that no source stands for any longer. */
  unlisted(): Summary[] {
    return this.summaries('hash NOT IN (SELECT hash FROM sources WHERE hash NOT NULL)');
  }

  /** A copy of a video that is already listed adds no clips. */
  clips(sources: SourceRecord[]): ClipDetails[] {
    const listed = new Set<string>();
    return sources.flatMap((source) => {
      const summary = this.footageOf(source.content).find(({ hash }) => hash === source.hash);
      if (!summary || listed.has(source.content)) return [];
      listed.add(source.content);
      return this.naming(() => {
        const edits = this.rows<{ atS: number; change: string }>(
          'SELECT atS, change FROM edits WHERE content = ? ORDER BY rowid',
          source.content,
        ).map(({ atS, change }) => ({ atS, change: JSON.parse(change) }));
        const clips = clipsOf(summary, source, edits);
        if (clips.every(({ durationS }) => durationS > 0 && durationS < Infinity)) return clips;
        throw new RangeError('a clip has no length');
      });
    });
  }

  /** Indexes a published .fvid. */
  addFootage(hash: string): Summary {
    const { header, byteLength, isIntact } = openFvid(fvidPath(this.folder, hash));
    if (!isIntact()) throw new Error(`${fvidPath(this.folder, hash)} is damaged.`);
    if (header.hash !== hash) throw new Error(`${fvidPath(this.folder, hash)} is not named by its hash.`);
    const summary = summarise(header);
    this.run(
      'INSERT OR REPLACE INTO footage VALUES (?, ?, ?, ?, ?)',
      ...[hash, header.origin.sha256, byteLength, header.media.byteLength, JSON.stringify(summary)],
    );
    return summary;
  }

  /** Also forgets where the same content used to be, if it has gone from there. */
  putSource(source: SourceRecord): void {
    this.write(() => {
      const others = this.rows<SourceRecord>('SELECT * FROM sources WHERE content = ?', source.content);
      this.removeSources(
        others.filter(({ path, stamp }) => (source.hash && stamp === null) || !existsSync(path)),
      );
      this.run(
        'INSERT OR REPLACE INTO sources VALUES (@path, @stamp, @content, @topic, @hash, @problem)',
        source,
      );
    });
  }

  /** Their footage stays, since a session may cite it. */
  removeSources(sources: SourceRecord[]): void {
    if (sources.length === 0) return;
    this.write(() => sources.forEach(({ path }) => this.run('DELETE FROM sources WHERE path = ?', path)));
  }

  edit(clips: ClipDetails[], change: ClipEdit): void {
    this.write(() => {
      for (const { fromS, durationS, hash } of clips) {
        const values = [fromS + durationS / 2, JSON.stringify(change), hash];
        this.run('INSERT INTO edits SELECT content, ?, ? FROM footage WHERE hash = ?', ...values);
      }
    });
  }

  /** One transaction, which waits its turn behind other writers. */
  write<Result>(change: () => Result): Result {
    return this.database.transaction(change).immediate();
  }

  close(): void {
    this.database.close();
  }

  /** Takes in .fvid files that were copied into the home, and drops those that were removed or cut short. */
  private followFolder(): void {
    const indexed = new Set(this.rows<{ hash: string }>('SELECT hash FROM footage').map(({ hash }) => hash));
    const unknown = hashesIn(this.folder, '.fvid').filter((hash) => !indexed.has(hash));
    if (unknown.length === 0 && this.brokenFootage().length === 0) return;
    const modifiedMs = (hash: string): number => statSync(fvidPath(this.folder, hash)).mtimeMs;
    const newestFirst = unknown.map((hash) => ({ hash, ms: modifiedMs(hash) })).sort((a, b) => b.ms - a.ms);
    this.write(() => {
      for (const { hash } of newestFirst) this.adopt(hash);
      for (const hash of this.brokenFootage()) {
        this.run('DELETE FROM footage WHERE hash = ?', hash);
        this.run('DELETE FROM sources WHERE hash = ?', hash);
      }
    });
  }

  private adopt(hash: string): void {
    let origin: Summary['origin'];
    try {
      ({ origin } = this.addFootage(hash));
    } catch {
      // It is still being copied, is damaged, or is of a newer version. `fovea inspect` says which.
      return;
    }
    const { sha256: content, topic } = origin;
    if (!content || this.rows('SELECT 1 FROM sources WHERE content = ? AND hash NOT NULL', content)[0])
      return;
    this.putSource({ path: fvidPath(this.folder, hash), stamp: null, content, topic, hash, problem: null });
  }

  private brokenFootage(): string[] {
    const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;
    return this.rows<{ hash: string; fvidBytes: number; mp4Bytes: number }>(
      'SELECT hash, fvidBytes, mp4Bytes FROM footage',
    )
      .filter(
        ({ hash, fvidBytes, mp4Bytes }) =>
          sizeOf(fvidPath(this.folder, hash)) !== fvidBytes ||
          sizeOf(mp4Path(this.folder, hash)) !== mp4Bytes,
      )
      .map(({ hash }) => hash);
  }

  private summaries(where: string, ...values: unknown[]): Summary[] {
    const query = `SELECT summary FROM footage WHERE ${where}`;
    return this.naming(() =>
      this.rows<{ summary: string }>(query, ...values).map(({ summary }) => JSON.parse(summary)),
    );
  }

  private naming<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      throw libraryFault(this.database.name, error);
    }
  }

  private rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.database.prepare(sql).all(...values) as Row[];
  }

  private run(sql: string, ...values: unknown[]): void {
    this.database.prepare(sql).run(...values);
  }
}
