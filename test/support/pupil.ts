// Pupil's messages and files, written from the protocol and not with the code under test.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encode } from '@msgpack/msgpack';
import { Reply, XPublisher } from 'zeromq';
import { openGazeFile } from '../../src/recordings/gaze-file.js';
import { scratchFolder } from './folders.js';

const message = (topic, fields) => [topic, { topic, ...fields }];

export const pupil2d = (timestamp, id = 0, diameter = 40, topic = `pupil.${id}.2d`) =>
  message(topic, { id, timestamp, confidence: 0.98, diameter, norm_pos: [0.4, 0.6], method: '2d c++' });
export const pupil3d = (timestamp, id = 0, mm = 4, topic = `pupil.${id}.3d`) =>
  message(topic, { ...pupil2d(timestamp, id)[1], topic, diameter_3d: mm, method: 'pye3d 0.3.0 real-time' });
export const sceneGaze = (timestamp, position = [0.25, 0.75], more = {}) =>
  message('gaze.3d.01.', { timestamp, confidence: 0.9, norm_pos: position, base_data: [], ...more });
export const surface = (name, timestamp, items, key = 'gaze_on_surfaces') =>
  message(`surfaces.${name}`, {
    name,
    timestamp,
    [key]: items.map(([at, position]) => ({
      timestamp: at,
      norm_pos: position,
      confidence: 0.9,
      on_surf: true,
    })),
  });
export const blink = (timestamp, type) => message('blinks', { timestamp, type, confidence: 0.8 });

export const pldata = (messages) =>
  Buffer.concat(
    messages.map(([topic, fields]) =>
      encode([topic, fields instanceof Uint8Array ? fields : encode(fields)]),
    ),
  );

/** A folder with these files. An array of messages becomes pldata. */
export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), Array.isArray(content) ? pldata(content) : content);
  }
  return folder;
}

export async function readAll(path, options) {
  const file = await openGazeFile(path, options);
  const samples = [];
  for await (const batch of file.batches()) samples.push(...batch);
  return { ...file, samples, of: (kind) => samples.filter((sample) => sample.kind === kind) };
}

/** A bare Pupil Remote and publisher on loopback, which sends only what a test tells it to. */
export async function startBareCapture({ port = 0, version = '3.5.1', clockS }) {
  const [replier, publisher] = [
    new Reply({ linger: 0 }),
    new XPublisher({ linger: 0, sendHighWaterMark: 0 }),
  ];
  await replier.bind(`tcp://127.0.0.1:${port || '*'}`);
  await publisher.bind('tcp://127.0.0.1:*');
  const portOf = (socket) => socket.lastEndpoint.split(':').at(-1);
  const requests = [];
  void (async () => {
    for await (const frames of replier) {
      requests.push(frames);
      await replier.send(
        { SUB_PORT: portOf(publisher), t: String(clockS()), v: version }[frames[0]] ?? 'Message forwarded.',
      );
    }
  })().catch(() => {});
  const subscribed = (async () => {
    for await (const [frame] of publisher) if (String(frame).includes('stop_plugin')) return;
  })();
  return {
    port: Number(portOf(replier)),
    requests,
    async send(messages) {
      await subscribed;
      for (const [topic, fields] of messages)
        await publisher.send([topic, fields instanceof Uint8Array ? fields : encode(fields)]);
    },
    close: () => [replier, publisher].forEach((socket) => socket.close()),
  };
}
