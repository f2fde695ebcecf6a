// H.264 and AAC in fragmented MP4, made so that a browser can join any run of fragments without a gap:
// no B-frames, a fragment per keyframe, AAC's priming before zero, and sound that outlasts the picture.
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
import { Codec, CodecContext, FormatContext, type Frame, Rational, type Stream } from 'node-av/lib';
import { check, CODEC_THREADS, newPacket, received } from './av.js';
import type { Size } from './geometry.js';
import { AAC_FRAME_SAMPLES, endlessSound, SAMPLE_RATE } from './sound.js';

export const MP4_MIME_TYPE = 'video/mp4; codecs="avc1.64002a,mp4a.40.2"';
const SOUND_OVERHANG_S = 0.1;

export interface Mp4Options extends Size {
  /** To at most three decimals. */
  fps: number;
  sound: Iterable<Frame>;
  preset: 'ultrafast' | 'superfast' | 'veryfast';
  crf: number;
}

interface Track {
  encoder: CodecContext;
  stream: Stream;
}

export class Mp4Writer {
  private readonly output = new FormatContext();
  private readonly packet = newPacket();
  private readonly video: Track;
  private readonly audio: Track;
  private readonly sound: Generator<Frame, never>;
  private readonly fps: number;
  private frameCount = 0;
  private sampleCount = 0;

  constructor(path: string, { width, height, fps, sound, preset, crf }: Mp4Options) {
    this.fps = fps;
    this.sound = endlessSound(sound);
    const ticksPerS = Math.round(fps * 1000);
    check(this.output.allocOutputContext2(null, 'mp4', `file:${path}`), 'start an MP4');
    this.video = this.addTrack(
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
    this.audio = this.addTrack(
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
    check(this.output.openOutputSync(), `create ${path}`);
    setOptions(this.output, {
      movflags: '+frag_keyframe+delay_moov+default_base_moof+skip_trailer',
      video_track_timescale: ticksPerS,
      // Strict interleaving, so that each fragment holds the sound of its own pictures.
      max_interleave_delta: 0,
    });
    check(this.output.writeHeaderSync(null), 'write the video');
  }

  /** Appends a YUV 4:2:0 picture, and the sound that goes with it. The caller keeps the frame. */
  write(frame: Frame, isKeyframe: boolean): void {
    frame.pts = BigInt(this.frameCount++);
    frame.duration = 1n;
    frame.pictType = isKeyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    this.encode(this.video, frame);
    this.writeSoundUntil(this.frameCount / this.fps);
  }

  finish(): void {
    this.writeSoundUntil(this.frameCount / this.fps + SOUND_OVERHANG_S);
    this.encode(this.video, null);
    this.encode(this.audio, null);
    check(this.output.writeTrailerSync(), 'write the video');
  }

  /** Frees everything, finished or not. */
  close(): void {
    this.sound.return(undefined as never);
    this.output.closeOutputSync();
    this.video.encoder.freeContext();
    this.audio.encoder.freeContext();
    this.output.freeContext();
    this.packet.free();
  }

  private addTrack(
    name: FFEncoderCodec,
    settings: Partial<CodecContext>,
    options: Record<string, string | number>,
  ): Track {
    const codec = Codec.findEncoderByName(name);
    const encoder = new CodecContext();
    encoder.allocContext3(codec);
    Object.assign(encoder, settings).setFlags(AV_CODEC_FLAG_GLOBAL_HEADER);
    setOptions(encoder, options);
    check(encoder.open2Sync(codec, null), `start the ${name} encoder`);
    const stream = this.output.newStream(null);
    stream.codecpar.fromContext(encoder);
    stream.timeBase = encoder.timeBase;
    return { encoder, stream };
  }

  private writeSoundUntil(timeS: number): void {
    for (; this.sampleCount < timeS * SAMPLE_RATE; this.sampleCount += AAC_FRAME_SAMPLES) {
      const frame = this.sound.next().value;
      frame.pts = BigInt(this.sampleCount);
      this.encode(this.audio, frame);
      frame.free();
    }
  }

  private encode({ encoder, stream }: Track, frame: Frame | null): void {
    check(encoder.sendFrameSync(frame), 'encode a frame');
    while (received(encoder.receivePacketSync(this.packet), 'encode a frame')) {
      this.packet.streamIndex = stream.index;
      this.packet.rescaleTs(encoder.timeBase, stream.timeBase);
      check(this.output.interleavedWriteFrameSync(this.packet), 'write the video');
      this.packet.unref();
    }
  }
}

// Not as a Dictionary: node-av's synchronous calls free that twice, and the process crashes later.
function setOptions(target: CodecContext | FormatContext, options: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(options)) {
    check(target.setOption(name, String(value)), `set ${name}`);
  }
}
