// Sixteen stations at 400 messages a second each, and the delay from an eye sample to a dashboard in Chromium.
// npx tsx bench/player/stations.ts [stations] [seconds]
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'simple-statistics';
import { Publisher, Reply } from 'zeromq';
import { locateHome } from '../../src/files/home.js';
import { encodeSamples, surfaceMessage } from '../../src/pupil/wire.js';
import { listSessions } from '../../src/session/summaries.js';
import { writeClips } from '../../test/support/clips.js';
import { sessionLog } from '../../test/support/sessions.js';
import { watchBySocket } from '../../test/support/socket-player.js';
import { until, withRig } from './rig.js';

const [stationCount, seconds] = [Number(process.argv[2] ?? 16), Number(process.argv[3] ?? 30)];
// Each 25 ms: two frames of each eye as 2d and 3d, one scene gaze and one surface batch, which is 400 a second.
const ROUND_S = 0.025;
const INFO = { pupilUnit: 'mm', gazeSpace: 'scene' };
const WARM_UP_ROUNDS = 200;
const clockS = () => performance.now() / 1000;
const wallMs = () => performance.timeOrigin + performance.now();
/** A round's number travels to the dashboard as the gaze point's x. */
const xOf = (round) => 0.2 + round / 10_000;

async function openTracker() {
  const [replier, publisher] = [new Reply({ linger: 0 }), new Publisher({ linger: 0, sendTimeout: 0 })];
  for (const socket of [replier, publisher]) await socket.bind('tcp://127.0.0.1:*');
  const [port, subPort] = [replier, publisher].map((socket) => socket.lastEndpoint.split(':').at(-1));
  void (async () => {
    for await (const [request] of replier)
      await replier.send({ SUB_PORT: subPort, t: String(clockS()), v: '3.5.1' }[String(request)] ?? 'OK');
  })();
  return { port, publisher, close: () => [replier, publisher].forEach((socket) => socket.close()) };
}

function roundMessages(round, timeS) {
  const diameter = 4 + 0.3 * Math.sin(round / 60);
  const pupils = [0, 1, 2, 3].map((at) => ({
    kind: 'pupil',
    timeS: timeS - (ROUND_S * (3 - at)) / 4,
    eye: at % 2,
    diameter,
    confidence: 1,
  }));
  const gaze = { kind: 'gaze', timeS, x: xOf(round), y: 0.5, confidence: 1 };
  return [...encodeSamples([...pupils, gaze], INFO, 'c++'), surfaceMessage(timeS, [gaze])];
}

const cpuS = (pid) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks) / 100, 0);

const trackers = await Promise.all(Array.from({ length: stationCount }, openTracker));
const args = trackers.flatMap(({ port }, index) => ['--station', `s${index}=127.0.0.1:${port}`]);
await withRig(
  { writeClips: (folder) => writeClips(folder, { seconds: 6 }), args },
  async ({ url, browser, fovea, home }) => {
    const viewers = await Promise.all(
      trackers.map((_, index) => watchBySocket(url, { station: `s${index}` })),
    );
    await until(() =>
      viewers.every(({ state }) => state.tracker && state.tracker.connection !== 'searching'),
    );
    const page = await browser.newPage();
    await page.goto(`${url}/dashboard?station=s0`);
    await page.evaluate(`{
    const gaze = document.getElementById('gaze');
    window.arrivals = [];
    new MutationObserver(() => arrivals.push([parseFloat(gaze.style.left) / 100, performance.timeOrigin + performance.now()])).observe(gaze, { attributeFilter: ['style'] });
  }`);

    const sentAtMs = [];
    const rounds = WARM_UP_ROUNDS + seconds / ROUND_S;
    const [startS, startCpuS] = [clockS(), cpuS(fovea.child.pid)];
    for (let round = 0; round < rounds; round++) {
      await sleep(Math.max(0, 1000 * (startS + round * ROUND_S - clockS())));
      const messages = roundMessages(round, startS + round * ROUND_S);
      sentAtMs.push(wallMs());
      // The dashboard's station goes last, behind all the others' messages.
      for (const { publisher } of trackers.toReversed())
        for (const { topic, payload } of messages) await publisher.send([topic, payload]);
    }
    const share = (cpuS(fovea.child.pid) - startCpuS) / (clockS() - startS);
    await sleep(1500);
    const delaysMs = (await page.evaluate('arrivals'))
      .map(([x, atMs]) => [Math.round((x - xOf(0)) * 10_000), atMs])
      .filter(([round]) => round >= WARM_UP_ROUNDS)
      .map(([round, atMs]) => atMs - sentAtMs[round]);
    const received = viewers.reduce((sum, { state }) => sum + state.tracker.messages, 0);
    await fovea.stop();

    const logged = listSessions(locateHome(home)).sessions.flatMap(({ id }) =>
      sessionLog(home, id)
        .inputs('samples')
        .flatMap(({ samples }) => samples),
    );
    const pupils = logged.filter(({ kind }) => kind === 'pupil').length;
    console.log(
      `${stationCount} stations: ${received} of ${10 * rounds * stationCount} messages received, ${pupils} of ${4 * rounds * stationCount} pupil samples stored; the server took ${(100 * share).toFixed(0)}% of a core`,
    );
    console.log(
      `Sample to dashboard, ${delaysMs.length} samples: median ${quantile(delaysMs, 0.5).toFixed(1)} ms, 99th percentile ${quantile(delaysMs, 0.99).toFixed(1)} ms`,
    );
  },
);
trackers.forEach((tracker) => tracker.close());
