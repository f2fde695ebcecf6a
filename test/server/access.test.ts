import { once } from 'node:events';
import { get } from 'node:http';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { runFovea } from '../support/cli.js';
import { sessionLog } from '../support/sessions.js';
import { connect, watchBySocket } from '../support/socket-player.js';
import { eventually, ingestedClips, startPlay } from '../support/stage.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ each: 1, seconds: 2 })));

async function ask(port, path, headers = {}) {
  const [response] = await once(get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response');
  response.resume();
  return response;
}

test('on loopback, foreign hosts and origins are refused, and a busy port gets one line', async () => {
  const home = footage.freshHome();
  const { port, url } = await startPlay([footage.folder, '--source', 'pointer'], { home });
  const paths = ['/', '/dashboard', '/health', `/media/${footage.clips[0].hash}/0`];
  const statuses = (headers) =>
    Promise.all(paths.map(async (path) => (await ask(port, path, headers)).statusCode));
  expect(await statuses({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toEqual([
    200, 200, 200, 200,
  ]);
  const foreign = [
    { host: `site.example:${port}` },
    { host: 'localhost.site.example' },
    { origin: 'http://site.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ];
  for (const headers of foreign) {
    expect(await statuses(headers)).toEqual([403, 403, 403, 403]);
    await expect(connect(url, '/operator/main', headers)).rejects.toThrow();
  }
  for (const path of [
    '/media/..%2Flibrary.sqlite',
    `/media/${footage.clips[0].hash}/length`,
    '/assets/..%2Fcli%2Fmain.js',
  ]) {
    expect((await ask(port, path)).statusCode).toBe(404);
  }

  const second = await runFovea([
    'play',
    footage.folder,
    '--source',
    'pointer',
    '--port',
    String(port),
    '--home',
    home,
  ]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringMatching(/^fovea: .*in use.*--port.*\n$/) });
});

test('malformed messages are dropped, and the session goes on', async () => {
  const home = footage.freshHome();
  const { url, health } = await startPlay([footage.folder, '--source', 'pointer'], { home });
  const viewer = await watchBySocket(url);
  onTestFinished(() => void viewer.close());
  const junk = [
    null,
    7,
    'x',
    [],
    { type: 'shown' },
    { type: 'shown', clockS: 1, segmentIndex: 0, frame: 1e9 },
    { type: 'unplayable', segmentIndex: 999 },
    { name: 'screen', size: {} },
  ];
  for (const event of ['report', 'action', 'begin', 'resume', 'clock'])
    junk.forEach((message) => viewer.emit(event, message));
  await eventually(() => expect(viewer.streamS()).toBeGreaterThan(1));
  expect((await health()).stations).toEqual([{ name: 'main', source: 'pointer', playing: true, alarms: [] }]);
});

test('off loopback each role needs its token, and a viewer reaches nothing but their own viewing', async () => {
  const home = footage.freshHome();
  const play = await startPlay(
    [footage.folder, '--host', '0.0.0.0', '--station', 'a=simulated', '--station', 'b=simulated'],
    { home },
  );
  const url = `http://127.0.0.1:${play.port}`;
  const signIn = async (link) => {
    const { pathname, search } = new URL(link);
    const { headers } = await ask(play.port, pathname + search);
    expect(headers.location).not.toContain('token');
    expect(headers['set-cookie'][0]).toContain('HttpOnly');
    return { cookie: headers['set-cookie'][0].split(';')[0] };
  };
  const [operator, a] = [await signIn(play.dashboard), await signIn(play.stations[0].viewer)];
  const forged = { cookie: a.cookie.replace('viewer-a', 'operator') };
  const paths = [
    '/?station=a',
    `/media/${footage.clips[0].hash}`,
    '/?station=b',
    '/dashboard?station=a',
    '/dashboard/mirror',
    `/api/thumbnail/${footage.clips[0].hash}/0`,
  ];
  const statuses = (headers) =>
    Promise.all(paths.map(async (path) => (await ask(play.port, path, headers)).statusCode));
  expect(await statuses(operator)).toEqual([200, 200, 200, 200, 200, 200]);
  expect(await statuses(a)).toEqual([200, 200, 401, 401, 401, 401]);
  for (const headers of [{}, forged]) expect(await statuses(headers)).toEqual([401, 401, 401, 401, 401, 401]);
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ ok: true });
  for (const namespace of ['/operator/a', '/mirror/a', '/viewer/b', '/stations'])
    await expect(connect(url, namespace, a)).rejects.toThrow();
  await expect(connect(url, '/viewer/a')).rejects.toThrow();

  const desk = await connect(url, '/operator/a', operator);
  desk.emit('action', { name: 'next-viewer', viewer: { participant: 'P07', group: null } });
  await eventually(() => expect(desk.state.next.participant).toBe('P07'));
  const viewer = await watchBySocket(url, {
    station: 'a',
    headers: a,
    consent: { participant: 'someone-else' },
  });
  const onlooker = await connect(url, '/viewer/a', a);
  onTestFinished(() => [desk, viewer, onlooker].forEach((socket) => socket.close()));
  for (const name of ['skip', 'next-viewer', 'setup-begin', 'pause'])
    viewer.emit('action', { name, viewer: null });
  onlooker.emit('action', { name: 'end' });
  await eventually(() => expect(desk.state.session).toMatchObject({ participant: 'P07', paused: true }));
  expect(
    sessionLog(home)
      .notes.filter(({ kind }) => kind === 'control')
      .map(({ name }) => name),
  ).toEqual(['pause']);
  await eventually(() =>
    expect(onlooker.state).toMatchObject({ session: null, last: null, isOperatorHere: false }),
  );
});
