import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { foveaJson } from '../support/cli.js';
import { writeClip } from '../support/clips.js';
import { scratchFolder } from '../support/folders.js';
import { sessionLog } from '../support/sessions.js';
import { eventually, ingestedClips, playsOn, startPlay, startViewing, streamTime } from '../support/stage.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ seconds: 2 })));

const playIn = (home, port = 0) =>
  startPlay([footage.folder, '--source', 'simulated', '--seed', '3'], { home, port });
const sessionsIn = async (home) => (await foveaJson(['sessions', '--home', home])).sessions;

/** A cable to the server that can be pulled out. */
async function cableTo(port) {
  const sockets = new Set();
  const cable = {
    isPluggedIn: true,
    url: '',
    pull: () => ((cable.isPluggedIn = false), sockets.forEach((socket) => socket.destroy())),
  };
  const server = createServer((near) => {
    if (!cable.isPluggedIn) return near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void (cable.pull(), server.close()));
  cable.url = `http://127.0.0.1:${server.address().port}`;
  return cable;
}

test('one session goes on through a reload, a hidden tab and a dropped socket', async () => {
  const home = footage.freshHome();
  const play = await playIn(home);
  const cable = await cableTo(play.port);
  const page = await startViewing(cable.url);
  await playsOn(page, 2.5);

  const beforeS = await streamTime(page);
  await page.reload();
  await eventually(async () => expect(await streamTime(page)).toBeGreaterThan(0));
  expect(await streamTime(page)).toBeGreaterThan(beforeS - 1);
  await playsOn(page);

  // Headless Chromium never hides a page, so the page is told that it has.
  const setHidden = (hidden) =>
    page.evaluate(
      (value) =>
        Object.defineProperty(document, 'hidden', { value, configurable: true }).dispatchEvent(
          new Event('visibilitychange'),
        ),
      hidden,
    );
  await setHidden(true);
  await eventually(async () => expect((await play.health()).stations[0].playing).toBe(false));
  await setHidden(false);
  await playsOn(page);

  cable.pull();
  await eventually(async () => expect(await page.textContent('#notice')).toMatch(/not answering/));
  cable.isPluggedIn = true;
  await playsOn(page, 4);

  await play.stop();
  expect(await sessionsIn(home)).toHaveLength(1);
  expect(await foveaJson(['replay', 'last', '--home', home])).toMatchObject({ identical: true });
});

test('a killed server loses under a second, and the page plays on when it is back', async () => {
  const home = footage.freshHome();
  const first = await playIn(home);
  const page = await startViewing(first.url);
  await playsOn(page, 3);
  const seenS = await streamTime(page);
  await first.stop('SIGKILL');

  const log = sessionLog(home);
  const last = log.inputs('shown').at(-1);
  const { streamStartS, fromFrame, fps } = log.cuts[last.segmentIndex].segment;
  expect(streamStartS + (last.frame - fromFrame) / fps).toBeGreaterThan(seenS - 1);
  expect(log.flags).toEqual(['running or cut short']);
  expect(await foveaJson(['replay', log.id, '--home', home])).toMatchObject({ identical: true });

  const second = await playIn(home, first.port);
  await eventually(async () => expect((await second.health()).stations[0].playing).toBe(true));
  await playsOn(page, 3);
  expect(await sessionsIn(home)).toHaveLength(2);
});

test('plays past a missing clip, one of junk, and one with damaged pictures', async () => {
  const home = footage.freshHome();
  const play = await playIn(home);
  await eventually(async () => expect(await play.health()).toMatchObject({ clips: 4, ingesting: false }));
  const [missing, junk, damaged, good] = footage.clips.map(({ id, hash }) => ({
    id,
    path: join(home, 'footage', `${hash}.mp4`),
  }));
  rmSync(missing.path);
  writeFileSync(junk.path, readFileSync(junk.path).fill(7));
  const bytes = readFileSync(damaged.path);
  const dataAt = bytes.indexOf('mdat') + 4;
  writeFileSync(damaged.path, bytes.fill(0xff, dataAt, dataAt + 600));

  const page = await startViewing(play.url);
  await playsOn(page, 10);
  const log = sessionLog(home);
  const clipOf = ({ segmentIndex }) => log.cuts[segmentIndex].segment.clipId;
  expect(log.inputs('unplayable').map(clipOf)).toEqual(expect.arrayContaining([missing.id, junk.id]));
  expect(log.inputs('unplayable').map(clipOf)).not.toContain(good.id);
  expect(play.output.stderr).toMatch(/could not play .* Delete .*\.mp4.* "fovea ingest"/);
});

test('one clip loops, and videos that are added meanwhile join the queue', async () => {
  const [folder, home] = [scratchFolder(), scratchFolder()];
  await writeClip(join(folder, 'tiger', 'only.mp4'), { seconds: 1.5 });
  writeFileSync(join(folder, 'tiger', 'broken.mp4'), 'not a video');
  const play = await startPlay([folder, '--source', 'pointer'], { home });
  const page = await startViewing(play.url);
  await playsOn(page, 4);
  await eventually(() => expect(play.output.stderr).toMatch(/Skipped .*broken\.mp4: \w+/));

  await writeClip(join(folder, 'eagle', 'late.mp4'), {
    seconds: 2,
    colour: [40, 90, 160],
    width: 96,
    height: 128,
  });
  await eventually(() => {
    const log = sessionLog(home);
    expect(log.inputs('shown').map(({ segmentIndex }) => log.cuts[segmentIndex].choice.clip.topic)).toContain(
      'eagle',
    );
  });
  // A server that has ingested has loaded libraries with signal handlers of their own.
  expect((await play.stop()).code).toBe(0);
  expect(sessionLog(home).flags).toEqual([]);
});
