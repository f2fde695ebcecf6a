import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { Library } from '../../src/library/library.js';
import { fvidPath } from '../../src/library/store.js';
import { frameAt } from '../../src/queue/segment.js';
import { DEFAULT_SETTINGS } from '../../src/queue/settings.js';
import { loadViewer } from '../../src/simulation/viewers.js';
import { LiveSession } from '../../src/station/live-session.js';
import { SimulatedSource } from '../../src/station/sources/simulated.js';
import { ingestedClips } from '../support/stage.js';

let footage;
beforeAll(async () => (footage = await ingestedClips({ seconds: 6, width: 64, height: 36 })));

/** A recorded live session on a clock of its own, with a perfect player. */
async function sitDown(home, lookUp) {
  let nowS = 0;
  const settings = { ...DEFAULT_SETTINGS, shortestS: 2, longestS: 5 };
  const forecaster = { hash: '', forecast: () => new Promise(() => {}) };
  const session = new LiveSession(
    { participant: null, groups: [], seed: 1, settings, forecaster, clips: null, study: null, script: null },
    {
      home,
      stationName: 'main',
      footage: lookUp,
      clockS: () => nowS,
      onOutput() {},
      onAlarm: expect.unreachable,
      onFailure: expect.unreachable,
    },
  );
  const eyes = new SimulatedSource(await loadViewer('one-favourite'), '', false);
  session.start(true, eyes, footage.clips);
  const addSamples = (samples) => session.addSamples(samples);
  eyes.feed({ seed: 1, topics: session.topics, timeS: () => nowS, addSamples, fail: expect.unreachable });
  /** Gives the footage that each tenth of a second showed. */
  const watch = (seconds) =>
    Array.from({ length: 10 * seconds }, () => {
      const segment = session.playhead.segments.at(nowS);
      session.follow({
        type: 'shown',
        clockS: nowS,
        segmentIndex: segment.index,
        frame: frameAt(segment, nowS),
      });
      nowS += 0.1;
      eyes.tick(nowS, session.playhead.sight(nowS));
      session.tick();
      return segment.hash;
    });
  return { session, watch };
}

function openHome() {
  const home = locateHome(footage.freshHome());
  const library = new Library(home);
  onTestFinished(() => library.close());
  return { home, lookUp: (hash) => library.footage(hash) };
}

const brokenHashes = (session) => [...session.brokenClips.values()].map(({ hash }) => hash).sort();

async function expectReplay(session, home) {
  const { difference, verdicts } = await replaySession(session.record.id, { home });
  expect(difference).toBeNull();
  expect(verdicts.length).toBeGreaterThan(5);
}

test('footage that is gone or damaged beforehand is never shown, and the session replays with or without it', async () => {
  const { home, lookUp } = openHome();
  const hashes = footage.clips.slice(0, 3).map(({ hash }) => hash);
  const [gone, junk, flipped] = hashes.map((hash) => fvidPath(home.footage, hash));
  const whole = readFileSync(flipped);
  // An earlier viewer's session has opened it.
  lookUp(hashes[0]);
  rmSync(gone);
  writeFileSync(junk, 'not footage');
  writeFileSync(flipped, whole.with(-1, whole.at(-1) ^ 1));

  const { session, watch } = await sitDown(home, lookUp);
  expect(new Set(watch(40))).toEqual(new Set([footage.clips[3].hash]));
  expect(brokenHashes(session)).toEqual(hashes.toSorted());
  session.end();
  await expectReplay(session, home);
  writeFileSync(flipped, whole);
  await expectReplay(session, home);
});

test('footage that fails while it is on screen is cut away from, and the session replays', async () => {
  const { home, lookUp } = openHome();
  let failing = null;
  const { session, watch } = await sitDown(home, (hash) => ({
    header: lookUp(hash).header,
    frame(index) {
      if (hash === failing) throw new Error('The disk has failed.');
      return lookUp(hash).frame(index);
    },
  }));
  failing = watch(12).at(-1);
  const shown = watch(40);
  expect(shown.lastIndexOf(failing)).toBeLessThan(15);
  expect(brokenHashes(session)).toEqual([failing]);
  session.end();
  await expectReplay(session, home);
});
