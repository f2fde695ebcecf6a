import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { foveaJson } from '../support/cli.js';
import { sessionLog } from '../support/sessions.js';
import { watchBySocket } from '../support/socket-player.js';
import { eventually, ingestedClips, startPlay } from '../support/stage.js';

test('a disk that takes no more stops the recording with an alarm, not the stream', async () => {
  const { folder, freshHome } = await ingestedClips({ seconds: 2 });
  const home = freshHome();
  const play = await startPlay([folder, '--source', 'simulated'], { home });
  const viewer = await watchBySocket(play.url);
  onTestFinished(() => void viewer.close());
  await eventually(() => expect(viewer.streamS()).toBeGreaterThan(2));

  // From now on no file of the server's can grow.
  execFileSync('prlimit', ['--pid', String(play.child.pid), '--fsize=1']);
  await eventually(() =>
    expect(viewer.state.alarms).toEqual([expect.stringMatching(/^Recording stopped.*Free some space/)]),
  );
  const alarmS = viewer.streamS();
  await eventually(() => expect(viewer.streamS()).toBeGreaterThan(alarmS + 5));
  expect((await play.stop()).code).toBe(0);

  expect(sessionLog(home).durationS).toBeGreaterThan(1);
  expect(await foveaJson(['replay', 'last', '--home', home])).toMatchObject({ identical: true });
});
