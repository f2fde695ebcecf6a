import { expect, onTestFinished, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { Worker } from '../../src/server/api/worker.js';
import { scratchFolder } from '../support/folders.js';

test('a failed, dropped or crashed job costs no later one', async () => {
  const worker = new Worker(locateHome(scratchFolder()));
  onTestFinished(() => worker.close());
  const list = (signal = undefined) => worker.run('listSessions', [], signal);
  const none = { sessions: [], unreadable: [] };

  const answers = await Promise.allSettled([
    worker.run('outline', ['last']),
    list(AbortSignal.abort()),
    list(),
  ]);
  expect(answers).toMatchObject([
    { reason: { message: expect.stringContaining('There is no session') } },
    { reason: { name: 'AbortError' } },
    { value: none },
  ]);

  worker.child.process.kill('SIGKILL');
  await expect(list()).rejects.toThrow();
  expect(await list()).toEqual(none);
});
