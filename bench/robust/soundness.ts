// Judges a work folder after a command was stopped, against how it was before and how a whole run leaves it.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { openPromise } from 'yauzl';
import { locateHome } from '../../src/files/home.js';
import { withScratchFolder } from '../../src/files/scratch.js';
import { validateFvid } from '../../src/library/validate.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { filesIn } from '../../test/robust/released.js';

export type Files = Record<string, string>;

const UNFINISHED = /(^|\/)\.fovea-|\.partial\/|\.part$/;
/** SQLite's own, and the ledger, which is only added to. */
const MAY_DIFFER = /-(wal|shm|journal)$|^home\/export-ledger\//;

export function litterIn(work: string): string[] {
  return readdirSync(work, { recursive: true, encoding: 'utf8' }).filter((name) => UNFINISHED.test(name));
}

/** Each file that is lost or half-written. It looks at a copy, since opening a database repairs it. */
export function faultsIn(work: string, before: Files, whole: Files): Promise<string[]> {
  return withScratchFolder(async (copy) => {
    cpSync(work, copy, { recursive: true });
    const now = filesIn(copy);
    const faults = Object.keys(before)
      .filter((name) => name in whole && !(name in now) && !MAY_DIFFER.test(name))
      .map((name) => `${name} is lost`);
    for (const [name, hash] of Object.entries(now)) {
      const isKnown = hash === before[name] || hash === whole[name];
      const isLogged = `${name}-journal` in now || (`${name}-wal` in now && !(name in before));
      if ((isKnown && !isLogged) || UNFINISHED.test(name) || MAY_DIFFER.test(name)) continue;
      await checkWhole(join(copy, name), copy, name in before).catch((error) =>
        faults.push(`${name}: ${error.message}`),
      );
    }
    return faults;
  });
}

/** For files whose bytes depend on the moment at which they were written. */
async function checkWhole(path: string, work: string, wasThere: boolean): Promise<void> {
  if (path.endsWith('.sqlite')) {
    const database = new Database(path);
    const verdict = database.pragma('integrity_check', { simple: true });
    const isLibrary = path.endsWith('home/library.sqlite') && wasThere;
    const edits = isLibrary ? (database.prepare('SELECT count(*) FROM edits').pluck().get() as number) : 2;
    database.close();
    // The released home has two, and the command adds two more at once.
    if (verdict !== 'ok' || edits < 2 || edits % 2 !== 0) throw new Error(`${verdict}, with ${edits} edits`);
    if (!path.includes('/sessions/')) return;
    const { difference } = await replaySession(path, { home: locateHome(join(work, 'home')) });
    if (difference && !wasThere) throw new Error('it does not replay');
  } else if (path.endsWith('.fvid')) {
    if (!(await validateFvid(path)).mediaPath) throw new Error('it has no MP4');
  } else if (path.endsWith('.json')) {
    JSON.parse(readFileSync(path, 'utf8'));
  } else if (/\.(zip|fovea)$/.test(path)) {
    const zip = await openPromise(path);
    for await (const entry of zip.eachEntry()) await text(await zip.openReadStreamPromise(entry));
  } else if (!/<\/html>\s*$/.test(readFileSync(path, 'utf8'))) {
    throw new Error('it is neither the older file nor the new one');
  }
}
