// Each command that writes, with inputs small enough to run it many times. Paths are relative to the work folder.
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { THUMBNAIL_SIZE } from '../../src/analysis/head/prepare/prepared-video.js';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { savePng } from '../../src/media/png.js';
import { unpackHome } from '../../test/robust/released.js';
import { addTinyModels } from '../../test/support/captions.js';
import { writeClips } from '../../test/support/clips.js';
import { writeDeskFolder } from '../../test/support/desk-gaze.js';
import { MODELS_FOLDER as MODELS } from '../../test/support/models.js';
import { makeTalk, writeTalks } from '../../test/support/prepared-talks.js';
import { madeViewing, writeGazeTable } from '../../test/support/pupil-viewings.js';

const OLDER_OUTPUT = 'an older result';

/** A home whose pretrained models are links, for commands that only read them. It is too large for the small disk. */
function linkModels(home: string): string[] {
  for (const name of ['piper-voices/en', 'resnet18.a1_in1k', 'all-minilm-l6-v2']) {
    mkdirSync(dirname(join(home, 'models', name)), { recursive: true });
    symlinkSync(join(MODELS, name), join(home, 'models', name));
  }
  return ['--home', home];
}

/** Two conversations, with pictures of the size that the real encoder takes. */
function writePreparedSet(folder: string): Promise<unknown> {
  const talks = [1, 2].map((seed) => makeTalk(seed, 6));
  const bytes = 3 * THUMBNAIL_SIZE.width * THUMBNAIL_SIZE.height;
  for (const moment of talks.flatMap(({ moments }) => moments))
    moment.thumbnail &&= Buffer.alloc(bytes, moment.thumbnail);
  return writeTalks(folder, talks);
}

/** A wiki on loopback that finds one free video, for as long as this process lives. Gives its API's address. */
async function serveWiki(video: Buffer): Promise<string> {
  const server = createServer((request, response) => {
    if (request.url === '/1.webm')
      return response.writeHead(200, { 'Content-Type': 'video/webm' }).end(video);
    const extmetadata = { License: { value: 'cc0' }, LicenseShortName: { value: 'CC0' } };
    const derivatives = [
      {
        src: `${origin}/1.webm`,
        type: 'video/webm; codecs="vp9"',
        transcodekey: '720p.vp9.webm',
        height: 720,
        bandwidth: 2e6,
      },
    ];
    const info = {
      size: 1e6,
      height: 720,
      duration: 20,
      mediatype: 'VIDEO',
      descriptionurl: origin,
      extmetadata,
      derivatives,
    };
    response.end(
      JSON.stringify({
        query: { pages: [{ pageid: 1, index: 1, title: 'File:Film.webm', videoinfo: [info] }] },
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return `${origin}/api.php`;
}

/** Fills the work folder with the released home and the inputs, and gives the commands by name. */
export async function layOut(work: string): Promise<Record<string, string[]>> {
  const { contents } = await unpackHome(join(work, 'home'));
  const session = contents.sessions[0].id;
  await writeClips(join(work, 'videos'), { each: 1, seconds: 2, sound: new Float32Array(0) });
  const superseded = await writeClips(join(work, 'superseded'), { topics: ['a'], each: 3, seconds: 1.2 });
  for (const fps of [5, 10])
    await ingest([superseded], { home: locateHome(join(work, 'home')), detector: 'motion', fps });
  for (const folder of ['tables', 'out/tables', 'tmp']) mkdirSync(join(work, folder), { recursive: true });
  for (const seed of [1, 2]) writeGazeTable(join(work, `tables/${seed}.csv`), [madeViewing(seed)]);
  writeDeskFolder(join(work, 'desks'), { people: 2, tasks: ['read', 'play'], seconds: 30 });
  addTinyModels(locateHome(join(work, 'home')));
  const boxes = Array.from(
    { length: 4000 },
    (_, at) => `${at >> 2},-1,${100 * (at % 4) + at / 50},50,20,40,1`,
  );
  writeFileSync(join(work, 'det.txt'), boxes.join('\n'));
  for (const size of [40, 60, 80]) {
    await savePng(join(work, `square/${size}.png`), 128, 128, (canvas) => {
      canvas.fillStyle = '#36c';
      canvas.fillRect(20, 20, size, size);
    });
  }
  for (const name of [
    'a.csv',
    'a.html',
    'a.json',
    'a.zip',
    'a.mp4',
    'a.fovea',
    'a.edl',
    'a.png',
    'a.onnx',
    'tables/sessions.csv',
  ])
    writeFileSync(join(work, 'out', name), OLDER_OUTPUT);

  await writePreparedSet(join(work, 'set'));
  const api = await serveWiki(readFileSync(join(work, 'videos/tiger/1.mp4')));
  const pretrained = linkModels(`${work}-pretrained`);

  const video = ['videos/tiger/1.mp4', '--fov', '60'];
  return {
    ingest: ['ingest', 'videos', '--detector', 'motion', '--jobs', '1'],
    'ingest .fvid': ['ingest', 'home/footage', '--home', 'out/home'],
    fetch: ['fetch', 'tiger', '--count', '1', '--api', api, '--no-ingest', '--out', 'out/clips'],
    clips: ['clips', contents.clips[0].id, contents.clips[2].id, '--topic', 'other'],
    tidy: ['tidy', '--gone'],
    teach: ['teach', 'square', '--detector', MODELS],
    'teach --forget': ['teach', '--forget', 'square'],
    train: ['train', 'tables', '--out', 'lab', '--max-epochs', '1'],
    forecast: ['forecast', 'tables/1.csv', '--out', 'out/a.csv'],
    events: ['events', session, '--out', 'out/a.csv', '--fixations', 'out/b.csv'],
    'export tables': ['export', 'study-squares', '--out', 'out/tables'],
    'export zip': ['export', 'study-squares', '--out', 'out/a.zip'],
    'export bundle': ['export', 'study-squares', '--out', 'out/a.fovea'],
    'export mp4': ['export', session, '--out', 'out/a.mp4'],
    'export edl': ['export', session, '--out', 'out/a.edl'],
    'inspect --plot': ['inspect', session, '--plot', 'out/a.png'],
    report: ['report', 'study-squares', '--out', 'out/a.html'],
    'report bundle': ['report', 'home/simulated.fovea', '--out', 'out/a.html'],
    erase: ['erase', 'P01'],
    simulate: ['simulate', '--minutes', '0.5'],
    replay: ['replay', session, '--policy', 'random', '--out', 'out/a.json'],
    track: ['track', 'det.txt', '--out', 'out/a.csv'],
    'activity draw': ['activity', 'draw', session, '--out', 'out/tables'],
    'activity train': ['activity', 'train', 'desks', '--out', 'desks'],
    'activity classify': ['activity', 'classify', session, '--out', 'out/a.csv'],
    caption: ['caption', session, '--threads', '1'],
    'head label': ['head', 'label', ...video, '--out', 'out/a.csv'],
    'head predict': [
      'head',
      'predict',
      ...video,
      '--model',
      'motion',
      '--out',
      'out/a.csv',
      '--out',
      'out/a.mp4',
    ],
    'head prepare': ['head', 'prepare', ...video, '--detector', MODELS, '--threads', '1', '--out', 'out/set'],
    'head render': [
      ...'head render --out out/talks --wearers 1 --videos 1 --seconds 5 --height 180 --fps 10'.split(' '),
      ...pretrained,
    ],
    'head train': ['head', 'train', 'set', '--steps', '1', '--out', 'out/a.onnx', ...pretrained],
    play: ['play', '--source', 'simulated', '--port', '0', '--json'],
  };
}
