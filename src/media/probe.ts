import { AV_FRAME_FLAG_INTERLACED } from 'node-av/constants';
import { avGetCodecName } from 'node-av/lib';
import { UnusableVideo } from './av.js';
import type { Size } from './geometry.js';
import { isHdr, orientation, shownSize } from './picture-filters.js';
import { measureLoudnessLufs } from './sound.js';
import { Source } from './source.js';

/** Width and height are as shown: upright, with square pixels. */
export interface VideoFacts extends Size {
  /** Null when the file does not say. */
  durationS: number | null;
  fps: number | null;
  codec: string;
  stored: Size;
  turnedOrMirrored: boolean;
  interlaced: boolean;
  hdr: boolean;
  sound: { codec: string; channels: number; loudnessLufs: number | null } | null;
}

export async function probeVideo(path: string): Promise<VideoFacts> {
  const source = new Source(path);
  try {
    const { picture, sound, durationS } = source;
    for (const { frame } of source.frames(picture)) {
      const { width, height } = shownSize(picture, frame);
      return {
        width: Math.round(width),
        height: Math.round(height),
        durationS,
        fps: picture.avgFrameRate.num / picture.avgFrameRate.den || null,
        codec: avGetCodecName(picture.codecpar.codecId) ?? 'unknown',
        stored: { width: frame.width, height: frame.height },
        turnedOrMirrored: orientation(picture, frame).filters.length > 0,
        interlaced: frame.hasFlags(AV_FRAME_FLAG_INTERLACED),
        hdr: isHdr(frame),
        sound: sound && {
          codec: avGetCodecName(sound.codecpar.codecId) ?? 'unknown',
          channels: sound.codecpar.channels,
          loudnessLufs: await measureLoudnessLufs(path),
        },
      };
    }
    throw new UnusableVideo('no picture: none of its frames can be decoded');
  } finally {
    source.close();
  }
}
