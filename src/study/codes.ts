import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../files/home.js';
import { readJsonFile, versionUpTo, writeJsonFile } from '../files/json-file.js';
import type { SessionSummary } from '../session/reader.js';

const counterSchema = z.object({ version: versionUpTo(1), lastNumber: z.int().min(0).max(1e12) });

/** P01, P02 and so on through a whole home. An erased person's code is never given again, since exports may hold it. */
export function issueCode(home: Home, sessions: readonly Pick<SessionSummary, 'participant'>[]): string {
  const lastNumber =
    1 +
    sessions.reduce((highest, { participant }) => Math.max(highest, numberOf(participant)), lastIssued(home));
  writeJsonFile(counterPath(home), { version: 1, lastNumber });
  return `P${String(lastNumber).padStart(2, '0')}`;
}

/** A code that someone typed is known only from its sessions, so it is noted when they go. */
export function retireCode(code: string | null, home: Home): void {
  const lastNumber = numberOf(code);
  if (lastNumber > 0 && lastNumber > lastIssued(home))
    writeJsonFile(counterPath(home), { version: 1, lastNumber });
}

function numberOf(code: string | null): number {
  return Number(/^p(\d{1,9})$/i.exec(code ?? '')?.[1] ?? 0);
}

function lastIssued(home: Home): number {
  return readJsonFile(counterPath(home), counterSchema)?.lastNumber ?? 0;
}

function counterPath(home: Home): string {
  return join(home.root, 'codes.json');
}
