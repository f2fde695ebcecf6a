import { once } from 'node:events';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { play } from '../../src/server/play.js';
import { listSessions } from '../../src/session/summaries.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { makeReport } from '../../src/study/report.js';
import { scratchFolder } from '../support/folders.js';
import { connect, watchBySocket } from '../support/socket-player.js';
import { damagedJson, damagedValue, fuzz, RAW_FAULT, TIMEOUT_MS } from './fuzz.js';
import { unpackHome } from './released.js';

vi.setConfig({ testTimeout: TIMEOUT_MS });
const home = locateHome(scratchFolder());
let server;
let contents;
beforeAll(async () => {
  ({ contents } = await unpackHome(home.root));
  server = await play({
    home,
    folder: home.footage,
    port: 0,
    source: 'pointer',
    study: null,
    detector: 'motion',
  });
  await vi.waitFor(() => expect(server.stations[0].state().library.isSettled).toBe(true), 60_000);
});
afterAll(() => server.close());

test('no socket message stops the server or its session, which still replays', async () => {
  const [viewer, desk] = [await watchBySocket(server.url), await connect(server.url, '/operator/main')];
  const { recordingId } = server.stations[0].state().session;
  const clipId = contents.clips[0].id;
  const messages = [
    ...[
      { type: 'shown', clockS: viewer.clockS(), segmentIndex: 0, frame: 3 },
      { type: 'hold', clockS: viewer.clockS(), reason: 'paused' },
      { type: 'flat', clockS: viewer.clockS(), luminance: 0.5 },
      { type: 'reached', streamS: 1 },
      { type: 'answer', key: '0 0', value: 3 },
      { type: 'pointer', at: { x: 0.5, y: 0.5 }, deliberate: true },
      { type: 'layout', pictureShare: 1 },
    ].map((message) => [viewer, 'report', message]),
    ...[
      { name: 'screen', size: { widthCm: 50, distanceCm: 60 } },
      { name: 'surface', surface: 'screen' },
      { name: 'note', text: 'a' },
      { name: 'pin', clipId },
      { name: 'unban', clipId },
    ].map((message) => [desk, 'action', message]),
    [viewer, 'resume', 'key'],
  ];
  const damaged = fc
    .noBias(fc.nat(messages.length - 1))
    .chain((at) => damagedValue(messages[at][2]).map((message) => [at, message]));
  await fuzz(60, fc.array(damaged, { minLength: 5, maxLength: 5 }), async (batch) => {
    for (const [at, message] of batch) messages[at][0].emit(messages[at][1], message, () => {});
    await Promise.all([
      viewer.timeout(60_000).emitWithAck('clock'),
      new Promise((done) => setTimeout(done, 20)),
    ]);
    expect(server.stations[0].state()).toMatchObject({ session: { recordingId }, alarms: [] });
  });
  desk.emit('action', { name: 'end' });
  await vi.waitFor(() => expect(server.stations[0].state().session).toBeNull(), 60_000);
  for (const socket of [viewer, desk]) socket.close();

  expect(listSessions(home).unreadable).toEqual([]);
  expect((await replaySession(recordingId, { home })).difference).toBeNull();
  const { html } = await makeReport([recordingId], home, { pictures: false });
  expect(html.replace(/class="prose">[^<]*/g, '').match(/.{0,60}(NaN|Infinity).{0,20}/g)).toBeNull();
});

test('a socket that sends too much, or too fast, is closed', async () => {
  const large = await connect(server.url, '/operator/main');
  large.emit('action', { name: 'note', text: 'a'.repeat(17_000) });
  await once(large, 'disconnect');
  const fast = await connect(server.url, '/operator/main');
  const flood = setInterval(() => Array.from({ length: 2500 }, () => fast.emit('action', null)), 50);
  await once(fast, 'disconnect').finally(() => clearInterval(flood));
  expect((await fetch(`${server.url}/health`)).status).toBe(200);
});

async function expectAnswer(response) {
  const text = await response.text();
  expect(response.status).toBeLessThan(500);
  if (!response.ok) expect(text).not.toMatch(RAW_FAULT);
}

test.each([
  ['library/edit', () => ({ ids: [contents.clips[1].id], change: { topic: 'a', excluded: false } })],
  [
    'regions/HASH',
    () => [
      { label: 'a', fromFrame: 0, toFrame: 9, keys: [{ frame: 0, x: 0.5, y: 0.5, width: 0.1, height: 0.1 }] },
    ],
  ],
  [
    'studies',
    () => ({
      ...{
        name: 'a',
        mode: 'stream',
        model: null,
        minutes: 1,
        seed: 1,
        groups: ['a'],
        clipIds: [contents.clips[0].id],
      },
      conditions: [{ name: 'a', policy: 'random', smoothness: 0.5 }],
      questions: [{ text: 'a', low: 'b', high: 'c', points: 5 }],
    }),
  ],
  ['stations', () => ({ studyId: 'study-squares', station: 'main' })],
  ['erase', () => ({ who: 'P02', confirmed: false })],
  // Each that is accepted starts a process, so these run few cases.
  ['downloads', () => ({ kind: 'edl', references: [contents.sessions[2].id] }), 8],
  ['sessions/SESSION/rescore', () => ({ policy: 'random', model: null, smoothness: 0.5 }), 4],
])('a damaged body for /api/%s is answered in words', async (route, body, runs = 40) => {
  const post = (text) =>
    fetch(
      `${server.url}/api/${route.replace('HASH', contents.clips[0].hash).replace('SESSION', contents.sessions[2].id)}`,
      {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: text,
      },
    );
  expect((await post(JSON.stringify(body()))).status).toBe(200);
  await fuzz(runs, damagedJson(body()), async (text) => expectAnswer(await post(text)));
});

test('a damaged address is answered in words', () => {
  const [{ id }, { hash, id: clipId }] = [contents.sessions[0], contents.clips[0]];
  const routes = [
    ['api/sessions', id, 'window', 0, 5],
    ['api/frames', hash, 0, 5],
    ['api/thumbnail', hash, 0],
    ['api/library/similar', clipId],
    ['media', hash, 0],
  ];
  const addresses = fc
    .constantFrom(...routes)
    .chain(([start, ...parts]) =>
      damagedValue(parts).map((rest) => [
        start,
        ...[rest].flat().map((part) => encodeURIComponent(JSON.stringify(part).replaceAll('"', ''))),
      ]),
    );
  return fuzz(80, addresses, async (parts) => expectAnswer(await fetch(`${server.url}/${parts.join('/')}`)));
});
