import { rmSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { parse } from 'node-html-parser';
import { describe, expect, it } from 'vitest';
import { writeRegions } from '../../src/library/regions.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { inBalancedOrder } from '../../src/study/assignment.js';
import { makeReport } from '../../src/study/report.js';
import { EYES } from '../support/screening.js';
import { QUESTION, recordSession, saveStudy } from '../support/studies.js';
import { drawnTo, steadyViewer, twoCuts } from './two-cuts.js';

const { cuts, freshHome } = await twoCuts();
const [bright, dark] = cuts;
const POINTER = { source: 'pointer', signals: 'gaze', greys: false };
const rated = (forBright, forDark) => [
  { clipId: bright.id, value: forBright },
  { clipId: dark.id, value: forDark },
];

/** Runs a study with `session(seed, earlierIds)` for each viewer, and reads its report. */
async function reportOn(viewers, session, fields = {}, home = freshHome()) {
  const study = saveStudy(home, 'study-cuts', { clips: cuts, questions: [QUESTION], ...fields });
  const ids = [];
  for (let seed = 0; seed < viewers; seed++) {
    ids.push(
      await recordSession(home, {
        study,
        seed,
        source: 'pupil',
        viewer: steadyViewer(seed),
        ...session(seed, ids),
      }),
    );
  }
  return { home, ids, ...(await read([study.id], home)) };
}

async function read(references, home) {
  const report = await makeReport(references, home);
  const page = parse(report.html);
  const words = (node) => node.text.replace(/\s+/g, ' ').trim();
  const rows = (label) =>
    page
      .querySelectorAll(`[aria-label="${label}"] tbody tr`)
      .map((row) => row.querySelectorAll('th, td').map(words));
  return {
    ...report,
    page,
    rows,
    text: (selector) => page.querySelectorAll(selector).map(words).join(' | '),
  };
}

describe('a comparison', () => {
  it('does not let the darker cut win by its wider pupil', async () => {
    const { headline, rows, text } = await reportOn(8, () => ({ signals: 'pupil' }));
    const [rawOfBright, rawOfDark] = rows('What attention is made of').map((cells) =>
      parseFloat(cells[2].replace('−', '-')),
    );
    expect(rawOfDark - rawOfBright).toBeGreaterThan(0.6);
    expect(headline).toMatchObject({ title: 'Too close to call', winner: null, basis: 'attention' });
    expect(text('#brightness-0')).toMatch(/raw pupil changed by −1\.\d\d mm/);
  });

  it('names the cut that held the eyes, whatever was rated, and shows that the ratings disagree', async () => {
    const { headline, text } = await reportOn(6, (seed) => ({
      viewer: drawnTo(bright, seed),
      ratings: rated(2, 6),
    }));
    expect(headline).toMatchObject({ winner: 'bright', basis: 'attention', isTest: false });
    expect(text('#verdict')).toMatch(/Was it just brightness\? ?No\..*dark leads clearly/);
  });

  it('goes by ratings without a tracker, and never by the pointer', async () => {
    const pointing = (seed) => ({ ...POINTER, viewer: drawnTo(bright, seed) });
    const withRatings = await reportOn(6, (seed) => ({
      ...pointing(seed),
      ratings: rated(2, 5 + (seed % 3)),
    }));
    expect(withRatings.headline).toMatchObject({
      winner: 'dark',
      basis: 'ratings',
      source: 'Ratings by viewers',
    });
    expect((await reportOn(6, pointing, { questions: [] })).headline.title).toBe('No winner can be named');
  });

  it('says how many more viewers would settle it', async () => {
    const { headline } = await reportOn(6, (seed) => ({
      ...POINTER,
      ratings: rated([6, 3, 5, 6, 4, 3][seed], 4),
    }));
    expect(headline.moreViewers).toBeGreaterThan(10);
    expect(headline.detail).toMatch(/About \d+ more viewers would settle it/);
  });

  it('counts neither unfinished sessions nor repeats as viewers', async () => {
    const session = (seed) => ({
      ...POINTER,
      ratings: rated(7, 1),
      participant: ['P1', 'P2', 'p1', 'P1', 'P3'][seed],
      completed: seed < 4,
    });
    const { headline, viewers, leftOut, text } = await reportOn(5, session);
    expect([headline.winner, viewers]).toEqual([null, 2]);
    expect(leftOut.map(({ reason }) => reason)).toEqual([
      ...Array(2).fill('repeat by the same participant'),
      'not completed',
    ]);
    expect(text('#quality')).toContain('Not counted: not completed');
  });

  it('keeps kinds of data apart, and test runs out of the ratings', async () => {
    const kinds = [
      {},
      { source: 'simulated', ratings: rated(1, 7) },
      { info: { pupilUnit: 'px' } },
      { ...POINTER, ratings: rated(7, 1) },
    ];
    const { text } = await reportOn(4, (seed) => kinds[seed]);
    expect(text('[id^=eyes-] > h2').split(' | ').sort()).toEqual([
      'Eye tracker (pupil in mm, gaze on the picture)',
      'Eye tracker (pupil in px, gaze on the picture)',
      'Pointer as gaze',
      'Simulated eyes (pupil in mm, gaze on the picture)',
    ]);
    expect(text('#results')).toMatch(/Ratings by viewers, 1 viewer.*recorded eyes, 1 viewer/);
  });

  it('splits by group', async () => {
    const session = (seed) => ({
      ...POINTER,
      groups: [seed < 6 ? 'young' : 'old'],
      ratings: seed < 6 ? rated(7, 2) : rated(2, 7),
    });
    const { headline, text } = await reportOn(12, session, { groups: ['young', 'old'] });
    expect(headline.winner).toBeNull();
    expect(text('#results h5')).toContain('old: dark leads clearly | young: bright leads clearly');
  });

  it('leaves out eyes that were mostly lost, and does not read them as bored', async () => {
    const lostInDark = (seed, eyes = drawnTo(bright, seed)) => ({
      watch: (view) => ({
        ...eyes.watch(view),
        confidence: Number(view.clipId !== dark.id || view.timeS % 6 < 1),
      }),
    });
    const { headline } = await reportOn(4, (seed) => ({ viewer: lostInDark(seed) }));
    expect(headline).toMatchObject({
      winner: null,
      detail: expect.stringContaining('no usable data yet for “dark”'),
    });
  });

  it('times the first look at a drawn box from when it appears', async () => {
    const home = freshHome();
    const keys = [{ frame: 60, x: 0.8, y: 0.2, width: 0.1, height: 0.1 }];
    writeRegions(home, bright.hash, [{ label: 'logo', fromFrame: 60, toFrame: 180, keys }]);
    // The bright cut starts at 20 s, and the logo at 22 s. Two of three look at it, from 23.5 s to 25 s.
    const glancing = (seed) =>
      steadyViewer(seed, ({ timeS }) => (seed < 2 && timeS >= 23.5 && timeS < 25 ? keys[0] : null));
    const order = inBalancedOrder(cuts, 0, 1)[0] === bright ? 0 : 1;
    const { rows } = await reportOn(3, (seed) => ({ viewer: glancing(seed), order }), {}, home);
    const [, inView, lookers, firstLook, dwell] = rows('Objects').find(([label]) => label.startsWith('logo'));
    expect(lookers).toBe('2 of 3');
    expect(parseFloat(inView)).toBeCloseTo(4, 0);
    expect(Math.abs(parseFloat(firstLook) - 1.5)).toBeLessThanOrEqual(0.11);
    expect(Math.abs(parseFloat(dwell) - 1)).toBeLessThanOrEqual(0.11);
  });

  it('still comes out without a video, a .fvid or a damaged session', async () => {
    const { home, ids } = await reportOn(4, () => ({}));
    rmSync(`${home.footage}/${bright.hash}.mp4`);
    rmSync(`${home.footage}/${dark.hash}.fvid`);
    writeFileSync(sessionPath(ids[0], home), 'junk');
    new Database(sessionPath(ids[1], home)).exec("UPDATE batches SET outputs = x'c1' WHERE id = 3").close();
    const { problems, viewers, text } = await read(['study-cuts'], home);
    expect([viewers, problems.length]).toEqual([2, 3]);
    expect(text('header')).toContain('3 files could not be read');
    await expect(makeReport([ids[1]], home)).rejects.toThrow(`Session ${ids[1]} cannot be read`);
  });

  it('has a page before anyone has come', async () => {
    expect((await reportOn(0, null)).headline.title).toBe('No result yet');
  });
});

describe('a stream study', () => {
  const conditions = [
    { name: 'own', policy: 'adaptive' },
    { name: 'copy', policy: 'yoked', follows: 'own' },
  ];
  const fields = { mode: 'stream', minutes: 0.1, conditions };
  const session = (seed, ids) => ({
    condition: conditions[seed % 2].name,
    follows: seed % 2 ? ids.at(-1) : null,
    ratings: [{ value: [2, 7, 4, 6, 3][seed >> 1] - (seed % 2) }],
  });

  it('compares yoked pairs by their ratings', async () => {
    const { headline, rows } = await reportOn(10, session, fields);
    expect(headline).toMatchObject({ winner: 'own', basis: 'ratings' });
    expect(rows('Eye measures by condition').map(([name]) => name)).toEqual(
      expect.arrayContaining(['Brightness', 'Corrected pupil']),
    );
  });

  it('does not let the eyes judge the stream that they steered', async () => {
    expect((await reportOn(2, session, { ...fields, questions: [] })).headline.title).toBe(
      'No winner can be named',
    );
  });
});

describe('a session', () => {
  it('is split where its source changed', async () => {
    const home = freshHome();
    const intercept = (input, write) =>
      input.type === 'tick' && input.timeS === 8 && write({ type: 'stream', info: EYES });
    const id = await recordSession(home, { clips: cuts, durationS: 20, greys: false, intercept });
    const { rows } = await read([id], home);
    expect(rows('Sessions').map(([, source, watched]) => [source.split(' (')[0], watched])).toEqual([
      ['Simulated eyes', '0:07'],
      ['Eye tracker', expect.stringMatching(/^0:1[12]$/)],
    ]);
  });

  it('is one viewer with the same participant’s other sessions', async () => {
    const home = freshHome();
    const ids = [];
    for (const seed of [1, 2, 3])
      ids.push(await recordSession(home, { clips: cuts, durationS: 8, seed, participant: 'P1' }));
    expect(await read([...ids, ids[0]], home)).toMatchObject({ viewers: 1, sessionIds: ids });
  });
});
