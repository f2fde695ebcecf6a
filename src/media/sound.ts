import { setImmediate } from 'node:timers/promises';
import { AV_CHANNEL_LAYOUT_MONO, AV_CHANNEL_LAYOUT_STEREO, AV_SAMPLE_FMT_FLTP } from 'node-av/constants';
import { Frame } from 'node-av/lib';
import { FilterChain } from './filter.js';
import type { Span } from './pictures.js';
import { Source } from './source.js';

export const SAMPLE_RATE = 48_000;
export const AAC_FRAME_SAMPLES = 1024;
/** EBU R 128's programme loudness. */
const TARGET_LUFS = -23;
/** More gain than this would make a roar of hiss. */
const MOST_GAIN_DB = 30;
/** R 128 gives this for silence, and for less than 0.4 s of sound. */
const SILENT_LUFS = -70;
const STEREO = `aformat=sample_fmts=fltp:sample_rates=${SAMPLE_RATE}:channel_layouts=stereo`;

/** Integrated loudness by EBU R 128, as mixed to stereo. Null for silence. */
export async function measureLoudnessLufs(path: string, span?: Span): Promise<number | null> {
  let loudness = SILENT_LUFS;
  let count = 0;
  for (const frame of filteredSound(path, ['ebur128=metadata=1'], span)) {
    const notes = frame.getMetadata();
    loudness = Number(notes.get('lavfi.r128.I') ?? loudness);
    notes.free();
    frame.free();
    // node-av's wrappers are finalised only between turns of the event loop, and an hour of them is 800 MB.
    if (++count % 50 === 0) await setImmediate();
  }
  return loudness > SILENT_LUFS ? loudness : null;
}

/** A video's sound at the target loudness, in step with its picture. Whoever takes a frame frees it. */
export async function levelledSound(path: string, span?: Span): Promise<Iterable<Frame>> {
  const loudness = await measureLoudnessLufs(path, span);
  if (loudness === null) return [];
  const gainDb = Math.min(TARGET_LUFS - loudness, MOST_GAIN_DB);
  return filteredSound(path, [`volume=${gainDb}dB`, 'alimiter=limit=0.89:level=0:latency=1'], span);
}

/** A video's sound as it is, or a sound file's. It is empty if there is none, and silent before the file starts. */
export async function readMonoSound(
  path: string,
  rateHz: number,
  span: Span,
  isSoundFile = false,
): Promise<Float32Array> {
  const pieces: Buffer[] = [];
  const filters = [
    'pan=mono|c0=0.5*c0+0.5*c1',
    `aformat=sample_fmts=flt:sample_rates=${rateHz}`,
    `asetnsamples=${rateHz}:p=0`,
  ];
  for (const frame of filteredSound(path, filters, span, isSoundFile)) {
    pieces.push(Buffer.from(frame.data![0]!.subarray(0, frame.nbSamples * Float32Array.BYTES_PER_ELEMENT)));
    frame.free();
    await setImmediate();
  }
  const { buffer, byteOffset, length } = Buffer.concat(pieces);
  return new Float32Array(buffer, byteOffset, length / Float32Array.BYTES_PER_ELEMENT);
}

export function* soundFromSamples(mono: Float32Array): Generator<Frame> {
  const chain = new FilterChain(`1/${SAMPLE_RATE}`, () => [STEREO]);
  for (let from = 0; from < mono.length; from += AAC_FRAME_SAMPLES) {
    const frame = soundFrame(mono.subarray(from, from + AAC_FRAME_SAMPLES), AV_CHANNEL_LAYOUT_MONO);
    yield* chain.push(frame);
    frame.free();
  }
  yield* chain.finish();
}

/** `sound` in the AAC encoder's frame size, and then silence without end. */
export function* endlessSound(sound: Iterable<Frame>): Generator<Frame, never> {
  const chain = new FilterChain(`1/${SAMPLE_RATE}`, () => [STEREO, `asetnsamples=${AAC_FRAME_SAMPLES}`]);
  for (const frame of sound) {
    const resized = chain.push(frame);
    frame.free();
    yield* resized;
  }
  yield* chain.finish();
  const silence = new Float32Array(2 * AAC_FRAME_SAMPLES);
  for (;;) yield soundFrame(silence, AV_CHANNEL_LAYOUT_STEREO);
}

function* filteredSound(path: string, filters: string[], span?: Span, isSoundFile = false): Generator<Frame> {
  const { fromS, durationS } = span ?? { fromS: 0, durationS: Infinity };
  const source = new Source(path, isSoundFile);
  let nextSample = 0;
  // The resampler trims what comes before its first timestamp, and fills gaps with silence.
  const chain = new FilterChain(`1/${SAMPLE_RATE}`, (frame) => [
    // So many channels are separate recordings and have no downmix; the programme is on the first two.
    ...(frame.channels > 8 ? ['pan=stereo|c0=c0|c1=c1'] : []),
    `aresample=async=1:first_pts=${Math.round((nextSample * frame.sampleRate) / SAMPLE_RATE)}`,
    STEREO,
    ...filters,
  ]);
  try {
    for (const { frame, timeS } of source.sound ? source.frames(source.sound, fromS) : []) {
      if (timeS > fromS + durationS) break;
      frame.pts = BigInt(Math.round((timeS - fromS) * SAMPLE_RATE));
      yield* chain.push(frame);
      nextSample = Math.max(0, Number(frame.pts));
    }
    yield* chain.finish();
  } finally {
    source.close();
  }
}

function soundFrame(planes: Float32Array, channelLayout: Frame['channelLayout']): Frame {
  return Frame.fromAudioBuffer(Buffer.from(planes.buffer, planes.byteOffset, planes.byteLength), {
    nbSamples: planes.length / channelLayout.nbChannels,
    format: AV_SAMPLE_FMT_FLTP,
    sampleRate: SAMPLE_RATE,
    channelLayout,
  });
}
