import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { captionSession } from '../../../src/analysis/captions/caption-session.js';
import { MomentSearch, searchMoments } from '../../../src/analysis/captions/search.js';
import { planMoments } from '../../../src/analysis/captions/session-moments.js';
import { captionStatus } from '../../../src/analysis/captions/status.js';
import { CaptionStore, captionsPath, sessionCaptions } from '../../../src/analysis/captions/store.js';
import { locateHome } from '../../../src/files/home.js';
import { ingest } from '../../../src/library/ingest.js';
import { Library } from '../../../src/library/library.js';
import { seededRandom } from '../../../src/math/random.js';
import { dot, meanDirection } from '../../../src/math/vector.js';
import { SentenceEmbedder } from '../../../src/models/sentence-embedder.js';
import { sessionPath } from '../../../src/session/catalogue.js';
import { eraseParticipant } from '../../../src/study/erase.js';
import { makeReport } from '../../../src/study/report.js';
import { steadyViewer, twoCuts } from '../../study/two-cuts.js';
import { addTinyModels, storeCaptions, writeTinyEmbedder } from '../../support/captions.js';
import { writeClip } from '../../support/clips.js';
import { foveaJson, runFovea } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { eventually } from '../../support/stage.js';
import { recordSession } from '../../support/studies.js';

const { cuts, freshHome } = await twoCuts();
const models = addTinyModels(locateHome(scratchFolder())).models;
const candidates = ['a tiger in the snow', 'a dolphin in the sea'];
const sequence = [...cuts, ...cuts].map(({ id }) => ({ clipId: id, fromFrame: 0, lengthS: 3 }));
const record = (home, options = {}) =>
  recordSession(home, {
    ...{ clips: cuts, durationS: 12, greys: false, settings: { policy: 'fixed', sequence } },
    ...{ viewer: steadyViewer(1), ...options },
  });
async function recorded(options = {}) {
  const home = { ...freshHome(), models };
  return { home, id: await record(home, options) };
}

describe('a session', () => {
  it('gets a caption for each clip, and a stopped run goes on to the same result', async () => {
    const { home, id } = await recorded();
    const stop = new AbortController();
    const onCaption = (_, done) => done === 2 && stop.abort();
    await expect(captionSession(id, { home, candidates, signal: stop.signal, onCaption })).rejects.toThrow(
      'abort',
    );
    expect(captionStatus(id, home)).toEqual({ done: 2, planned: 4, running: false, problem: null });

    const resumed = await captionSession('last', { home, candidates });
    expect(resumed.made).toBe(2);
    expect(resumed.captions.map(({ title }) => title)).toEqual(['bright', 'dark', 'bright', 'dark']);
    const unbroken = await recorded();
    expect((await captionSession(unbroken.id, { home: unbroken.home, candidates })).captions).toEqual(
      resumed.captions,
    );
    expect((await captionSession(id, { home, candidates })).made).toBe(0);

    const other = { home, candidates: ['a bear in the forest'] };
    expect(await captionSession(id, other)).toMatchObject({ made: 0, otherwiseMade: 4 });
    expect(await captionSession(id, { ...other, again: true })).toMatchObject({ made: 4, otherwiseMade: 0 });
    const hits = await searchMoments('a bear in the forest', { home });
    expect(hits.map(({ similarity }) => similarity.toFixed(2))).toEqual(Array(4).fill('1.00'));
  });

  it('is captioned by one run at a time, and a killed run holds nothing up', async () => {
    const { home, id } = await recorded();
    const first = captionSession(id, { home, candidates });
    await expect(captionSession(id, { home, candidates })).rejects.toThrow('already being captioned');
    expect(captionStatus(id, home).running).toBe(true);
    await first;
    const store = new CaptionStore(home);
    store.noteRun(id, {
      process: `${2 ** 22 + 1}@${hostname()}`,
      renewedMs: Date.now(),
      planned: 4,
      problem: null,
    });
    store.close();
    expect(captionStatus(id, home).running).toBe(false);
  });

  it('leaves out a clip that was not looked at, and one whose video has gone', async () => {
    const viewer = steadyViewer(1, ({ timeS }) => (timeS < 3.2 ? { x: 1.3, y: 0.5 } : null));
    const { home, id } = await recorded({ viewer });
    rmSync(new Library(home).mediaPath(cuts[1].hash));
    const { captions, problems } = await captionSession(id, { home, candidates });
    expect(captions.map(({ segmentIndex }) => segmentIndex)).toEqual([2]);
    expect(problems).toEqual([expect.stringContaining('The video of "dark" cannot be read')]);
  });

  it('meets a square video without its bars, and a long showing stretch by stretch', async () => {
    const home = locateHome(scratchFolder());
    const path = join(scratchFolder(), 'square.mp4');
    await writeClip(path, { width: 48, height: 48, seconds: 14 });
    const { clips } = await ingest([path], { home, detector: 'motion' });
    const settings = { policy: 'fixed', sequence: [{ clipId: clips[0].id, whole: true }] };
    const viewer = steadyViewer(1, () => ({ x: 0.5 + (0.25 * 9) / 16, y: 0.3 }));
    const { moments } = planMoments(
      await record(home, { clips, settings, viewer, durationS: 14 }),
      home,
      new Library(home),
    );
    expect(moments.map(({ place }) => [place.part, Math.floor(place.frame / 210)])).toEqual([
      [0, 0],
      [1, 1],
    ]);
    expect(moments[0].look.gaze[0]).toMatchObject({ x: expect.closeTo(0.75, 1), y: expect.closeTo(0.3, 1) });
  });

  it('is refused without gaze on the picture, or from another home', async () => {
    const { home, id } = await recorded({ info: { gazeSpace: 'scene' } });
    await expect(captionSession(id, { home })).rejects.toThrow('no gaze on the picture');
    expect(captionStatus(id, home).problem).toContain('no gaze on the picture');
    const copy = join(scratchFolder(), `${id}.sqlite`);
    copyFileSync(sessionPath(id, home), copy);
    await expect(captionSession(copy, { home })).rejects.toThrow('is not a session of');
  });

  it('is captioned in the background from the command line, and then found', async () => {
    const home = addTinyModels(freshHome());
    const id = await record(home);
    const within = ['--home', home.root];
    await expect(foveaJson(['caption', id, '--background', '--model', 'absent', ...within])).rejects.toThrow(
      'no vision-language model',
    );
    expect(await foveaJson(['caption', 'last', '--background', ...within])).toMatchObject({
      session: id,
      due: 4,
    });
    await eventually(() => expect(captionStatus(id, home)).toMatchObject({ done: 4, running: false }));
    const { captions } = await foveaJson(['caption', id, '--status', ...within]);
    expect(captions.map(({ text }) => text[0]).join('')).toBe('AAAA');
    const { stdout } = await runFovea(['search', 'a', 'tiger', '--limit', '1', ...within]);
    expect(stdout).toMatch(new RegExp(`^-?\\d\\.\\d\\d  ${id}  P1 +0:\\d\\d  A.*\\((bright|dark)\\)\\n$`));
  });
});

describe('search', () => {
  it('finds moments by their captions, in all sessions or some, with any sentence model', async () => {
    const { home, id } = await recorded();
    await expect(searchMoments('tiger', { home })).rejects.toThrow('has captions yet');
    expect(existsSync(captionsPath(home))).toBe(false);
    const other = await record(home, { participant: 'P2', durationS: 1 });
    storeCaptions(home, id, ['a dolphin in the sea', 'a tiger in the snow']);
    storeCaptions(home, other, ['a bear in the forest', 'a tiger in the forest']);
    const best = async (options) =>
      (await searchMoments('Tiger in the snow', { home, limit: 1, ...options }))[0];
    expect(await best({})).toMatchObject({
      session: id,
      participant: 'P1',
      timeS: 1.5,
      text: 'a tiger in the snow',
    });
    expect((await best({ participant: 'p2' })).text).toBe('a tiger in the forest');
    expect((await best({ sessions: ['last'] })).session).toBe(other);
    expect((await best({ embedder: writeTinyEmbedder(scratchFolder(), 64) })).text).toBe(
      'a tiger in the snow',
    );
    await expect(searchMoments(' ? ', { home })).rejects.toThrow('Say what to look for');

    const [search, opening] = [new MomentSearch({ home }), vi.spyOn(SentenceEmbedder, 'open')];
    await Promise.all([search.find('tiger'), search.find('bear')]).finally(() => search.close());
    expect(opening).toHaveBeenCalledTimes(1);

    rmSync(sessionPath(id, home));
    expect((await best({})).session).toBe(other);
    expect(sessionCaptions(id, home)).toEqual([]);
  });

  it('gives the same neighbours as comparing with every vector', () => {
    fc.assert(
      fc.property(
        fc.nat(),
        fc.integer({ min: 1, max: 600 }),
        fc.integer({ min: 30, max: 37 }),
        (seed, count, width) => {
          const random = seededRandom(seed);
          const draw = () =>
            Float32Array.from(meanDirection([Array.from({ length: width }, () => random.normal())]));
          const [query, vectors] = [draw(), Array.from({ length: count }, draw)];
          const store = new CaptionStore(locateHome(join(models, 'none')));
          store.index.put('s', 0, 'e', vectors.slice(0, count >> 1));
          store.index.put('s', count >> 1, 'e', vectors.slice(count >> 1));
          store.index.put('s', count >> 2, 'e', [(vectors[count >> 2] = query)]);
          const exact = vectors.map((vector) => dot(vector, query));
          const found = store.index.nearest(query, ['s'], 5);
          store.close();
          const best = exact.toSorted((a, b) => b - a).slice(0, 5);
          expect(found.map(({ slot }) => exact[slot])).toEqual(
            best.map((value) => expect.closeTo(value, 1.7)),
          );
          for (const { slot, similarity } of found) expect(similarity).toBeCloseTo(exact[slot], 2);
        },
      ),
      { numRuns: 15 },
    );
  });
});

describe('stored captions', () => {
  const bytesOf = (home) =>
    readdirSync(home.root)
      .filter((name) => name.startsWith('captions'))
      .map((name) => readFileSync(join(home.root, name), 'latin1'))
      .join();

  it('are erased with their participant, leaving no trace, even in mid-run', async () => {
    const { home, id } = await recorded();
    const other = await record(home, { participant: 'P2', durationS: 1 });
    storeCaptions(home, other, ['a bear']);
    let erasure;
    const onCaption = (_, done) => done === 2 && (erasure = eraseParticipant('P1', home));
    await expect(captionSession(id, { home, candidates: ['a quokka'], onCaption })).rejects.toThrow(
      'was erased',
    );
    expect(erasure.captions).toBe(2);
    expect(bytesOf(home)).not.toMatch(new RegExp(`quokka|${id}`));
    expect((await searchMoments('a quokka', { home })).map(({ text }) => text)).toEqual(['a bear']);
  });

  it('stand in reports as text', async () => {
    const { home, id } = await recorded();
    const other = await record(home, { participant: 'P2' });
    const page = async (ids) => (await makeReport(ids, home, { pictures: false })).html;
    expect(await page([id])).not.toContain('What was seen');
    storeCaptions(home, id, ['a tiger', '<script>x</script>']);
    storeCaptions(home, other, ['a tiger']);
    expect(await page([id])).toContain('&#60;script&#62;x');
    expect(await page([id, other])).toMatch(/a tiger<\/span><\/td>\s*<td>2</);
  });

  it('are left alone if a newer Fovea wrote them, and cost no report if they are damaged', async () => {
    const { home, id } = await recorded();
    new Database(captionsPath(home)).exec('PRAGMA user_version = 2').close();
    const before = bytesOf(home);
    await expect(captionSession(id, { home })).rejects.toThrow('a newer Fovea');
    expect(() => eraseParticipant('P1', home)).toThrow('a newer Fovea');
    expect([bytesOf(home), existsSync(sessionPath(id, home))]).toEqual([before, true]);
    writeFileSync(captionsPath(home), 'not a database, though long enough to be looked at');
    expect((await makeReport([id], home, { pictures: false })).problems).toEqual([
      expect.stringContaining('Delete it'),
    ]);
  });
});
