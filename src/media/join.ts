// Joins excerpts of normalised footage. Sound is copied packet by packet, and so are pictures that have the size and
// rate of the whole. The other pictures are encoded anew, with headers that match.
import { setImmediate } from 'node:timers/promises';
import type { Packet, Stream } from 'node-av/lib';
import { FOOTAGE_CRF, type H264Options, openAacEncoder, openH264Encoder, stamped } from './encoders.js';
import { FilterChain } from './filter.js';
import { fitInside, type Size } from './geometry.js';
import { Mp4Output, type Track } from './mp4-output.js';
import { AAC_FRAME_SAMPLES, SAMPLE_RATE } from './sound.js';
import { Source } from './source.js';

const KEYFRAME_EVERY_S = 2;
const AAC_PACKETS_PER_S = SAMPLE_RATE / AAC_FRAME_SAMPLES;
/** The packet that holds an excerpt's first sample lies before its keyframe. */
const RUN_UP_S = 0.1;
/** Before each unit of H.264, an encoder puts this, and a file the unit's length. The muxer takes one kind only. */
const START_CODE = '\0\0\0\x01';

/** A stretch of normalised footage. */
export interface Excerpt {
  path: string;
  fps: number;
  fromFrame: number;
  /** Exclusive. */
  toFrame: number;
}

export interface JoinOptions extends Size {
  fps: number;
  /** `share` is 0..1. */
  onProgress?(share: number): void;
}

/** Where an excerpt lies in the whole. */
type Placed = Excerpt & { startS: number; endS: number };

/** Writes excerpts one after another as an ordinary MP4 with its index in front, with bars where a shape differs. */
export async function joinExcerpts(
  path: string,
  excerpts: readonly Excerpt[],
  options: JoinOptions,
): Promise<void> {
  let elapsedS = 0;
  const placed = excerpts.map((excerpt) => ({
    ...excerpt,
    startS: elapsedS,
    endS: (elapsedS += (excerpt.toFrame - excerpt.fromFrame) / excerpt.fps),
  }));
  const h264: H264Options = { ...options, preset: 'superfast', crf: FOOTAGE_CRF };
  const models = [openH264Encoder(h264), openAacEncoder()] as const;
  const output = new Mp4Output(path, ...models, '+faststart');
  for (const encoder of models) encoder.freeContext();
  try {
    for (const excerpt of placed.filter(({ startS, endS }) => endS > startS)) {
      if (!copyPackets(output, excerpt, options.fps)) await encodePictures(output, excerpt, h264);
      options.onProgress?.(excerpt.endS / elapsedS);
      await setImmediate();
    }
    output.finish();
  } finally {
    output.close();
  }
}

/** Copies an excerpt's sound, and its pictures if they fit. Says whether they did. */
function copyPackets(output: Mp4Output, excerpt: Placed, fps: number): boolean {
  const { path, fromFrame, toFrame, startS, endS } = excerpt;
  const fromS = fromFrame / excerpt.fps;
  const startFrame = Math.round(startS * fps);
  // Each join is placed from the running time, so sound is never more than half a packet from where it belongs.
  const packetShift = Math.round((startS - fromS) * AAC_PACKETS_PER_S);
  const endPacket = Math.round(endS * AAC_PACKETS_PER_S);
  // AAC starts with a packet before zero.
  let nextPacket = startS === 0 ? -1 : Math.round(startS * AAC_PACKETS_PER_S);
  let nextFrame = fromFrame;
  const source = new Source(path);
  try {
    let fits =
      excerpt.fps === fps &&
      Math.round(endS * fps) - startFrame === toFrame - fromFrame &&
      hasSameHeaders(source.picture, output.picture.stream);
    for (const { packet, timeS } of source.packets(fromS - RUN_UP_S)) {
      if (packet.streamIndex !== source.picture.index) {
        if (nextPacket < endPacket && Math.round(timeS * AAC_PACKETS_PER_S) + packetShift >= nextPacket) {
          place(output, output.sound, packet, nextPacket++, AAC_FRAME_SAMPLES);
        }
      } else if (fits && nextFrame < toFrame && Math.round(timeS * fps) === nextFrame) {
        fits = nextFrame > fromFrame || packet.isKeyframe;
        if (fits)
          place(output, output.picture, withStartCodes(packet), startFrame + nextFrame++ - fromFrame, 1);
      }
      if (nextPacket >= endPacket && (!fits || nextFrame === toFrame)) return fits;
    }
    throw cutShort(path);
  } finally {
    source.close();
  }
}

/** Whether a file has the parameter sets that the encoder gives. */
function hasSameHeaders(stored: Stream, encoded: Stream): boolean {
  const sets = encoded.codecpar.extradata!.toString('latin1').split(START_CODE);
  return sets.every((set) => stored.codecpar.extradata?.includes(set, 'latin1'));
}

function withStartCodes(packet: Packet): Packet {
  const { isKeyframe } = packet;
  const data = packet.data!;
  for (let at = 0, length; at + START_CODE.length <= data.length; at += START_CODE.length + length) {
    length = data.readUInt32BE(at);
    data.write(START_CODE, at, 'latin1');
  }
  return Object.assign(packet, { data, isKeyframe });
}

function place(output: Mp4Output, track: Track, packet: Packet, index: number, duration: number): void {
  packet.pts = packet.dts = BigInt(index * duration);
  packet.duration = BigInt(duration);
  output.write(track, packet);
}

async function encodePictures(output: Mp4Output, excerpt: Placed, options: H264Options): Promise<void> {
  const { path, fromFrame, toFrame } = excerpt;
  const { width, height, fps } = options;
  const startFrame = Math.round(excerpt.startS * fps);
  const frameCount = Math.round(excerpt.endS * fps) - startFrame;
  const source = new Source(path);
  const encoder = openH264Encoder(options);
  const chain = new FilterChain('1/1', (frame) => {
    const size = fitInside(frame, { width, height }, true);
    return [`scale=${size.width}:${size.height}`, `pad=${width}:${height}:-1:-1`, 'setsar=1'];
  });
  let written = 0;
  const wantedFrame = (): number =>
    Math.min(toFrame - 1, fromFrame + Math.floor((written * excerpt.fps) / fps + 1e-6));
  try {
    for (const { frame, timeS } of source.frames(source.picture, fromFrame / excerpt.fps)) {
      const index = Math.round(timeS * excerpt.fps);
      if (index < wantedFrame()) continue;
      const fitted = chain.push(frame)[0]!;
      for (; written < frameCount && wantedFrame() <= index; written++) {
        const isKeyframe = written % Math.ceil(KEYFRAME_EVERY_S * fps) === 0;
        output.encode(output.picture, encoder, stamped(fitted, startFrame + written, isKeyframe));
      }
      fitted.free();
      if (written === frameCount) return output.encode(output.picture, encoder, null);
      await setImmediate();
    }
    throw cutShort(path);
  } finally {
    chain.finish();
    encoder.freeContext();
    source.close();
  }
}

function cutShort(path: string): Error {
  return new Error(`${path} is cut short. Ingest its source again.`);
}
