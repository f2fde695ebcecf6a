import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { platformProblem } from '../../src/cli/platform.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { ingestedClips } from '../support/stage.js';

test('every command has help with an example', async () => {
  const { stdout } = await runFovea(['--help']);
  const commands = [
    ...stdout
      .split('Commands:')[1]
      .split('Example:')[0]
      .matchAll(/^ {2}([a-z-]+)/gm),
  ]
    .map(([, name]) => name)
    .filter((name) => name !== 'help');
  expect(commands).toEqual(expect.arrayContaining(['play', 'ingest', 'replay', 'doctor']));
  for (const name of commands)
    expect((await runFovea([name, '--help'])).stdout).toMatch(new RegExp(`Example:\\n.*fovea ${name}`));
});

test.each([
  [['nonsense'], 2, /unknown command/],
  [['play', '--port', 'x'], 2, /whole number from 0 to 65535/],
  [['play', '--participant', '../x'], 2, /letters, digits/],
  [['play', 'no-such-folder', '--source', 'pointer'], 1, /no file or folder no-such-folder/],
  [['play', '--source', 'pointr'], 1, /pupil, pointer, simulated/],
  [['replay', 'last'], 1, /fovea sessions/],
])('fovea %j exits %i', async (args, code, message) => {
  expect(await runFovea(args, { env: { FOVEA_HOME: scratchFolder() }, cwd: scratchFolder() })).toEqual({
    code,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test.each([
  ['20.19.0', 'linux', 'arm64', null],
  ['24.1.0', 'win32', 'x64', null],
  ['20.18.3', 'linux', 'x64', /Node 20\.19 or later/],
  ['22.0.0', 'darwin', 'x64', /Apple silicon.*this is darwin on x64/],
])('Node %s on %s %s', (nodeVersion, os, arch, problem) => {
  expect(platformProblem({ nodeVersion, os, arch })).toEqual(problem && expect.stringMatching(problem));
});

test('doctor passes a working set-up, and names the fix for a missing tracker and damaged footage', async () => {
  const mock = await startMockPupil({ port: 0, surfaceGaze: () => ({ x: 0.5, y: 0.5 }) });
  onTestFinished(() => mock.close());
  const { clips, freshHome } = await ingestedClips({ topics: ['tiger'], each: 1, seconds: 1.5 });
  const home = freshHome();
  const args = ['doctor', '--pupil', `127.0.0.1:${mock.port}`, '--home', home];
  const { checks } = await foveaJson(args);
  expect(checks.map(({ check, outcome }) => `${check} ${outcome}`)).toEqual(
    ['install', 'home', 'library', 'connection', 'eyes', 'gaze', 'tags'].map((check) => `${check} passed`),
  );

  await mock.close();
  const fvid = join(home, 'footage', `${clips[0].hash}.fvid`);
  writeFileSync(fvid, readFileSync(fvid).fill(7));
  expect(await runFovea(args)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL library[^]*fovea ingest[^]*FAIL connection[^]*Start it/),
  });
});
