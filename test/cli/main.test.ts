import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.js';
import { platformProblem } from '../../src/cli/platform.js';
import { loadProgram } from '../../src/cli/program.js';
import { startProgress } from '../../src/cli/progress.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { foveaJson, runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { folderWith } from '../support/pupil.js';
import { ingestedClips } from '../support/stage.js';

test('every command has the common options, and help with an example', async () => {
  const below = (command) => command.commands.flatMap((child) => [child, ...below(child)]);
  const commands = [];
  for (const name of Object.keys(COMMANDS)) {
    const command = (await loadProgram([name])).commands.find((listed) => listed.name() === name);
    commands.push(command, ...below(command));
  }
  expect(commands.length).toBeGreaterThan(30);
  for (const command of commands) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Example:\\n.*fovea (\\w+ )?${command.name()}`));
    if (command.commands.length === 0) expect(help).toMatch(/--home <folder>[^]*--json/);
  }
});

test.each([
  ['--help', []],
  ['help play', ['play']],
  ['-- sessions', ['sessions']],
  ['search play --json', ['search']],
])('fovea %s lists every command, and loads only %j', async (line, expected) => {
  const { commands } = await loadProgram(line.split(' '));
  expect(commands.map((command) => command.name())).toEqual(Object.keys(COMMANDS));
  const loaded = commands.filter((command) => command.options.length + command.commands.length > 0);
  expect(loaded.map((command) => command.name())).toEqual(expected);
});

test.each([
  ['track det.txt --out ./det.txt', 'is the input'],
  ['forecast gaze.csv --model det.txt --out det.txt', 'is the input'],
  ['head label a.mp4 --out home/codes.json', "Fovea's own data"],
  ['events gaze.csv --out a.csv --fixations ./a.csv', 'named for two outputs'],
  ['report last --out home', 'home is a folder'],
  ['events gaze.csv --out det.txt/new/a.csv', 'det.txt is a file'],
  ['activity draw gaze.csv --out det.txt', 'det.txt is a file'],
  ['sessions --home det.txt', 'det.txt is a file'],
  ['replay last --shortest 9 --longest 2', '--shortest must not be above --longest'],
])('fovea %s is refused before any work', async (command, message) => {
  const [cwd, args] = [process.cwd(), command.split(' ')];
  process.chdir(folderWith({ 'det.txt': '', 'home/codes.json': '' }));
  onTestFinished(() => process.chdir(cwd));
  if (!args.includes('--home')) args.push('--home', 'home');
  await expect((await loadProgram(args)).parseAsync(args, { from: 'user' })).rejects.toThrow(message);
});

test('without a terminal, progress is a line now and then; in one, a bar that fits and then goes', () => {
  const shownOn = (terminal) => {
    const stream = Object.assign(new PassThrough(), terminal);
    const progress = startProgress('Reading', stream);
    progress.update(0.5, `a\nb${'c'.repeat(40)}`);
    progress.stop();
    return String(stream.read());
  };
  expect(shownOn({})).toMatch(/^Reading 50% a bc{40}\n$/);
  expect(stripVTControlCharacters(shownOn({ isTTY: true, columns: 40 }))).toContain('█░░░░░░░░░░ 50% a bccc');
  expect(shownOn({ isTTY: true, columns: 40 })).not.toContain('cccc');
});

test.each([
  [['nonsense'], 2, /^fovea: unknown command/],
  [['play', '--port', 'x'], 2, /whole number from 0 to 65535/],
  [['play', '--participant', '../x'], 2, /letters, digits/],
  [['play', 'no-such-folder', '--source', 'pointer'], 1, /no file or folder no-such-folder/],
  [['play', '--source', 'pointr'], 1, /pupil, pointer, simulated/],
  [['replay', 'last', '--policy', 'x'], 2, /no policy "x"/],
  [['track', 'x', '--out', 'y'], 1, /There is no file x/],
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
