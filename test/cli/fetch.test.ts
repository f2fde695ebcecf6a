import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { chooseDownload } from '../../src/library/commons/choose.js';
import { isTrusted } from '../../src/library/commons/client.js';
import { fetchFootage } from '../../src/library/commons/fetch.js';
import { Library } from '../../src/library/library.js';
import { runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { makeVideo } from '../support/videos.js';

let origin, api, videos, replies, requests;

// Answers searches from `replies`, in order, in the shapes that MediaWiki documents.
const server = createServer((request, response) => {
  const url = new URL(request.url, origin);
  requests.push({
    path: url.pathname,
    query: Object.fromEntries(url.searchParams),
    agent: request.headers['user-agent'],
  });
  const [, kind, number] = url.pathname.split(/[/.]/);
  if (kind === 'w') {
    const { status = 200, ...reply } = replies.shift() ?? { batchcomplete: true };
    response
      .writeHead(status, { 'Retry-After': '0' })
      .end(status === 200 ? JSON.stringify(reply) : 'Slow down');
  } else if (kind === 'moved') response.writeHead(302, { Location: `/video/${number}.webm` }).end();
  else if (kind === 'page') response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>Sorry');
  else if (kind === 'broken')
    response.writeHead(200, { 'Content-Length': 9999 }).write('abc', () => response.destroy());
  else if (kind === 'video') response.writeHead(200, { 'Content-Type': 'video/webm' }).end(videos[number]);
  else response.writeHead(404).end();
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
  api = `${origin}/w/api.php`;
  const folder = scratchFolder();
  videos = await Promise.all(
    [0, 1, 2].map(async (seed) =>
      readFileSync(await makeVideo(join(folder, `${seed}.mp4`), [{ frames: 30, seed }])),
    ),
  );
});
beforeEach(() => void (requests = []));
afterAll(() => server.close());

function page(
  pageid,
  { path = `video/${pageid}`, metadata = {}, title = `File:Film ${pageid}.webm`, ...info } = {},
) {
  const fields = {
    License: 'cc-by-sa-4.0',
    LicenseShortName: 'CC BY-SA 4.0',
    LicenseUrl: 'https://creativecommons.org/licenses/by-sa/4.0',
    Artist: '<a href="//example.org">Studio &amp; Co</a><span style="display: none;">hidden</span>\u001b',
    ...metadata,
  };
  const type = 'video/webm; codecs="vp9, opus"';
  const derivatives = [
    { src: `${origin}/original.webm`, type, height: 2160 },
    { src: `${origin}/list.m3u8`, type: 'application/vnd.apple.mpegurl', transcodekey: 'm3u8', height: 1080 },
    { src: `${origin}/low.webm`, type, transcodekey: '240p.vp9.webm', height: 240, bandwidth: 3e5 },
    {
      src: `${origin}/${path}.webm?source=api`,
      type,
      transcodekey: '720p.vp9.webm',
      height: 720,
      bandwidth: 2e6,
    },
  ];
  const extmetadata = Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, { value }]));
  const descriptionurl = `${origin}/wiki/${pageid}`;
  const videoinfo = {
    size: 3e9,
    height: 2160,
    duration: 20,
    mediatype: 'VIDEO',
    descriptionurl,
    derivatives,
    extmetadata,
  };
  return { pageid, ns: 6, title, index: pageid, videoinfo: [{ ...videoinfo, ...info }] };
}
const batch = (...pages) => ({ batchcomplete: true, query: { pages } });
const fetchInto = (folder, topics = ['tiger']) => fetchFootage(topics, { folder, api, count: 2, maxMb: 100 });
const downloads = () => requests.map(({ path }) => path).filter((path) => !path.startsWith('/w/'));

test('fovea fetch downloads, credits and ingests each topic', async () => {
  replies = [batch(page(1), page(0, { title: 'File:../../Up.webm' })), batch(page(0), page(2))];
  const [out, home] = [scratchFolder(), scratchFolder()];
  const flags = ['--api', api, '--out', out, '--home', home, '--count', '1', '--detector', 'motion'];
  const { code, stdout } = await runFovea([
    'fetch',
    'tiger',
    'polar bear',
    ...flags,
    '--contact',
    'lab@example.org',
  ]);
  expect(code).toBe(0);
  expect(stdout).toContain('polar bear: “Film 2” by Studio & Co, CC BY-SA 4.0, trimmed');
  expect(readdirSync(join(out, 'tiger'))).toEqual(['Up-0.webm', 'Up-0.webm.credit.json']);
  expect(downloads()).toEqual(['/video/0.webm', '/video/2.webm']);
  expect(requests[2].query.gsrsearch).toBe('"polar bear" filetype:video');
  for (const { agent } of requests) expect(agent).toMatch(/^fovea\/[\d.]+ \(lab@example.org\) node/);
  const library = new Library(locateHome(home));
  expect(library.clips().map(({ topic }) => topic)).toEqual(['polar bear', 'tiger']);
  expect(library.footage(library.clips()[0].hash).header.credit).toEqual({
    title: 'Film 2',
    author: 'Studio & Co',
    licence: 'CC BY-SA 4.0',
    licenceUrl: 'https://creativecommons.org/licenses/by-sa/4.0',
    sourceUrl: `${origin}/wiki/2`,
  });
  library.close();
});

test('it waits when told to, follows continuations, and downloads nothing twice', async () => {
  const bare = ({ videoinfo, ...rest }) => rest;
  const script = () => [
    { status: 429 },
    { error: { code: 'maxlag', info: 'Waiting' } },
    { continue: { vistart: 'x', continue: '||' }, query: { pages: [page(0), bare(page(5))] } },
    {
      ...batch(bare(page(0)), page(5, { mediatype: 'AUDIO' })),
      continue: { gsroffset: 20, continue: 'gsroffset||' },
    },
    batch(page(1, { path: 'moved/1' }), page(2)),
  ];
  const folder = scratchFolder();
  replies = script();
  const { fetched, skipped } = await fetchInto(folder);
  expect(fetched.map(({ path }) => readFileSync(path))).toEqual(videos.slice(0, 2));
  expect(skipped).toEqual([{ source: 'Film 5', reason: 'not a video' }]);
  expect(requests.find(({ query }) => query.gsroffset).query).not.toHaveProperty('vistart');
  [replies, requests] = [script(), []];
  expect((await fetchInto(folder)).fetched.map(({ isNew }) => isNew)).toEqual([false, false]);
  expect(downloads()).toEqual([]);
});

test('a failed download leaves no file, and the next video takes its place', async () => {
  const original = (sha1) => ({ derivatives: [], size: 5000, url: `${origin}/video/1.webm`, sha1 });
  const rightSha1 = createHash('sha1').update(videos[1]).digest('hex');
  const failing = ['page', 'broken', 'gone'].map((kind, at) => page(3 + at, { path: `${kind}/0` }));
  replies = [batch(...failing, page(6, original('0'.repeat(40))), page(7, original(rightSha1)))];
  const folder = scratchFolder();
  const { skipped } = await fetchInto(folder);
  expect(skipped.map(({ reason }) => reason).join('\n')).toMatch(
    /not a video\n.*failed.*\n.*404\n.*checksum/,
  );
  expect(readdirSync(join(folder, 'tiger'))).toEqual(['Film-7-7.webm', 'Film-7-7.webm.credit.json']);
});

test('a full disk stops it, where a failed download would not', async () => {
  replies = [batch(page(1), page(2))];
  const folder = scratchFolder();
  // Called between two writes, so its error takes the way that theirs would.
  const onProgress = () => {
    throw Object.assign(new Error('write failed'), { code: 'ENOSPC' });
  };
  await expect(fetchFootage(['tiger'], { folder, api, count: 1, maxMb: 100, onProgress })).rejects.toThrow(
    'the disk is full',
  );
  expect(readdirSync(join(folder, 'tiger'))).toEqual([]);
});

test('errors and empty searches are told plainly', async () => {
  replies = [{ error: { code: 'badvalue', info: 'Unrecognized value' } }];
  await expect(fetchInto(scratchFolder())).rejects.toThrow('badvalue: Unrecognized value');
  await expect(fetchInto(scratchFolder(), ['../up'])).rejects.toThrow('cannot be a topic');
  expect((await fetchInto(scratchFolder())).skipped[0].reason).toContain('no usable video');
});

test.each([
  [{ License: 'cc0' }, true],
  [{ License: 'pd' }, true],
  [{ License: 'cc-by-sa-3.0-de' }, true],
  [{ License: '', LicenseShortName: 'CC BY 2.5' }, true],
  [{ License: '', LicenseShortName: 'Public domain', NonFree: 'false' }, true],
  [{ License: 'cc-by-nc-4.0' }, false],
  [{ License: 'cc-by-nd-4.0' }, false],
  [{ License: '', LicenseShortName: 'GFDL' }, false],
  [{ License: '', LicenseShortName: '' }, false],
  [{ NonFree: 'true' }, false],
  [{ DeletionReason: 'copyright violation' }, false],
])('licence %o is accepted: %s', (metadata, isAccepted) => {
  const choice = chooseDownload(page(0, { metadata }), { height: 1080, mostBytes: 1e8 });
  expect(typeof choice).toBe(isAccepted ? 'object' : 'string');
});

test('a smaller version is taken when the best would be too large or too tall', () => {
  expect(chooseDownload(page(0), { height: 1080, mostBytes: 1e6 }).url).toContain('low');
  expect(chooseDownload(page(0), { height: 144, mostBytes: 1e8 }).url).toContain('low');
  expect(chooseDownload(page(0), { height: 1080, mostBytes: 1e5 })).toContain('under 0.1 MB');
});

test.each([
  ['https://upload.wikimedia.org/a.webm', true],
  ['http://upload.wikimedia.org/a.webm', false],
  ['https://wikimedia.org.example/a.webm', false],
  ['file:///a.webm', false],
])('a reply may name %s: %s', (address, isAllowed) => {
  expect(isTrusted(new URL(address), new URL('https://commons.wikimedia.org/w/api.php'))).toBe(isAllowed);
});
