import { decode } from '@msgpack/msgpack';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Request, Subscriber } from 'zeromq';
import { PupilBridge, pupilAnswers } from '../../src/pupil/bridge.js';
import { startMockPupil } from '../../src/pupil/mock.js';
import { timesS } from '../support/eyes.js';
import { folderWith, pldata, pupil2d, pupil3d, sceneGaze, startBareCapture } from '../support/pupil.js';

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });
const closing = (thing, atEnd = onTestFinished) => (atEnd(() => thing.close()), thing);

function connect(port, { clockS = () => performance.now() / 1000, atEnd = undefined } = {}) {
  const seen = { samples: [], info: null, status: null };
  const bridge = new PupilBridge({
    host: '127.0.0.1',
    port,
    clockS,
    onSamples: (samples) => seen.samples.push(...samples),
    onStream: (info) => (seen.info = info),
    onStatus: (status) => (seen.status = status),
  });
  closing(bridge, atEnd).start();
  return Object.assign(seen, { bridge, clockS });
}

// These three mostly wait, so they wait together.
test.concurrent(
  'Capture may start late, and restart on new ports with a new clock',
  async ({ onTestFinished: atEnd }) => {
    const { port, close } = await startMockPupil({ port: 0 });
    expect(await pupilAnswers('127.0.0.1', port, 30_000)).toBe(true);
    await close();
    expect(await pupilAnswers('127.0.0.1', port, 100)).toBe(false);

    const live = connect(port, { atEnd });
    await eventually(() => expect(live.status.problem).toMatch(/does not answer at 127.0.0.1/));
    expect(await live.bridge.calibrate()).toMatchObject({ ok: false });
    for (const x of [0.2, 0.8]) {
      // ZeroMQ lets go of a port a little after it is closed.
      const mock = await eventually(() => startMockPupil({ port, surfaceGaze: () => ({ x, y: 0.3 }) }));
      await eventually(() => {
        expect(live.samples.findLast(({ kind }) => kind === 'gaze')).toMatchObject({
          x: expect.closeTo(x, 6),
          y: expect.closeTo(0.3, 6),
        });
        expect(live.clockS() - live.samples.at(-1).timeS).toBeLessThan(1);
        expect(live.status).toMatchObject({
          connection: 'connected',
          version: '3.5.1',
          surface: 'screen',
          eyes: [{ eye: 0 }, { eye: 1 }],
          problem: null,
        });
      });
      await mock.close();
    }
    await eventually(() => expect(live.status.connection).toBe('searching'));
  },
);

test.concurrent(
  'calibration, recording, annotations and the surface tracker are requested as Capture expects',
  async ({ onTestFinished: atEnd }) => {
    const mock = closing(await startMockPupil({ port: 0 }), atEnd);
    const { bridge, clockS } = connect(mock.port, { atEnd });
    await eventually(() => expect(bridge.status().problem).toMatch(/Add surface/));

    mock.failCalibrations('Not sufficient pupil data available.');
    expect(await bridge.calibrate()).toEqual({
      ok: false,
      reason: expect.stringContaining('Not sufficient pupil data'),
    });
    expect(bridge.status().calibratedAtS).toBeNull();
    mock.failCalibrations(null);
    expect(await bridge.calibrate()).toEqual({ ok: true, reason: null });
    expect(bridge.status().calibratedAtS).toBeLessThanOrEqual(clockS());

    await bridge.startSurfaceTracker();
    await bridge.startSurfaceTracker();
    expect(await bridge.startRecording('../P 07')).toMatchObject({ ok: true });
    expect(bridge.status().recording).toBe(true);
    await bridge.annotate('cut', clockS(), { clip: 'tiger', label: 'not this' });
    expect(await bridge.stopRecording()).toMatchObject({ ok: true });
    expect(mock.notifications.flatMap(({ name, session_name }) => name ?? session_name ?? [])).toEqual([
      'Surface_Tracker_Online',
      'Annotation_Capture',
      '_P_07',
    ]);
    expect(mock.annotations).toEqual([
      { topic: 'annotation', label: 'cut', clip: 'tiger', duration: 0, timestamp: expect.closeTo(1000, -3) },
    ]);
  },
);

test.concurrent(
  'a surface tracker that runs is not reset, and new screen angles are declared',
  async ({ onTestFinished: atEnd }) => {
    const mock = closing(await startMockPupil({ port: 0, surfaceGaze: () => null }), atEnd);
    const live = connect(mock.port, { atEnd });
    await eventually(() => expect(live.status.surfaces).toEqual(['screen']));
    expect(await live.bridge.startSurfaceTracker()).toMatchObject({ ok: true });
    expect(mock.notifications).toEqual([]);
    live.bridge.setScreenAngles(30, 17);
    expect(live.info).toMatchObject({ gazeSpace: 'picture', widthDeg: 30, heightDeg: 17 });
    live.bridge.selectSurface('wall');
    await eventually(() => expect(live.status.problem).toMatch(/"wall" is not in view.*"screen"/));
  },
);

// Both clocks are set by hand here, so that a slow machine cannot make a message stale.
test('it tells stalled from not calibrated, follows a clock that is set back, and never sets it', async () => {
  let [nowS, offsetS] = [0, 74_699.3];
  const capture = closing(await startBareCapture({ version: '1.8.26', clockS: () => nowS + offsetS }));
  const live = connect(capture.port, { clockS: () => nowS });
  await eventually(() => expect(live.status.connection).toBe('connected'));
  nowS = 2;
  await eventually(() =>
    expect(live.status).toMatchObject({ connection: 'stalled', problem: expect.stringContaining('Plug in') }),
  );

  await capture.send([['pupil.0', Buffer.from('junk')], pupil3d(74_701.3, 0, 4, 'pupil.0')]);
  await eventually(() =>
    expect(live.status).toMatchObject({
      gazeFlows: false,
      skipped: 1,
      problem: expect.stringContaining('not calibrated'),
    }),
  );
  expect(live.info.gazeSpace).toBe('none');

  offsetS = 32;
  await eventually(async () => {
    await capture.send([sceneGaze(34)]);
    expect(live.samples.at(-1)).toMatchObject({ kind: 'gaze', timeS: 2 });
  });
  await live.bridge.annotate('cut', 2);
  const [topic, payload] = capture.requests.find((frames) => frames.length === 2);
  expect([String(topic), decode(payload)]).toMatchObject([
    'notify.annotation',
    { label: 'cut', timestamp: 34, record: true },
  ]);
  expect(new Set(capture.requests.map(([first]) => String(first)))).toEqual(
    new Set(['SUB_PORT', 't', 'v', 'notify.annotation']),
  );
});

test('a backlog is read to its end, and none of its stale samples comes out', async () => {
  const capture = closing(await startBareCapture({ clockS: () => 50 }));
  const live = connect(capture.port, { clockS: () => 3 });
  await capture.send(timesS(50, 800, 47).map((timeS) => pupil3d(timeS - 1e-4)));
  await eventually(() => expect(live.status).toMatchObject({ messages: 2400, stale: 1600 }));
  expect(live.samples).toHaveLength(800);
});

test("the mock sends a recording's own bytes, and loops with only the times changed", async () => {
  const recorded = timesS(-9.7, 50, -10).flatMap((timeS) => [
    pupil2d(timeS + 0.001),
    sceneGaze(timeS + 0.002, undefined, {
      base_data: [pupil2d(timeS + 0.001)[1], pupil2d(timeS + 0.003, 1)[1]],
    }),
  ]);
  const isGaze = ([topic]) => topic.startsWith('gaze');
  const recording = folderWith({
    'pupil.pldata': recorded.filter((message) => !isGaze(message)),
    'gaze.pldata': recorded.filter(isGaze),
    'fixations.pldata': [['fixations', { timestamp: 11_887.5, duration: 300 }]],
  });
  const mock = closing(await startMockPupil({ port: 0, recording }));
  await expect(startMockPupil({ port: mock.port })).rejects.toThrow(/in use.*--port/);
  const [request, subscriber] = [closing(new Request()), closing(new Subscriber())];
  request.connect(`tcp://127.0.0.1:${mock.port}`);
  await request.send('SUB_PORT');
  subscriber.connect(`tcp://127.0.0.1:${await request.receive()}`);
  subscriber.subscribe('gaze');

  let lastS = -Infinity;
  for (let count = 0; count < 40; count++) {
    const [topic, payload] = await subscriber.receive();
    const { timestamp, base_data: base } = decode(payload);
    expect(timestamp).toBeGreaterThan(lastS);
    expect(base[0].timestamp).toBeCloseTo(timestamp - 0.001, 6);
    const expected = sceneGaze(timestamp, undefined, {
      base_data: base.map((eye) => pupil2d(eye.timestamp, eye.id)[1]),
    });
    expect(pldata([[String(topic), payload]])).toEqual(pldata([expected]));
    lastS = timestamp;
  }
});

test('the mock also serves a recording whose gaze is only in an export', async () => {
  const all = timesS(1, 50);
  const recording = folderWith({
    'pupil.pldata': all.map((timeS) => pupil3d(timeS + 0.001)),
    'exports/000/gaze_positions.csv': `gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n${all.map((timeS) => `${timeS},1,0.25,0.75`).join('\n')}`,
  });
  const live = connect(closing(await startMockPupil({ port: 0, recording })).port);
  await eventually(() =>
    expect(live.samples).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ x: 0.25, y: 0.25 }),
        expect.objectContaining({ diameter: 4 }),
      ]),
    ),
  );
});
