import {
  AV_DISPOSITION_ATTACHED_PIC,
  AV_DISPOSITION_DEFAULT,
  AV_NOPTS_VALUE,
  AVDISCARD_ALL,
  AVERROR_INVALIDDATA,
  AVFMT_TS_DISCONT,
  type AVFormatFlag,
  AVMEDIA_TYPE_AUDIO,
  AVMEDIA_TYPE_VIDEO,
  AVSEEK_FLAG_BACKWARD,
  FF_DECODER_LIBVPX_VP8,
  FF_DECODER_LIBVPX_VP9,
} from 'node-av/constants';
import {
  avGetCodecName,
  Codec,
  CodecContext,
  Dictionary,
  FFmpegError,
  FormatContext,
  type Frame,
  type Packet,
  type Rational,
  type Stream,
} from 'node-av/lib';
import { CODEC_THREADS, newFrame, newPacket, UnusableVideo } from './av.js';

// Playlists and the like are left out: they would make FFmpeg read other files, or the network.
const CONTAINERS = [
  ...['mov', 'matroska', 'avi', 'mpeg', 'mpegts', 'ogg', 'gif', 'apng', 'asf', 'flv', 'mxf', 'dv', 'rm'],
  ...['nut', 'wtv', 'ivf', 'obu', 'h264', 'hevc', 'm4v', 'mpegvideo', 'yuv4mpegpipe'],
  ...['mp3', 'wav', 'flac', 'aac'],
];
/** A broadcast stream's clock may restart. A larger leap than this is a restart, not a pause. */
const LEAP_S = 10;
/** Twice 8K. A decoder holds many frames, and a tiny file can declare any size. */
const MOST_PIXELS = 70e6;

export interface TimedFrame {
  /** Valid until the next frame is read. */
  frame: Frame;
  /** From the start of the picture stream. */
  timeS: number;
  durationS: number;
}

/** An opened video file, to be read once: for its picture, its sound or its packets. */
export class Source {
  readonly picture: Stream;
  readonly sound: Stream | null;
  /** As the container claims, if it does. */
  readonly durationS: number | null;
  readonly pictureDurationS: number | null;
  private readonly startS: number;
  private readonly input = new FormatContext();

  /** `isSoundFile` takes a file without a picture. Its sound then stands in as `picture`, and sets the clock. */
  constructor(path: string, isSoundFile = false) {
    const options = Dictionary.fromObject({
      protocol_whitelist: 'file',
      format_whitelist: CONTAINERS.join(','),
    });
    const opened = this.input.openInputSync(`file:${path}`, null, options);
    if (opened < 0) throw new UnusableVideo(`not a readable video (${describeOpening(opened)})`);
    this.input.findStreamInfoSync();
    const pictures = this.input.streams
      .filter(
        (stream) => stream.codecpar.codecType === (isSoundFile ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_VIDEO),
      )
      .filter((stream) => !stream.hasDisposition(AV_DISPOSITION_ATTACHED_PIC));
    const picture = pictures.find((stream) => stream.hasDisposition(AV_DISPOSITION_DEFAULT)) ?? pictures[0];
    if (!picture) {
      this.close();
      throw new UnusableVideo(
        isSoundFile ? 'it holds no sound' : 'no picture: the file holds no video stream',
      );
    }
    const { width, height } = picture.codecpar;
    if (width * height > MOST_PIXELS) {
      this.close();
      throw new UnusableVideo(
        `its picture of ${width}×${height} has over ${MOST_PIXELS / 1e6} million pixels`,
      );
    }
    this.picture = picture;
    const sound = this.input.streams[this.input.findBestStream(AVMEDIA_TYPE_AUDIO, -1, picture.index)];
    this.sound = sound && Codec.findDecoder(sound.codecpar.codecId) ? sound : null;
    this.durationS = this.input.duration > 0n ? Number(this.input.duration) / 1e6 : null;
    // Without sound, which may run on after the picture, the container's duration is the picture's.
    const onlyS = this.input.nbStreams === 1 ? this.durationS : null;
    this.pictureDurationS = picture.duration > 0n ? seconds(picture.duration, picture.timeBase) : onlyS;
    this.startS = picture.startTime === AV_NOPTS_VALUE ? 0 : seconds(picture.startTime, picture.timeBase);
  }

  /** Decodes one stream, from the last keyframe before `fromS`. Damaged packets are passed over. */
  *frames(stream: Stream, fromS = 0): Generator<TimedFrame> {
    for (const other of this.input.streams) if (other.index !== stream.index) other.discard = AVDISCARD_ALL;
    this.seek(fromS);
    const mayLeap = this.input.iformat?.hasFlags(AVFMT_TS_DISCONT as number as AVFormatFlag);
    const rate = stream.avgFrameRate.num > 0 ? stream.avgFrameRate : stream.rFrameRate;
    const usualS = rate.num > 0 ? rate.den / rate.num : 1 / 25;
    const { timeBase } = stream;
    let offsetS = -this.startS;
    let expectedS: number | null = null;
    for (const frame of this.decode(stream)) {
      const stamp = frame.bestEffortTimestamp;
      let timeS: number = stamp === AV_NOPTS_VALUE ? (expectedS ?? 0) : seconds(stamp, timeBase) + offsetS;
      if (mayLeap && expectedS !== null && (timeS < expectedS - 1 || timeS > expectedS + LEAP_S)) {
        offsetS += expectedS - timeS;
        timeS = expectedS;
      }
      const durationS = frame.isVideo()
        ? seconds(frame.duration, timeBase) || usualS
        : frame.nbSamples / frame.sampleRate;
      expectedS = timeS + durationS;
      yield { frame, timeS, durationS };
    }
  }

  /** Every stream's packets as they are stored, from the last keyframe before `fromS`. Each is valid until the next. */
  *packets(fromS: number): Generator<{ packet: Packet; timeS: number }> {
    const timeBases = this.input.streams.map(({ timeBase }) => timeBase);
    const packet = newPacket();
    this.seek(fromS);
    try {
      for (; this.input.readFrameSync(packet) >= 0; packet.unref()) {
        yield { packet, timeS: seconds(packet.pts, timeBases[packet.streamIndex]!) - this.startS };
      }
    } finally {
      packet.free();
    }
  }

  close(): void {
    this.input.closeInputSync();
  }

  private seek(toS: number): void {
    if (toS > 0)
      this.input.seekFrameSync(-1, BigInt(Math.round((this.startS + toS) * 1e6)), AVSEEK_FLAG_BACKWARD);
  }

  private *decode(stream: Stream): Generator<Frame> {
    const decoder = openDecoder(stream);
    const [packet, frame] = [newPacket(), newFrame()];
    try {
      for (let more = true; more; packet.unref()) {
        more = this.input.readFrameSync(packet) >= 0;
        if (more && packet.streamIndex !== stream.index) continue;
        decoder.sendPacketSync(more ? packet : null);
        for (let result; (result = decoder.receiveFrameSync(frame)) >= 0 || result === AVERROR_INVALIDDATA;) {
          if (result >= 0) yield frame;
        }
      }
    } finally {
      frame.free();
      packet.free();
      decoder.freeContext();
    }
  }
}

function openDecoder(stream: Stream): CodecContext {
  const name = avGetCodecName(stream.codecpar.codecId);
  // Only libvpx reads WebM's transparency.
  const libvpx = name === 'vp8' ? FF_DECODER_LIBVPX_VP8 : name === 'vp9' ? FF_DECODER_LIBVPX_VP9 : null;
  const codec =
    libvpx && stream.metadata?.get('alpha_mode')
      ? Codec.findDecoderByName(libvpx)
      : Codec.findDecoder(stream.codecpar.codecId);
  if (!codec) throw new UnusableVideo(`no decoder for its codec (${name})`);
  const decoder = new CodecContext();
  decoder.allocContext3(codec);
  decoder.parametersToContext(stream.codecpar);
  decoder.pktTimebase = stream.timeBase;
  decoder.threadCount = CODEC_THREADS;
  const opened = decoder.open2Sync(codec, null);
  if (opened < 0) throw new UnusableVideo(`its ${name} stream is damaged (${FFmpegError.strerror(opened)})`);
  return decoder;
}

function seconds(stamp: bigint, timeBase: Rational): number {
  return (Number(stamp) * timeBase.num) / timeBase.den;
}

function describeOpening(result: number): string {
  const error = new FFmpegError(result);
  return error.isInvalidData || error.isEINVAL || error.isEOF
    ? 'damaged, cut short, or another kind of file'
    : error.message;
}
