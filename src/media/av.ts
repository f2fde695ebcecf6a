// FFmpeg's own send-and-receive calls, made synchronously, since node-av's higher layer busy-waits.
import { availableParallelism } from 'node:os';
import { AV_LOG_QUIET, AV_LOG_VERBOSE, AVERROR_EAGAIN, AVERROR_EOF } from 'node-av/constants';
import { type CodecContext, FFmpegError, type FormatContext, Frame, Log, Packet } from 'node-av/lib';

Log.setLevel(process.env.FOVEA_DEBUG === 'ffmpeg' ? AV_LOG_VERBOSE : AV_LOG_QUIET);

/** Each thread holds frames of its own, so on a large machine FFmpeg's own choice would cost gigabytes. */
export const CODEC_THREADS = Math.min(availableParallelism(), 5);

/** The file itself is at fault, so trying again will not help. */
export class UnusableVideo extends Error {}

/** Throws for FFmpeg's negative results. `doing` completes "could not …". */
export function check(result: number, doing: string): void {
  if (result < 0) throw new Error(`could not ${doing}: ${FFmpegError.strerror(result)}`);
}

/** False when a codec or filter has nothing more to give for now. */
export function received(result: number, doing: string): boolean {
  if (result === AVERROR_EAGAIN || result === AVERROR_EOF) return false;
  check(result, doing);
  return true;
}

export function newFrame(): Frame {
  const frame = new Frame();
  frame.alloc();
  return frame;
}

export function newPacket(): Packet {
  const packet = new Packet();
  packet.alloc();
  return packet;
}

// Not as a Dictionary: node-av's synchronous calls free that twice, and the process crashes later.
export function setOptions(
  target: CodecContext | FormatContext,
  options: Record<string, string | number>,
): void {
  for (const [name, value] of Object.entries(options)) {
    check(target.setOption(name, String(value)), `set ${name}`);
  }
}
