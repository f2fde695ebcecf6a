// Hand-drawn boxes belong to a video's content, so they find it again when it is moved or ingested anew.
import { existsSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import type { Home } from '../files/home.js';
import type { FvidHeader } from '../fvid/header.js';
import { type Region, retimeRegion } from '../fvid/regions.js';
import { openLibraryDatabase } from './database.js';
import { openFvid } from './fvid-file.js';
import { fvidPath, isHash } from './store.js';

const MOST_REGIONS = 200;
const MOST_KEYS = 500;
const TABLE = 'regions (content TEXT PRIMARY KEY, fps REAL NOT NULL, json TEXT NOT NULL)';

const frame = z.int().min(0);
const share = z.number().min(0).max(1);
const keySchema = z.object({ frame, x: share, y: share, width: share.gt(0), height: share.gt(0) });

export const regionsSchema: z.ZodType<Region[]> = z
  .array(
    z
      .object({
        label: z.string().trim().min(1, 'a box needs a name').max(80),
        fromFrame: frame,
        toFrame: frame,
        keys: z.array(keySchema).min(1).max(MOST_KEYS),
      })
      .refine(({ fromFrame, toFrame }) => fromFrame < toFrame, 'a box must end after it starts')
      .refine(
        ({ keys }) => keys.every((key, at) => at === 0 || key.frame > keys[at - 1]!.frame),
        "a box's keys must be in order",
      ),
  )
  .max(MOST_REGIONS);

/** In this footage's frames. None if the home does not hold it. */
export function readRegions(home: Home, hash: string): Region[] {
  const header = headerOf(home, hash);
  if (!header || !existsSync(home.libraryFile)) return [];
  const row = withDatabase(home, (database) =>
    database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'regions'").get()
      ? database
          .prepare<[string], { fps: number; json: string }>('SELECT fps, json FROM regions WHERE content = ?')
          .get(contentOf(header))
      : undefined,
  );
  if (!row) return [];
  return (JSON.parse(row.json) as Region[]).map((region) => retimeRegion(region, header.fps / row.fps));
}

/** Replaces all the regions of a video. */
export function writeRegions(home: Home, hash: string, regions: Region[]): void {
  const header = headerOf(home, hash);
  if (!header) throw new Error(`The library has no footage ${hash}.`);
  const json = JSON.stringify(regionsSchema.parse(regions));
  withDatabase(home, (database) =>
    database
      .exec(`CREATE TABLE IF NOT EXISTS ${TABLE}`)
      .prepare('INSERT OR REPLACE INTO regions VALUES (?, ?, ?)')
      .run(contentOf(header), header.fps, json),
  );
}

function headerOf(home: Home, hash: string): FvidHeader | null {
  const path = fvidPath(home.footage, hash);
  return isHash(hash) && existsSync(path) ? openFvid(path).header : null;
}

function contentOf({ origin, hash }: FvidHeader): string {
  return origin.sha256 ?? hash;
}

function withDatabase<Result>(home: Home, use: (database: Database) => Result): Result {
  const database = openLibraryDatabase(home);
  try {
    return use(database);
  } finally {
    database.close();
  }
}
