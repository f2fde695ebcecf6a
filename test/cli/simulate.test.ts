import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadImage } from '@napi-rs/canvas';
import { beforeAll, expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { writeVideo } from '../../src/media/encode.js';
import { VIEWER_NAMES } from '../../src/simulation/viewers.js';
import { simulate } from '../../src/headless/simulate.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';

const folder = scratchFolder();
const home = locateHome(join(folder, 'home'));
const command = (...args) => ['simulate', '--home', home.root, '--minutes', '2', ...args];
const file = (name, source) => (writeFileSync(join(folder, name), source), join(folder, name));
let clips;

beforeAll(async () => {
  const [width, height] = [160, 90];
  for (const [name, grey] of Object.entries({
    'dolphin/a': 50,
    'dolphin/b': 70,
    'bear/a': 170,
    'bear/b': 200,
  })) {
    const frames = Array.from({ length: 80 }, (_, frame) => {
      const pixels = new Uint8Array(width * height * 4).fill(grey);
      for (let row = 30; row < 55; row++)
        pixels.fill(255, 4 * (row * width + frame), 4 * (row * width + frame + 25));
      return pixels;
    });
    await writeVideo(join(folder, 'clips', `${name}.mp4`), { width, height, fps: 10, frames });
  }
  ({ clips } = await ingest([join(folder, 'clips')], { home, detector: 'motion', fps: 10 }));
});

test('a lone session plays the library, is recorded, replays, and can be followed by a yoked one', async () => {
  const first = await foveaJson(command('--seed', '3'));
  expect(first).toMatchObject({ simulated: true, clipSource: 'the library', topics: ['bear', 'dolphin'] });
  const [session] = first.policies[0].sessions;
  expect(session.topicS.bear + session.topicS.dolphin).toBeCloseTo(120);
  expect((await runFovea(['replay', first.sessionId, '--home', home.root])).code).toBe(0);

  const yoked = await simulate({ home, clips, minutes: 2, seed: 4, policies: [`yoked:${first.sessionId}`] });
  const sequence = ({ cuts }) => cuts.map(({ clipId, streamStartS }) => [clipId, streamStartS.toFixed(3)]);
  expect(sequence(yoked.policies[0].sessions[0])).toEqual(sequence(session));
});

test('a comparison has intervals, its baselines and a plot', async () => {
  const plot = join(folder, 'plots', 'comparison.png');
  const { code, stdout } = await runFovea(
    command('--seeds', '3', '--policy', 'Adaptive, classic', '--plot', plot),
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Simulated viewer one-favourite: 2 minutes, seeds 0 to 2/);
  expect(stdout).toMatch(/adaptive +classic +random +oracle/);
  expect(stdout).toMatch(/oracle's gain +-?\d+% ± \d+% .* 0% +100%/);
  expect((await loadImage(readFileSync(plot))).width).toBe(1280);
});

test('the results do not depend on the number of processes', async () => {
  const options = { home, clips, minutes: 6, seeds: 4, policies: ['adaptive'] };
  expect(await simulate({ ...options, jobs: 2 })).toEqual(
    JSON.parse(JSON.stringify(await simulate({ ...options, jobs: 1 }))),
  );
});

test("the docs' viewer module and a user's policy run, and may print", async () => {
  const docs = readFileSync(new URL('../../docs/simulation.md', import.meta.url), 'utf8');
  const viewer = file('viewer.mjs', `console.log('hello');\n${/```js\n(.*?)```/s.exec(docs)[1]}`);
  const policy = file(
    'policy.mjs',
    `export default { rank: ({ clips }) => clips.map(({ id, topic }) => ({ clipId: id, weight: topic === 'bear' ? 9 : 1 })) }`,
  );
  const { policies } = await foveaJson(command('--viewer', viewer, '--policy', policy, '--seeds', '2'));
  expect(policies.map((each) => each.policy)).toEqual([policy, 'random']);
  expect(policies[0]).toMatchObject({
    enjoyment: { mean: expect.any(Number) },
    overRandom: { low: expect.any(Number) },
    gain: null,
  });
});

test('a module that fails half-way names the moment, in any process, and leaves no session', async () => {
  const viewer = file(
    'failing.mjs',
    'export default () => ({ watch: ({ timeS }) => ({ x: timeS < 30 ? 0 : NaN, y: 0, pupilMm: 3, confidence: 1 }) })',
  );
  const sessions = () => (existsSync(home.sessions) ? readdirSync(home.sessions) : []);
  const before = sessions();
  await expect(simulate({ home, clips, viewer, record: true })).rejects.toThrow(
    /at 30.00 s. x must be a number/,
  );
  expect(sessions()).toEqual(before);
  await expect(simulate({ home, clips, viewer, seeds: 9, jobs: 2 })).rejects.toThrow(
    /at 30.00 s. x must be a number/,
  );
});

test.each([
  [['--viewer', 'nobody'], VIEWER_NAMES.join(', ')],
  [['--policy', 'best'], 'adaptive, random, fixed, yoked:<session id>, classic'],
  [['--policy', 'yoked'], 'Name the session'],
  [['--plot', 'plot.pdf'], 'must end in .png'],
])('%s is wrong usage', async (args, message) => {
  expect(await runFovea(command(...args))).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a run that is too large is refused at once', async () => {
  await expect(simulate({ home, clips, minutes: 600, seeds: 100_000 })).rejects.toThrow(
    /one run can simulate 5000/,
  );
});
