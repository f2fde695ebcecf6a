import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from '@msgpack/msgpack';
import { Publisher, Reply, type Socket, Subscriber } from 'zeromq';
import type { Warn } from '../gaze/chunks.js';
import type { GazeRecording } from '../gaze/recording.js';
import type { GazeSample, Point } from '../gaze/sample.js';
import { Anchor } from '../gaze/anchor.js';
import { decodeFields, type Fields, roleOf } from './messages.js';
import { type Feed, generatedFeed, recordedFeed } from './mock-feeds.js';
import { MockRemote } from './mock-remote.js';
import { openPupilRecording } from './recording.js';
import { shiftTimes, surfaceMessage } from './wire.js';

/** A real Capture delivers a sample about this long after its timestamp. */
const LATENCY_S = 0.02;
const TICK_MS = 8;
const WORLD_FRAME_S = 1 / 30;
const GAZE_PER_WORLD_FRAME = 4;

export interface MockPupilOptions {
  /** The path of a Pupil recording or export, or any opened recording. Without one, messages are generated. */
  recording?: string | GazeRecording;
  /** Pupil Remote's port on loopback; 0 for any free one. */
  port: number;
  /**
   * Adds a surface named `screen`, in place of any recorded one. Given the seconds since the start, it returns
   * picture coordinates, or null for no gaze. It is read anew for each sample, so it may be replaced.
   */
  surfaceGaze?: (timeS: number) => Point | null;
  onWarning?: Warn;
}

export interface MockPupil {
  port: number;
  /** What clients have sent. */
  annotations: Fields[];
  notifications: Fields[];
  /** Makes calibrations fail with this reason, or succeed again. */
  failCalibrations(reason: string | null): void;
  /** Settles when it is closed, and rejects if the recording stops being readable. */
  ended: Promise<void>;
  close(): Promise<void>;
}

/** Stands in for Pupil Capture on its own protocol, looping a recording with shifted times. */
export async function startMockPupil(options: MockPupilOptions): Promise<MockPupil> {
  const { recording, onWarning = () => {} } = options;
  const opened = typeof recording === 'string' ? await openPupilRecording(recording) : recording;
  const feed = opened ? recordedFeed(opened, onWarning) : generatedFeed;
  const firstS = await firstTimeS(feed);

  const replier = new Reply({ linger: 0 });
  const publisher = new Publisher({ linger: 0, sendTimeout: 0 });
  const inbox = new Subscriber({ linger: 0 });
  const closeSockets = (): void => [replier, publisher, inbox].forEach((socket) => socket.close());
  const port = await bind(replier, options.port).catch((cause: NodeJS.ErrnoException) => {
    closeSockets();
    if (cause.code !== 'EADDRINUSE') throw cause;
    throw new Error(`Port ${options.port} is in use. Stop what is on it, or choose another with --port.`, {
      cause,
    });
  });
  const [subPort, pubPort] = [await bind(publisher, 0), await bind(inbox, 0)];
  inbox.subscribe();

  const startMs = performance.now();
  const elapsedS = (): number => (performance.now() - startMs) / 1000;
  let clockShiftS = 0;
  const send = (topic: string, payload: Uint8Array): void => {
    if (!publisher.closed) publisher.send([topic, payload]).catch(() => {});
  };
  const remote = new MockRemote({
    subPort,
    pubPort,
    timeS: () => firstS + elapsedS() + clockShiftS,
    setTime: (timeS) => (clockShiftS = timeS - firstS - elapsedS()),
    publish: (topic, fields) => send(topic, encode({ ...fields, topic })),
  });

  async function play(): Promise<void> {
    for (const anchor = new Anchor(); ;) {
      let isRestart = true;
      for await (const messages of feed()) {
        for (const { timeS, topic, payload, stray } of messages) {
          if (!stray) anchor.follow(timeS, isRestart);
          isRestart &&= !!stray;
          while (!stray && !publisher.closed && timeS + anchor.shiftS + LATENCY_S > firstS + elapsedS())
            await sleep(TICK_MS);
          if (publisher.closed) return;
          if (options.surfaceGaze && roleOf(topic) === 'surface') continue;
          send(topic, shiftTimes(payload, anchor.shiftS + clockShiftS));
        }
      }
      if (isRestart) throw new Error('The recording no longer holds any samples.');
    }
  }

  async function addSurfaceGaze(): Promise<void> {
    for (let frameS = WORLD_FRAME_S; !publisher.closed; frameS += WORLD_FRAME_S) {
      await sleep(Math.max(0, 1000 * (frameS + LATENCY_S - elapsedS())));
      frameS = Math.max(frameS, elapsedS() - 1);
      if (!options.surfaceGaze) continue;
      const gaze: GazeSample[] = [];
      for (let index = 1 - GAZE_PER_WORLD_FRAME; index <= 0; index++) {
        const sinceStartS = frameS + (index * WORLD_FRAME_S) / GAZE_PER_WORLD_FRAME;
        const point = options.surfaceGaze(sinceStartS);
        if (point)
          gaze.push({
            kind: 'gaze',
            timeS: firstS + clockShiftS + sinceStartS,
            x: point.x,
            y: point.y,
            confidence: 0.98,
          });
      }
      const { topic, payload } = surfaceMessage(firstS + clockShiftS + frameS, gaze);
      send(topic, payload);
    }
  }

  async function answer(): Promise<void> {
    for await (const frames of replier) if (!replier.closed) await replier.send(remote.reply(frames));
  }

  async function listen(): Promise<void> {
    for await (const [topic, payload] of inbox) remote.take(String(topic), decodeFields(payload));
  }

  const stop = (): void => (remote.close(), closeSockets());
  const ended = Promise.all([play(), addSurfaceGaze(), answer(), listen()])
    .then(() => {})
    .finally(stop);
  return {
    port,
    annotations: remote.annotations,
    notifications: remote.notifications,
    failCalibrations: (reason) => (remote.calibrationFailure = reason),
    ended,
    close: () => (stop(), ended),
  };
}

async function firstTimeS(feed: Feed): Promise<number> {
  for await (const messages of feed()) {
    const first = messages.find((message) => !message.stray);
    if (first) return first.timeS;
  }
  throw new Error('The recording holds no samples to send.');
}

async function bind(socket: Socket, port: number): Promise<number> {
  await socket.bind(`tcp://127.0.0.1:${port || '*'}`);
  return Number(socket.lastEndpoint!.split(':').at(-1));
}
