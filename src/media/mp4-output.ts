import {
  type CodecContext,
  FormatContext,
  type Frame,
  type Packet,
  type Rational,
  type Stream,
} from 'node-av/lib';
import { check, newPacket, received, setOptions } from './av.js';

export interface Track {
  stream: Stream;
  /** The unit of its packets' timestamps: a frame, or a sample. */
  timeBase: Rational;
}

/** An MP4 file with a picture track and a sound track, each for packets such as its encoder makes. */
export class Mp4Output {
  readonly picture: Track;
  readonly sound: Track;
  private readonly output = new FormatContext();
  private readonly packet = newPacket();

  constructor(path: string, pictureEncoder: CodecContext, soundEncoder: CodecContext, movflags: string) {
    check(this.output.allocOutputContext2(null, 'mp4', `file:${path}`), 'start an MP4');
    this.picture = this.addTrack(pictureEncoder);
    this.sound = this.addTrack(soundEncoder);
    check(this.output.openOutputSync(), `create ${path}`);
    setOptions(this.output, {
      movflags,
      video_track_timescale: pictureEncoder.timeBase.den,
      // Strict interleaving, so that each fragment holds the sound of its own pictures.
      max_interleave_delta: 0,
    });
    check(this.output.writeHeaderSync(null), 'write the video');
  }

  /** A null frame drains the encoder. */
  encode(track: Track, encoder: CodecContext, frame: Frame | null): void {
    check(encoder.sendFrameSync(frame), 'encode a frame');
    while (received(encoder.receivePacketSync(this.packet), 'encode a frame')) {
      // x264 gives none, and a last picture that lasts no time is not shown.
      this.packet.duration ||= 1n;
      this.write(track, this.packet);
    }
  }

  /** Empties the packet. */
  write({ stream, timeBase }: Track, packet: Packet): void {
    packet.streamIndex = stream.index;
    packet.rescaleTs(timeBase, stream.timeBase);
    check(this.output.interleavedWriteFrameSync(packet), 'write the video');
    packet.unref();
  }

  finish(): void {
    check(this.output.writeTrailerSync(), 'write the video');
  }

  /** Frees everything, finished or not. */
  close(): void {
    this.output.closeOutputSync();
    this.output.freeContext();
    this.packet.free();
  }

  private addTrack(encoder: CodecContext): Track {
    const stream = this.output.newStream(null);
    stream.codecpar.fromContext(encoder);
    stream.timeBase = encoder.timeBase;
    return { stream, timeBase: encoder.timeBase };
  }
}
