// H.264 and AAC in fragmented MP4, made so that a browser can join any run of fragments without a gap:
// no B-frames, a fragment per keyframe, AAC's priming before zero, and sound that outlasts the picture.
import type { CodecContext, Frame } from 'node-av/lib';
import { type H264Options, openAacEncoder, openH264Encoder, stamped } from './encoders.js';
import { Mp4Output } from './mp4-output.js';
import { AAC_FRAME_SAMPLES, endlessSound, SAMPLE_RATE } from './sound.js';

export const MP4_MIME_TYPE = 'video/mp4; codecs="avc1.64002a,mp4a.40.2"';
const FRAGMENTED = '+frag_keyframe+delay_moov+default_base_moof+skip_trailer';
const SOUND_OVERHANG_S = 0.1;

export class Mp4Writer {
  private readonly h264: CodecContext;
  private readonly aac = openAacEncoder();
  private readonly output: Mp4Output;
  private readonly sound: Generator<Frame, never>;
  private readonly fps: number;
  private frameCount = 0;
  private sampleCount = 0;

  constructor(path: string, options: H264Options & { sound: Iterable<Frame> }) {
    this.fps = options.fps;
    this.sound = endlessSound(options.sound);
    this.h264 = openH264Encoder(options);
    this.output = new Mp4Output(path, this.h264, this.aac, FRAGMENTED);
  }

  /** Appends a YUV 4:2:0 picture, and the sound that goes with it. The caller keeps the frame. */
  write(frame: Frame, isKeyframe: boolean): void {
    this.output.encode(this.output.picture, this.h264, stamped(frame, this.frameCount++, isKeyframe));
    this.writeSoundUntil(this.frameCount / this.fps);
  }

  finish(): void {
    const { output } = this;
    this.writeSoundUntil(this.frameCount / this.fps + SOUND_OVERHANG_S);
    output.encode(output.picture, this.h264, null);
    output.encode(output.sound, this.aac, null);
    output.finish();
  }

  /** Frees everything, finished or not. */
  close(): void {
    this.sound.return(undefined as never);
    this.output.close();
    this.h264.freeContext();
    this.aac.freeContext();
  }

  private writeSoundUntil(timeS: number): void {
    for (; this.sampleCount < timeS * SAMPLE_RATE; this.sampleCount += AAC_FRAME_SAMPLES) {
      const frame = this.sound.next().value;
      frame.pts = BigInt(this.sampleCount);
      this.output.encode(this.output.sound, this.aac, frame);
      frame.free();
    }
  }
}
