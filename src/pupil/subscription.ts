import { setTimeout as sleep } from 'node:timers/promises';
import { Subscriber } from 'zeromq';
import { tcpEndpoint } from './remote.js';

/** Prefixes. An empty one would also pull video, and `notify.calibration.` megabytes of calibration data. */
const TOPICS = [
  ...['pupil', 'gaze', 'surface', 'fixation', 'blink'],
  ...['started', 'stopped', 'successful', 'failed'].map((event) => `notify.calibration.${event}`),
  ...['notify.recording.started', 'notify.recording.stopped', 'notify.start_plugin', 'notify.stop_plugin'],
];
/** Waking for each message costs more than reading it. */
const BATCH_MS = 15;
const MAX_BATCH = 500;

/** Reads Pupil's publisher in small batches until the returned function is called. */
export function subscribe(host: string, port: number, onBatch: (messages: Buffer[][]) => void): () => void {
  // ZeroMQ's queue is bounded, so a reader that stalls loses messages instead of growing.
  const socket = new Subscriber({ linger: 0, receiveHighWaterMark: 2000, ipv6: host.includes(':') });
  socket.connect(tcpEndpoint(host, port));
  socket.subscribe(...TOPICS);

  async function read(): Promise<void> {
    for await (const first of socket) {
      const batch = [first];
      while (!socket.closed && socket.readable && batch.length < MAX_BATCH)
        batch.push(await socket.receive());
      if (socket.closed) return;
      onBatch(batch);
      await sleep(batch.length < MAX_BATCH ? BATCH_MS : 0);
    }
  }
  read().catch((error: unknown) => {
    if (!socket.closed) throw error;
  });
  return () => socket.close();
}
