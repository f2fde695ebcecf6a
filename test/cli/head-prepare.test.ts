import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runFovea } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { flat, makeVideo } from '../support/videos.js';

const home = scratchFolder();
const out = join(home, 'out');
const head = (args, env = {}) => runFovea(['head', ...args, '--out', out, '--home', home], { env });

test('a video without a field of view is wrong usage, and an empty folder a failure', async () => {
  const video = await makeVideo(join(home, 'a.mp4'), [flat([9, 9, 9], 2)]);
  expect(await head(['prepare', video])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--fov 90/),
  });
  expect(await head(['prepare', video, '--fov', '200'])).toMatchObject({ code: 2 });
  expect(await head(['prepare', scratchFolder(), '--fov', '90'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no usable video/),
  });
  expect(existsSync(out)).toBe(false);
});

test('rendering without espeak-ng says so before it downloads anything', async () => {
  expect(await head(['render'], { PATH: home })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/needs the program espeak-ng/),
  });
  expect(existsSync(join(home, 'models'))).toBe(false);
});
