import {
  AV_CHANNEL_LAYOUT_STEREO,
  AV_CODEC_FLAG_GLOBAL_HEADER,
  AV_PICTURE_TYPE_I,
  AV_PICTURE_TYPE_NONE,
  AV_PIX_FMT_YUV420P,
  AV_SAMPLE_FMT_FLTP,
  AVCOL_PRI_BT709,
  AVCOL_RANGE_MPEG,
  AVCOL_SPC_BT709,
  AVCOL_TRC_BT709,
  FF_ENCODER_AAC,
  FF_ENCODER_LIBX264,
  type FFEncoderCodec,
} from 'node-av/constants';
import { Codec, CodecContext, type Frame, Rational } from 'node-av/lib';
import { check, CODEC_THREADS, setOptions } from './av.js';
import type { Size } from './geometry.js';
import { SAMPLE_RATE } from './sound.js';

/** The quality of normalised footage. H.264's headers depend on it, so pictures to be joined to footage need it too. */
export const FOOTAGE_CRF = 23;

export interface H264Options extends Size {
  /** To at most three decimals. */
  fps: number;
  preset: 'ultrafast' | 'superfast' | 'veryfast';
  crf: number;
}

/** Takes YUV 4:2:0 pictures that have been `stamped`. Without B-frames, its stream may be cut after any picture. */
export function openH264Encoder({ width, height, fps, preset, crf }: H264Options): CodecContext {
  const ticksPerS = Math.round(fps * 1000);
  return openEncoder(
    FF_ENCODER_LIBX264,
    {
      width,
      height,
      pixelFormat: AV_PIX_FMT_YUV420P,
      timeBase: new Rational(1000, ticksPerS),
      framerate: new Rational(ticksPerS, 1000),
      maxBFrames: 0,
      threadCount: CODEC_THREADS,
      colorRange: AVCOL_RANGE_MPEG,
      colorSpace: AVCOL_SPC_BT709,
      colorPrimaries: AVCOL_PRI_BT709,
      colorTrc: AVCOL_TRC_BT709,
    },
    { preset, crf, 'forced-idr': 1, 'x264-params': 'keyint=infinite:scenecut=0' },
  );
}

export function stamped(picture: Frame, frameIndex: number, isKeyframe: boolean): Frame {
  picture.pts = BigInt(frameIndex);
  picture.duration = 1n;
  picture.pictType = isKeyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
  return picture;
}

export function openAacEncoder(): CodecContext {
  return openEncoder(
    FF_ENCODER_AAC,
    {
      sampleRate: SAMPLE_RATE,
      sampleFormat: AV_SAMPLE_FMT_FLTP,
      channelLayout: AV_CHANNEL_LAYOUT_STEREO,
      timeBase: new Rational(1, SAMPLE_RATE),
      bitRate: 128_000n,
    },
    { aac_coder: 'fast' },
  );
}

function openEncoder(
  name: FFEncoderCodec,
  settings: Partial<CodecContext>,
  options: Record<string, string | number>,
): CodecContext {
  const codec = Codec.findEncoderByName(name);
  const encoder = new CodecContext();
  encoder.allocContext3(codec);
  Object.assign(encoder, settings).setFlags(AV_CODEC_FLAG_GLOBAL_HEADER);
  setOptions(encoder, options);
  check(encoder.open2Sync(codec, null), `start the ${name} encoder`);
  return encoder;
}
