import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { listClips } from '../../src/server/api/jobs/clips.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { squareAt, writeClip } from '../support/clips.js';
import { scratchFolder } from '../support/folders.js';
import { recordSession } from '../support/recorded.js';
import { eventually, ingestedClips, startPlay } from '../support/stage.js';

const { clips, freshHome } = await ingestedClips({ seconds: 2 });

async function start() {
  const home = locateHome(freshHome());
  const { url, health } = await startPlay(['--source', 'simulated'], { home: home.root });
  const call = (path, body = undefined, type = 'application/json') =>
    fetch(
      `${url}/api/${path}`,
      body && {
        method: 'POST',
        headers: { 'content-type': type },
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
      },
    );
  const json = async (...request) => (await call(...request)).json();
  await eventually(async () =>
    expect((await json('library')).filter(({ offered }) => offered)).toHaveLength(4),
  );
  return { home, call, json, health };
}

test('uploads stay in their folder, keep their topic as typed, and leave nothing if they add nothing', async () => {
  const { home, json } = await start();
  const path = join(scratchFolder(), 'new.mp4');
  await writeClip(path, { colour: [9, 150, 9], seconds: 1.5 });
  const upload = (name, topic, bytes) =>
    json(`uploads?${new URLSearchParams({ name, topic })}`, bytes, 'application/octet-stream');

  expect(await upload('notes.txt', '', Buffer.from('text'))).toEqual({
    error: expect.stringContaining('not a kind of video'),
  });
  expect(await upload('empty.mp4', '', Buffer.alloc(0))).toEqual({ error: 'The file is empty.' });
  await upload('../../x.mp4', '../x', readFileSync(path));
  await upload('../../x.mp4', '../x', readFileSync(path));
  await upload('broken.mp4', '', Buffer.from('not a video'));
  await eventually(async () =>
    expect((await json('library/status')).uploads).toMatchObject([
      { state: 'ready', outcome: '1 clip' },
      { state: 'failed', outcome: expect.stringContaining('has it already') },
      { state: 'failed' },
    ]),
  );
  expect(readdirSync(home.uploads, { recursive: true })).toEqual(['_._x', join('_._x', '_._.._x.mp4')]);
  await eventually(async () =>
    expect(await json('library')).toContainEqual(expect.objectContaining({ topic: '../x', offered: true })),
  );
});

test('the routes serve what the home holds, refuse the rest in words, and outlive a damaged file', async () => {
  const { home, call, json, health } = await start();
  const [{ hash, id: clipId }] = clips;

  const picture = await loadImage(Buffer.from(await (await call(`thumbnail/${hash}/24`)).arrayBuffer()));
  const context = createCanvas(picture.width, picture.height).getContext('2d');
  context.drawImage(picture, 0, 0);
  const { x, y } = squareAt(24 / 30);
  const brightest = (left, top) =>
    Math.max(...context.getImageData(left * 320, top * 180, 1, 1).data.slice(0, 3));
  expect([picture.width, picture.height]).toEqual([320, 180]);
  expect(brightest(x, y)).toBeLessThan(40);
  expect(brightest(0.8, 0.8)).toBeGreaterThan(150);
  expect((await call(`thumbnail/${hash}/60`)).status).toBe(404);

  const id = await recordSession(home, clips, { durationS: 6 });
  const ofModule = await recordSession(home, clips, {
    durationS: 1,
    about: { policy: join(home.root, 'mine.js') },
  });
  writeFileSync(sessionPath('20200101-000000-0000', home), 'damaged');
  expect(await json('sessions')).toMatchObject({
    sessions: { length: 2 },
    unreadable: [{ id: '20200101-000000-0000' }],
  });

  const refusals = [
    ['thumbnail/not-a-hash/0', undefined, 'not the hash'],
    ['sessions/20200101-000000-0000', undefined, 'cannot be read'],
    [`sessions/${id}.sqlite`, undefined, 'not the id'],
    [`sessions/${id}/window/0/9999`, undefined, 'lengthS'],
    [`sessions/${id}/rescore`, { policy: './mine.js' }, 'policy'],
    [`sessions/${id}/rescore`, { model: '../forecast.onnx' }, 'no model'],
    [`sessions/${ofModule}/rescore`, {}, 'policy module'],
    ['library/edit', { ids: [clipId], change: { topic: ' ' } }, 'cannot be empty'],
    [`regions/${hash}`, [{ label: 'logo', fromFrame: 0, toFrame: 9, keys: [] }], 'keys'],
    ['studies', { clipIds: ['gone'] }, 'no longer'],
    ['studies', { clipIds: [clipId], model: sessionPath(id, home) }, 'no model'],
    ['stations', { studyId: 'study-none' }, 'no study'],
    ['downloads', { kind: 'csv', references: [sessionPath(id, home)] }, 'not the id'],
  ];
  for (const [path, body, words] of refusals)
    expect(await json(path, body), path).toEqual({ error: expect.stringContaining(words) });

  for (const [kind, opening] of [
    ['edl', 'TITLE'],
    ['mp4', 'ftyp'],
    ['csv', 'PK'],
  ]) {
    const response = await call('downloads', { kind, references: [id] });
    expect((await response.text()).slice(0, 12), kind).toContain(opening);
  }
  const report = await call(`report?of=${id}`);
  expect(report.headers.get('content-security-policy')).toMatch(/^sandbox/);
  expect(await report.text()).toContain(id);

  expect(await json('erase', { who: id, confirmed: false })).toMatchObject({
    sessions: [id],
    exports: { length: 3 },
  });
  expect(existsSync(sessionPath(id, home))).toBe(true);
  expect(await health()).toMatchObject({ ok: true });
});

test("the demo's clips are listed only while they play", async () => {
  const home = locateHome(scratchFolder());
  await writeClip(join(home.demo, 'eagle', 'a.mp4'), { seconds: 1.5 });
  const [{ id }] = (await ingest([home.demo], { home, detector: 'motion' })).clips;
  expect(listClips(home, true, [id])).toMatchObject([
    { id, topic: 'eagle', fps: 30, isDemo: true, offered: true },
  ]);
  expect(listClips(home, false, [])).toEqual([]);
});
