// What is perceived of one video. Times are seconds from its first frame, and boxes are 0..1 from the top left.
import type { Box } from '../../../fvid/footage.js';
import type { HeadTrace } from '../motion/trace.js';

export const MOMENT_RATE_HZ = 10;
export const SEGMENT_S = 5;
export const THUMBNAIL_SIZE = { width: 128, height: 64 };
/** Every second moment has a thumbnail, from the first. */
export const MOMENTS_PER_THUMBNAIL = 2;

/** A person's id, the wearer, or a voice that has not been matched to a face. */
export type Speaker = number | 'wearer' | 'unknown';

export interface SeenPerson {
  /** From 1. It lasts while the head turns away and back. */
  id: number;
  body: Box;
  /** Null when no face is found, as from behind. */
  face: Box | null;
  /** How much the mouth just moved: about 0 at rest, and 1 or more in speech. Null when it cannot be seen. */
  mouthMovement: number | null;
  /** Where the face points: -1 to the picture's left, 0 at the camera, 1 to the right. */
  facing: number | null;
}

/** Holds only what was known at `timeS`: the video cut off there gives the same moment. */
export interface Moment {
  timeS: number;
  /** Of the latest frame. Null where the picture has too little texture. */
  yawDeg: number | null;
  pitchDeg: number | null;
  /** Those in view. */
  people: SeenPerson[];
  /** Who is speaking now, in view or not. Null in silence. */
  speaker: Speaker | null;
  /** The whole picture squeezed to `THUMBNAIL_SIZE`, as RGB. */
  thumbnail: Uint8Array | null;
}

export interface Word {
  text: string;
  startS: number;
  endS: number;
}

/** One speaker's stretch of speech. */
export interface Utterance extends Word {
  /** When it had been heard and written down, which is after `endS`. A forecast may use it from then on. */
  knownAtS: number;
  speaker: Speaker;
  /** Numbers the voices of a video from 1, which tells unknown speakers apart. Null if too short to tell. */
  voice: number | null;
  words: Word[];
}

/** `SEGMENT_S` in which the wearer stayed in place and the head's direction is known. */
export interface Segment {
  startS: number;
  endS: number;
}

export type Missing = 'sound' | 'speech' | 'people' | 'faces' | 'texture';

export interface VideoSummary {
  /** The video's file name, or the recording's folder name. */
  name: string;
  wearer: string;
  /** Drawn by `fovea head render`, and not filmed. */
  rendered: boolean;
  durationS: number;
  /** Across and down the whole picture. */
  fovDeg: { horizontal: number; vertical: number };
  /** For choosing what to train on. Unlike the moments, they are judged with hindsight. */
  segments: Segment[];
  missing: Missing[];
}

export interface PreparedVideo extends VideoSummary {
  /** Moment `i` is at `i / MOMENT_RATE_HZ`. */
  moments: Moment[];
  /** On each frame, from that frame and earlier ones. */
  head: HeadTrace;
  /** In order of `knownAtS`. */
  utterances: Utterance[];
  /** Mono at 16 kHz, from time 0. */
  sound: Float32Array | null;
}
