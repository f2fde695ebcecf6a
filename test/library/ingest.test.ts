import fs from 'node:fs';
import { basename, join } from 'node:path';
import Database from 'better-sqlite3';
import { beforeAll, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { Library } from '../../src/library/library.js';
import { joinExcerpts } from '../../src/media/join.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { flat, makeVideo, strobe, tone } from '../support/videos.js';

const originals = scratchFolder();
const ingested = scratchFolder();
const options = (home) => ({ home, detector: 'motion' });
const named = (clips) => clips.map(({ topic, title }) => `${topic}/${title}`);
let firstOrder;

beforeAll(async () => {
  await makeVideo(join(originals, 'eagle/a.mp4'), [
    { frames: 40, seed: 1 },
    { frames: 40, seed: 2 },
  ]);
  await makeVideo(join(originals, 'eagle/2019/b.MOV'), [{ frames: 40, seed: 3 }]);
  await makeVideo(join(originals, 'polar bear/c.mp4'), [{ frames: 40, seed: 4 }]);
  firstOrder = [];
  await ingest([originals], {
    ...options(locateHome(ingested)),
    jobs: 1,
    onClips: (added) => firstOrder.push(named(added)),
  });
});

/** A copy of the videos, already ingested into a home of its own. */
async function setUp() {
  const [videos, home] = [fs.realpathSync(scratchFolder()), locateHome(scratchFolder())];
  fs.cpSync(originals, videos, { recursive: true });
  fs.cpSync(locateHome(ingested).footage, home.footage, { recursive: true });
  const run = (more = {}) => ingest([videos], { ...options(home), ...more });
  const fvids = () => fs.readdirSync(home.footage).filter((name) => name.endsWith('.fvid'));
  const listed = (filter = undefined) => {
    const library = new Library(home);
    try {
      return library.clips(filter);
    } finally {
      library.close();
    }
  };
  return { videos, home, run, fvids, listed, before: await run() };
}

test('sub-folders name the topics, and files are taken from each in turn', () => {
  expect(firstOrder).toEqual([['eagle/b'], ['polar bear/c'], ['eagle/a', 'eagle/a']]);
});

test('unchanged files are offered at once, with no work', async () => {
  const { run, before, videos, listed } = await setUp();
  const calls = [];
  const again = await run({
    onClips: (added) => calls.push(added.length),
    onProgress: () => calls.push('work'),
  });
  expect(calls).toEqual([4]);
  expect(again).toEqual({ ...before, unchangedFiles: 3 });
  expect(named(listed({ under: join(videos, 'polar bear') }))).toEqual(['polar bear/c']);
  expect(listed({ under: join(videos, 'polar') })).toEqual([]);
});

test('a moved file keeps its id and footage, a copy adds nothing, and a deleted one leaves its footage', async () => {
  const { run, before, videos, fvids, listed } = await setUp();
  fs.renameSync(join(videos, 'eagle/2019/b.MOV'), join(videos, 'polar bear/moved.mov'));
  fs.copyFileSync(join(videos, 'eagle/a.mp4'), join(videos, 'eagle/z.mp4'));
  fs.rmSync(join(videos, 'polar bear/c.mp4'));
  const after = await run();
  expect(after.clips.at(-1)).toMatchObject({
    id: before.clips[0].id,
    hash: before.clips[0].hash,
    topic: 'polar bear',
  });
  expect(after.removed).toEqual([join(videos, 'polar bear/c.mp4')]);
  expect(after.skipped).toMatchObject([{ reason: `the same video as ${join(videos, 'eagle/a.mp4')}` }]);
  expect(named(listed())).toEqual(['eagle/a', 'eagle/a', 'polar bear/moved']);
  expect(fvids()).toHaveLength(3);
});

test('changed content is noticed although its date was put back', async () => {
  const { run, videos, before } = await setUp();
  const path = join(videos, 'polar bear/c.mp4');
  const { atime, mtime } = fs.statSync(path);
  fs.utimesSync(await makeVideo(path, [{ frames: 50, seed: 5 }]), atime, mtime);
  const { clips, unchangedFiles } = await run();
  expect(unchangedFiles).toBe(2);
  expect(clips.at(-1).toFrame).toBe(50);
  expect(clips.at(-1).id).not.toBe(before.clips.at(-1).id);
});

test('edits survive other settings, which give new footage beside the old', async () => {
  const { run, home, before, fvids, listed, videos } = await setUp();
  await foveaJson(['clips', before.clips[2].id, '--topic', 'hawk', '--home', home.root]);
  await foveaJson(['clips', join(videos, 'polar bear'), '--exclude', '--home', home.root]);
  const { clips, skipped } = await run({ fps: 12.5 });
  expect(named(clips)).toEqual(['eagle/b', 'eagle/a', 'hawk/a']);
  expect(clips.map(({ id }) => id)).toEqual(before.clips.slice(0, 3).map(({ id }) => id));
  expect(skipped[0].reason).toContain('--include');
  expect(fvids()).toHaveLength(6);
  // A stream takes the footage as it was last made.
  expect((await run({ background: true, detector: undefined })).clips).toEqual(clips);
  expect(listed()).toHaveLength(3);
  expect((await runFovea(['clips', '--exclude', '--home', home.root])).code).toBe(2);
});

test('footage that was deleted or cut short is made again, and a lost index is rebuilt', async () => {
  const { run, home, before, listed } = await setUp();
  fs.rmSync(join(home.footage, `${before.clips[0].hash}.mp4`));
  fs.truncateSync(join(home.footage, `${before.clips[1].hash}.mp4`), 900);
  expect(named(listed())).toEqual(['polar bear/c']);
  expect(named((await run()).clips)).toEqual(named(before.clips));
  fs.rmSync(home.libraryFile);
  expect(named(listed()).sort()).toEqual(named(before.clips).sort());
});

test('what cannot be played is skipped with its reason, and not tried again', async () => {
  const { run, videos, listed, home } = await setUp();
  fs.writeFileSync(join(videos, 'code.ts'), 'export const answer = 42;\n');
  fs.writeFileSync(join(videos, 'empty.mp4'), '');
  fs.writeFileSync(join(videos, 'notes.txt'), 'not looked at');
  fs.writeFileSync(join(videos, 'playlist.mp4'), "ffconcat version 1.0\nfile 'eagle/a.mp4'\n");
  fs.symlinkSync(videos, join(videos, 'eagle/loop'), 'junction');
  await makeVideo(join(videos, 'black.mp4'), [flat([0, 0, 0], 40)]);
  await makeVideo(join(videos, 'short.mp4'), [{ frames: 9, seed: 1 }]);
  await makeVideo(join(videos, 'strobe.mp4'), [{ frames: 45, seed: 5 }, flat([0, 0, 0], 40), strobe(60)]);
  const { skipped } = await run();
  expect(Object.fromEntries(skipped.map(({ source, reason }) => [basename(source), reason]))).toEqual({
    'black.mp4': 'no picture: it is black throughout',
    'code.ts': expect.stringContaining('not a readable video'),
    'empty.mp4': expect.stringContaining('not a readable video'),
    'playlist.mp4': expect.stringContaining('not a readable video'),
    'short.mp4': expect.stringContaining('too short: it lasts 0.30 s'),
    'strobe.mp4': expect.stringMatching(/-1 flashes \(WCAG 2.3.1\)/),
  });
  expect(await run()).toMatchObject({ skipped, unchangedFiles: 9 });
  expect([listed().length, listed({ allowFlashing: true }).length]).toEqual([5, 6]);
  await foveaJson(['clips', join(videos, 'strobe.mp4'), '--allow-flashing', '--home', home.root]);
  expect(listed()).toHaveLength(6);
});

test('a video that is cut short plays as far as it goes, and follows new settings like any other', async () => {
  const [videos, home] = [scratchFolder(), locateHome(scratchFolder())];
  const path = join(videos, 'a.mp4');
  const whole = await makeVideo(join(scratchFolder(), 'a.mp4'), [{ frames: 150, seed: 1 }], {
    sound: tone(0.1, 5),
  });
  await joinExcerpts(path, [{ path: whole, fps: 30, fromFrame: 0, toFrame: 150 }], {
    width: 96,
    height: 54,
    fps: 30,
  });
  fs.truncateSync(path, Math.floor(fs.statSync(path).size / 2));
  for (const fps of [30, 10]) {
    const { clips, skipped } = await ingest([videos], { ...options(home), fps });
    expect(skipped).toMatchObject([{ reason: expect.stringContaining('cut short') }]);
    expect(clips[0].toFrame).toBeCloseTo(clips[0].durationS * fps);
  }
});

test('a credit beside a video goes into its .fvid, and stays when that file is lost', async () => {
  const { run, videos } = await setUp();
  const credit = { title: 'Bär', author: 'An author', licence: 'CC0', licenceUrl: null, sourceUrl: null };
  const path = join(videos, 'polar bear/c.mp4.credit.json');
  fs.writeFileSync(path, '{"title": "Bär"}');
  expect((await run()).skipped[0].reason).toContain('needs text for "author"');
  fs.writeFileSync(path, `\uFEFF${JSON.stringify(credit)}`);
  expect((await run()).clips.at(-1).credit).toEqual(credit);
  fs.rmSync(path);
  expect((await run({ height: 720 })).clips.at(-1).credit).toEqual(credit);
});

test('a long video plays from lead-ins, which its own clips then replace', async () => {
  const [videos, home] = [scratchFolder(), locateHome(scratchFolder())];
  await makeVideo(
    join(videos, 'tiger/long.mp4'),
    [
      { frames: 200, seed: 1 },
      { frames: 250, seed: 2 },
    ],
    // A narrow picture is quick to measure.
    { fps: 5, width: 24 },
  );
  const calls = [];
  const onClips = (added, removedIds) => calls.push({ added, removedIds });
  const { clips } = await ingest([videos], { ...options(home), fps: 5, background: true, onClips });
  const library = new Library(home);
  const leadIns = calls.slice(0, -1).flatMap(({ added }) => added);
  expect(leadIns.length).toBeGreaterThan(2);
  expect(leadIns[0].topic).toBe('tiger');
  expect(library.footage(leadIns[0].hash).header.frameCount).toBe(20);
  expect(calls.at(-1).removedIds).toEqual(leadIns.map(({ id }) => id));
  expect(library.clips()).toEqual(calls.at(-1).added);
  expect(clips.map(({ durationS }) => durationS)).toEqual([40, 50]);
  library.close();
});

test('wrong requests change nothing', async () => {
  const { run, home, videos, listed } = await setUp();
  await expect(ingest([join(videos, 'missing')], options(home))).rejects.toThrow(
    'There is no file or folder',
  );
  await expect(run({ fps: 0 })).rejects.toThrow('fps must be from 5 to 120');
  await expect(run({ detector: join(videos, 'no-model') })).rejects.toThrow(/no-model/);
  expect(() => new Library(home).mediaPath('../library')).toThrow('not the hash');
  expect(listed()).toHaveLength(4);

  new Database(home.libraryFile).exec('PRAGMA user_version = 2').close();
  const bytes = fs.readFileSync(home.libraryFile);
  await expect(run()).rejects.toThrow(/version 2.*update Fovea/);
  expect(fs.readFileSync(home.libraryFile).equals(bytes)).toBe(true);
});
