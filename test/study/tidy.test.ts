import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { Library } from '../../src/library/library.js';
import { fvidPath } from '../../src/library/store.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { ClipFeed } from '../../src/station/clip-feed.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { tidyHome } from '../../src/study/tidy.js';
import { foveaJson } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { recordSession, saveStudy } from '../support/studies.js';
import { makeVideo } from '../support/videos.js';

const [videos, home] = [scratchFolder(), locateHome(scratchFolder())];
const told = (footage) => footage.map(({ name, why }) => `${name} ${why}`).sort();
let first;
let sessionId;

beforeAll(async () => {
  for (const [seed, name] of ['watched', 'studied', 'unseen', 'deleted'].entries())
    await makeVideo(join(videos, `${name}.mp4`), [{ frames: 20, seed }], { fps: 10 });
  const { clips } = await ingest([videos], { home, detector: 'motion', fps: 10, jobs: 1 });
  first = Object.fromEntries(clips.map((clip) => [clip.title, clip]));
  sessionId = await recordSession(home, { clips: [first.watched], durationS: 3, greys: false });
  saveStudy(home, 'study-a', {
    mode: 'stream',
    clips: [first.studied],
    conditions: [{ name: 'a', policy: 'random' }],
  });
  rmSync(join(videos, 'deleted.mp4'));
  // Long enough to be played from a lead-in.
  await makeVideo(join(videos, 'long.mp4'), [{ frames: 130, seed: 9 }], { fps: 5 });
  await ingest([videos], { home, detector: 'motion', fps: 5, jobs: 1, background: true });
});

test('nothing goes while a stream runs, or while a session cannot be read', async () => {
  const files = readdirSync(home.footage);
  const feed = new ClipFeed({ home, folder: videos, detector: 'motion' });
  feed.start();
  expect(() => tidyHome(home)).toThrow(`process ${process.pid}@`);
  await feed.close();

  const damaged = sessionPath('20270101-000000-0000', home);
  writeFileSync(damaged, 'not a session, and long enough to be told so');
  expect(() => tidyHome(home)).toThrow('nothing was removed');
  rmSync(damaged);

  const path = fvidPath(home.footage, first.unseen.hash);
  const bytes = readFileSync(path);
  writeFileSync(path, Buffer.from(bytes).fill(2, 4, 5));
  expect(() => tidyHome(home)).toThrow('a newer Fovea');
  writeFileSync(path, bytes);

  expect(tidyHome(home, { dryRun: true }).removed).not.toEqual([]);
  expect(readdirSync(home.footage)).toEqual(files);
});

test('lead-ins and superseded footage go, and what is cited, offered or the last copy stays', async () => {
  const { removed, cited, lastCopies } = await foveaJson(['tidy', '--home', home.root]);
  expect(told(removed)).toEqual(['long.mp4 lead-in', 'unseen.mp4 superseded']);
  expect(told(cited)).toEqual(['studied.mp4 superseded', 'watched.mp4 superseded']);
  expect(told(lastCopies)).toEqual(['deleted.mp4 gone']);
  expect(readdirSync(home.footage).filter((name) => name.endsWith('.mp4'))).toHaveLength(7);
  expect((await replaySession(sessionId, { home })).difference).toBeNull();

  expect(told(tidyHome(home, { gone: true }).removed)).toEqual(['deleted.mp4 gone']);
  const library = new Library(home);
  expect(library.clips().filter(({ hash }) => existsSync(library.mediaPath(hash)))).toHaveLength(4);
  library.close();
});
