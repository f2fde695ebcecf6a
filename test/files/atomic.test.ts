import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeStreamAtomically, writeTogether } from '../../src/files/atomic.js';
import { writeJsonFile } from '../../src/files/json-file.js';
import { processName, sweepScratch } from '../../src/files/scratch.js';
import { folderWith } from '../support/pupil.js';

const onPosix = test.skipIf(process.platform === 'win32');

/** Stops a process in the middle of writing `a.csv`, and gives the names that are then in its folder. */
async function stoppedWriter(folder, signal) {
  const script = `
    const { writeStreamAtomically } = await import(${JSON.stringify(new URL('../../src/files/atomic.ts', import.meta.url))});
    const wait = (ms) => new Promise((done) => setTimeout(done, ms));
    await writeStreamAtomically(process.argv[1], (async function* () {
      yield 'x'.repeat(1e5);
      console.log('writing');
      await wait(120_000);
    })());`;
  const child = spawn(process.execPath, [
    '--import',
    'tsx',
    '--input-type=module',
    '-e',
    script,
    join(folder, 'a.csv'),
  ]);
  await once(child.stdout, 'data');
  child.kill(signal);
  expect((await once(child, 'close'))[1]).toBe(signal);
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toBe('older');
  return readdirSync(folder);
}

onPosix('Ctrl+C leaves no draft, and the draft that a kill leaves goes with the next write', async () => {
  const folder = folderWith({ 'a.csv': 'older' });
  expect(await stoppedWriter(folder, 'SIGINT')).toEqual(['a.csv']);
  expect(await stoppedWriter(folder, 'SIGKILL')).toHaveLength(2);
  await writeStreamAtomically(join(folder, 'b.csv'), ['new']);
  expect(readdirSync(folder)).toEqual(['a.csv', 'b.csv']);
});

test("a living process's draft stays, and another machine's for a week", () => {
  const names = [`.fovea-${processName()}@a.part`, '.fovea-1@elsewhere@b.part', 'mine.part'];
  const folder = folderWith(
    Object.fromEntries([...names, '.fovea-1@elsewhere@c.part'].map((name) => [name, ''])),
  );
  for (const name of ['.fovea-1@elsewhere@c.part', 'mine.part']) utimesSync(join(folder, name), 0, 0);
  sweepScratch(folder);
  expect(readdirSync(folder).sort()).toEqual(names.sort());
});

test('files that belong together are replaced together, and a full disk is named', async () => {
  const folder = folderWith({ a: 'older' });
  const filling = {
    [Symbol.iterator]() {
      throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
    },
  };
  const files = Object.entries({ a: ['new'], b: filling }).map(([name, pieces]) => ({
    path: join(folder, name),
    content: () => pieces,
  }));
  await expect(writeTogether(files)).rejects.toThrow(`Cannot write ${join(folder, 'b')}: the disk is full`);
  expect([readdirSync(folder), readFileSync(join(folder, 'a'), 'utf8')]).toEqual([['a'], 'older']);
});

test('a name as long as a name may be is written', async () => {
  const folder = folderWith({});
  await writeStreamAtomically(join(folder, 'a'.repeat(250)), ['new']);
  expect(readdirSync(folder)).toEqual(['a'.repeat(250)]);
});

onPosix('a pipe is written to, and not replaced', async () => {
  const path = join(folderWith({}), 'pipe');
  execFileSync('mkfifo', [path]);
  const read = readFile(path, 'utf8');
  writeJsonFile(path, 1);
  expect([await read, statSync(path).isFIFO()]).toEqual(['1\n', true]);
});

test('importing adds no signal listener', () => {
  const script = `
    const before = process.eventNames().length;
    await import(${JSON.stringify(new URL('../../src/files/atomic.ts', import.meta.url))});
    console.log(process.eventNames().slice(before).map(String).join());`;
  const args = ['--import', 'tsx', '--input-type=module', '-e', script];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).not.toContain('SIG');
});
