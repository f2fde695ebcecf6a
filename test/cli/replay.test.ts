import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import Database from 'better-sqlite3';
import { beforeAll, describe, expect, test } from 'vitest';
import { firstDifference } from '../../src/headless/run-difference.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { sessionLog } from '../support/sessions.js';
import { ingestedClips } from '../support/stage.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ seconds: 3 })));

describe('a recording', () => {
  const folder = scratchFolder();
  const [table, out] = [join(folder, 'eyes.csv'), join(folder, 'run.json')];
  let args;
  let run;
  beforeAll(async () => {
    const rows = Array.from({ length: 1200 }, (_, at) => [
      at / 60 - 500,
      0.2 + 0.3 * (Math.floor(at / 30) % 3),
      0.5,
      4 + 0.2 * Math.sin(at / 50),
    ]);
    writeFileSync(table, ['t_s,x,y,pupil_mm', ...rows].join('\n'));
    args = [
      'replay',
      table,
      '--clips',
      footage.folder,
      '--detector',
      'motion',
      '--home',
      footage.freshHome(),
    ];
    expect(await foveaJson([...args, '--out', out])).toMatchObject({
      testOnly: true,
      label: expect.stringMatching(/test only/),
    });
    run = JSON.parse(readFileSync(out, 'utf8'));
  });

  test('runs for its own length, matches itself, and differs under another policy', async () => {
    expect(Math.floor(run.durationS)).toBe(20);
    expect(run.events.filter(({ movement }) => movement === 'fixation').length).toBeGreaterThan(0);
    expect(run.forecasts.length).toBeGreaterThan(4);
    expect((await runFovea([...args, '--expect', out])).code).toBe(0);
    expect(await runFovea([...args, '--policy', 'random', '--expect', out])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/first difference is decision \d+, at .* expected/),
    });
  });

  test('loops', async () => {
    const looped = await foveaJson([...args, '--loop', '--minutes', '1']);
    expect(looped.durationS).toBeCloseTo(60, -0.5);
    expect(looped.forecasts).toBeGreaterThan(3 * run.forecasts.length);
  });

  test.each([
    ['a forecast within the tolerance', (run) => (run.forecasts[2].pupil[0] *= 1.0005), null],
    ['a forecast beyond it', (run) => (run.forecasts[2].pupil[0] *= 1.002), { kind: 'forecast', index: 2 }],
    [
      'another event, before another forecast',
      (run) => ((run.events[0].movement = 'pso'), run.forecasts.pop()),
      { kind: 'event', index: 0 },
    ],
    ['a missing decision', (run) => run.decisions.pop(), { kind: 'decision', actual: 'nothing more' }],
  ])('%s', (_change, change, difference) => {
    const changed = structuredClone(run);
    change(changed);
    expect(firstDifference(run, changed)).toEqual(difference && expect.objectContaining(difference));
  });

  test('is never written over, and a file that is no run is named', async () => {
    expect((await runFovea([...args, '--out', table])).code).toBe(1);
    expect(readFileSync(table, 'utf8')).toMatch(/^t_s/);
    expect((await runFovea([...args, '--expect', table])).stderr).toContain(`${table} cannot be used`);
  });
});

describe('a session', () => {
  let home;
  beforeAll(async () => {
    home = footage.freshHome();
    await foveaJson(['simulate', '--viewer', 'likes:tiger', '--minutes', '1', '--home', home]);
  });

  test('is rescored against what was really shown', async () => {
    const { cuts } = sessionLog(home);
    const { verdicts, rescored } = await foveaJson(['replay', 'last', '--policy', 'random', '--home', home]);
    expect(rescored).toBe(true);
    expect(verdicts.map(({ played }) => played.clipId)).toEqual(cuts.map(({ segment }) => segment.clipId));
    expect(verdicts.every(({ replayed }) => replayed !== null)).toBe(true);
    expect(verdicts.some(({ same }) => !same)).toBe(true);
  });

  test('gets the same forecasts when its own model is run again', async () => {
    const out = join(scratchFolder(), 'run.json');
    await foveaJson(['replay', 'last', '--out', out, '--home', home]);
    expect(
      await foveaJson(['replay', 'last', '--model', 'models/forecast.onnx', '--expect', out, '--home', home]),
    ).toMatchObject({ rescored: true, difference: null });
    expect((await runFovea(['replay', 'last', '--model', 'none', '--home', home])).stderr).toMatch(
      /no model at none/,
    );
  });

  test('stands wherever gaze does', async () => {
    expect((await foveaJson(['inspect', sessionLog(home).id, '--home', home])).medianPupilMm).toBeGreaterThan(
      2,
    );
  });

  test('fails its replay at a decision that the engine does not repeat', async () => {
    const database = new Database(join(home, 'sessions', `${sessionLog(home).id}.sqlite`));
    const cut = decode(database.prepare('SELECT cut FROM cuts WHERE segment_index = 5').pluck().get());
    cut.segment.fromFrame += 30;
    database.prepare('UPDATE cuts SET cut = ? WHERE segment_index = 5').run(encode(cut));
    database.close();
    expect(await runFovea(['replay', 'last', '--home', home])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('decision 5'),
    });
  });
});
