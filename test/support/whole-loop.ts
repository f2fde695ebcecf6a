import { expect } from 'vitest';
import { foveaJson } from './cli.js';
import { sessionLog } from './sessions.js';
import { countStalls, eventually, openPage, startViewing } from './stage.js';

const RANKED_CUTS = 20;

/** Watches the opening and 20 ranked cuts beside the dashboard, then replays the session. Returns its log. */
export async function watchWholeLoop(play, home) {
  const dashboard = await openPage(play.dashboard);
  const viewer = await startViewing(play.url);
  const stalls = await countStalls(viewer);

  await eventually(async () =>
    expect(await dashboard.textContent('#pupil-now')).toMatch(/\d\.\d\d mm now · \d\.\d\d mm forecast/),
  );
  expect(await dashboard.locator('#topics tr').count()).toBeGreaterThan(1);
  expect(await dashboard.locator('#queue tr td:nth-child(4)').first().textContent()).toMatch(/\w+ \w+/);

  const passes = (cut) =>
    eventually(
      async () =>
        expect(Number(/cut (\d+)/.exec(await dashboard.textContent('#phase'))[1])).toBeGreaterThan(cut),
      400_000,
    );
  await passes(RANKED_CUTS);
  // Cuts are committed ahead of the picture, so wait for two more.
  await passes(
    sessionLog(home).cuts.findLast(({ phase }) => phase === 'opening').segment.index + RANKED_CUTS + 2,
  );
  expect(await stalls()).toEqual([]);
  expect(
    await viewer.evaluate(() => {
      const { buffered } = document.querySelector('video');
      return [buffered.length, buffered.end(0) - buffered.start(0) < 20];
    }),
  ).toEqual([1, true]);
  await play.stop();

  const log = sessionLog(home);
  const confirmed = new Set(log.inputs('shown').map(({ segmentIndex }) => segmentIndex));
  expect(
    log.cuts.filter(({ phase, segment }) => phase === 'ranked' && confirmed.has(segment.index)).length,
  ).toBeGreaterThanOrEqual(RANKED_CUTS);
  expect(await foveaJson(['replay', log.id, '--home', home])).toMatchObject({
    identical: true,
    decisions: log.cuts.length,
  });
  return log;
}
