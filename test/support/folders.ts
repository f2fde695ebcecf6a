import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

const made = [];
afterAll(() => made.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

/** An empty folder, removed when the test file ends. */
export function scratchFolder() {
  made.push(mkdtempSync(join(tmpdir(), 'fovea-test-')));
  return made.at(-1);
}

/** A path in the real data sets, for `*.data.test.ts` only. */
export function realData(...parts) {
  const root = process.env.FOVEA_DATA ?? fileURLToPath(new URL('../../../shared/data', import.meta.url));
  return join(root, ...parts);
}
