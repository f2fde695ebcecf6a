import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { makeVideo } from '../support/videos.js';

const videos = scratchFolder();
/** The hub holds its answers until this settles, and then has no model. */
let held = Promise.resolve();
const hub = createServer((_, response) => held.then(() => response.writeHead(404).end()));

beforeAll(async () => {
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  await makeVideo(join(videos, 'tiger/a.mp4'), [{ frames: 150, seed: 1 }]);
});
afterAll(() => hub.close());

test('a failed download is told in one line that names the way round it', async () => {
  const { code, stderr } = await runFovea(['ingest', videos, '--home', scratchFolder()]);
  expect(stderr).toMatch(/^fovea: .*--detector motion.*\n$/);
  expect(code).toBe(1);
});

test('a stream gets a lead-in while the model is on its way, and the whole by motion if it never comes', async () => {
  let answer;
  held = new Promise((resolve) => (answer = resolve));
  const events = [];
  const { clips } = await ingest([videos], {
    home: locateHome(scratchFolder()),
    background: true,
    onWarning: (line) => events.push(line),
    onClips(added, removedIds) {
      events.push([added.length, removedIds.length]);
      answer();
    },
  });
  expect(events).toEqual([[1, 0], expect.stringContaining('--detector motion'), [1, 1]]);
  expect(clips).toMatchObject([{ topic: 'tiger', durationS: 5 }]);
});
