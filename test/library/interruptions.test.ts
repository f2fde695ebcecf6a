import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { Library } from '../../src/library/library.js';
import { validateFvid } from '../../src/library/validate.js';
import { foveaJson, startFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { makeVideo } from '../support/videos.js';

const videos = scratchFolder();
const SLOWLY = { timeout: 120_000, interval: 5 };
const command = (home, ...paths) => [
  'ingest',
  ...paths,
  '--detector',
  'motion',
  '--jobs',
  '1',
  '--home',
  home.root,
];
const published = (home) => fs.readdirSync(home.footage).filter((name) => name !== '.partial');
const partials = (home) =>
  fs.existsSync(join(home.footage, '.partial')) ? fs.readdirSync(join(home.footage, '.partial')) : [];
const titles = (clips) => clips.map(({ title }) => title).sort();

beforeAll(async () => {
  await makeVideo(join(videos, 'a/first.mp4'), [{ frames: 30, seed: 1 }]);
  await makeVideo(join(videos, 'b/long.mp4'), [{ frames: 900, seed: 2 }]);
  await makeVideo(join(videos, 'c/last.mp4'), [{ frames: 30, seed: 3 }]);
});

/** Waits until the long video is half made, and gives the id of the process that is making it. */
const workerOnLongVideo = (home) =>
  vi.waitFor(() => {
    expect(published(home)).toHaveLength(2);
    const partial = partials(home)[0];
    expect(fs.existsSync(join(home.footage, '.partial', partial, 'mp4.part'))).toBe(true);
    return Number(partial.split('@')[0]);
  }, SLOWLY);

test('a decoder that crashes costs one file, which is tried again next time', async () => {
  const home = locateHome(scratchFolder());
  const running = ingest([videos], { home, detector: 'motion', jobs: 1 });
  process.kill(await workerOnLongVideo(home), 'SIGKILL');
  const { clips, skipped } = await running;
  expect(titles(clips)).toEqual(['first', 'last']);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('the decoder crashed') }]);
  expect(partials(home)).toEqual([]);
  expect((await ingest([videos], { home, detector: 'motion' })).clips).toHaveLength(3);
});

test('a kill leaves nothing half-written, and the next run resumes', async () => {
  const home = locateHome(scratchFolder());
  const run = startFovea(command(home, videos));
  const worker = await workerOnLongVideo(home);
  run.child.kill('SIGKILL');
  process.kill(worker, 'SIGKILL');
  await run.ended;
  // An orphan counts as alive until the system reaps it, and its files are spared until then.
  await vi.waitFor(() => expect(() => process.kill(worker, 0)).toThrow(), SLOWLY);
  expect(published(home)).toHaveLength(2);
  expect(await foveaJson(command(home, videos))).toMatchObject({ clips: { length: 3 }, unchangedFiles: 1 });
  expect(partials(home)).toEqual([]);
});

test('stopping gives what is finished, and cleans up', async () => {
  const [home, stop] = [locateHome(scratchFolder()), new AbortController()];
  const running = ingest([videos], { home, detector: 'motion', jobs: 1, signal: stop.signal });
  await workerOnLongVideo(home);
  stop.abort();
  expect(await running).toMatchObject({ clips: [{ title: 'first' }], skipped: [] });
  expect(partials(home)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'a disk that fills stops the run in one line, and loses nothing',
  async () => {
    const home = locateHome(scratchFolder());
    // A limit on file size fails a write part of the way through, as a full disk does.
    const fovea = [process.execPath, '--import', 'tsx', 'src/cli/main.ts', ...command(home, videos)];
    const env = { ...process.env, TSX_DISABLE_CACHE: '1' };
    const { status, stderr } = spawnSync('bash', ['-c', 'ulimit -f 150; exec "$@"', '-', ...fovea], {
      encoding: 'utf8',
      env,
    });
    expect(stderr).toMatch(/fovea: Cannot write to .*Make room there and run again.*\n$/);
    expect(status).toBe(1);
    expect([published(home).length, partials(home)]).toEqual([2, []]);
    expect(await ingest([videos], { home, detector: 'motion' })).toMatchObject({
      clips: { length: 3 },
      unchangedFiles: 1,
    });
  },
);

test('processes that share a home share the work, and their results can be added to another', async () => {
  const [home, other] = [locateHome(scratchFolder()), locateHome(scratchFolder())];
  const results = await Promise.all([1, 2, 3].map(() => foveaJson(command(home, videos))));
  for (const { clips } of results) expect(clips).toEqual(results[0].clips);
  expect(published(home)).toHaveLength(6);

  const [first, long] = results[0].clips;
  const damaged = join(home.footage, `${long.hash}.mp4`);
  fs.writeFileSync(damaged, fs.readFileSync(damaged).fill(0, 2000, 2100));
  const { clips, skipped } = await ingest([home.root], { home: other });
  expect(titles(clips)).toEqual(['first', 'last']);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('.mp4 is damaged') }]);
  fs.rmSync(home.footage, { recursive: true });
  const library = new Library(other);
  expect(library.clips()).toContainEqual({
    id: first.id,
    hash: first.hash,
    shotIndex: 0,
    topic: 'a',
    title: 'first',
  });
  expect((await validateFvid(join(other.footage, `${first.hash}.fvid`))).mediaPath).toBe(
    library.mediaPath(first.hash),
  );
  library.close();
});
