export const HISTOGRAM_BINS = 32;
export const GRID_COLUMNS = 8;
export const GRID_ROWS = 6;

/** The picture is always this shape. Other shapes are shown with black bars, which count as picture. */
export const PICTURE_ASPECT = 16 / 9;

/** In 0..1 of the picture from its top left; x and y are the centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface TrackedObject extends Box {
  /** Stable within a shot. */
  trackId: number;
  label: string;
}

export interface FrameData {
  /** Red, then green, then blue; each channel's bins sum to 1. */
  histogram: Float32Array;
  /** Mean linear luminance of each cell, 0..1, row by row. */
  luminanceGrid: Float32Array;
  /** Mean linear luminance, 0..1. */
  luminance: number;
  /** How much the picture moves, 0..1. */
  motion: number;
  objects: TrackedObject[];
}

/** A keyframe at which a clip can be entered. */
export interface EntryPoint {
  frame: number;
  histogram: Float32Array;
  luminance: number;
  /** The main object there. */
  subject: TrackedObject | null;
}

export interface Shot {
  fromFrame: number;
  /** Exclusive. */
  toFrame: number;
  /** The subject's movement, apart from the camera's, 0..1. */
  action: number;
  cameraMotion: number;
  /** Mean linear luminance, 0..1. */
  luminance: number;
  /** The objects seen, the main one first. */
  labels: string[];
  /** Failed the WCAG 2.3.1 screening. */
  flashes: boolean;
  /** In order; the first is at `fromFrame`. */
  entries: EntryPoint[];
}

/** A part of the normalised MP4 that starts at a keyframe and lasts until the next fragment. */
export interface Fragment {
  frame: number;
  byteOffset: number;
  byteLength: number;
}

export interface MediaLayout {
  /** For `addSourceBuffer`. */
  mimeType: string;
  width: number;
  height: number;
  /** The initialisation segment is the file's first bytes. */
  initByteLength: number;
  fragments: Fragment[];
}

export interface Credit {
  title: string;
  author: string;
  licence: string;
  licenceUrl: string | null;
  sourceUrl: string | null;
}

export interface FootageHeader {
  /** Names the immutable `<hash>.fvid` and `<hash>.mp4`. Frame n is at n / fps seconds in that MP4. */
  hash: string;
  fps: number;
  frameCount: number;
  shots: Shot[];
  media: MediaLayout;
  credit: Credit | null;
}

/** One video's .fvid, opened. */
export interface Footage {
  header: FootageHeader;
  frame(index: number): FrameData;
}

/** Footage never changes, so looking it up keeps pure code pure. */
export type FootageLookup = (hash: string) => Footage;

/** A shot as the library offers it to the queue. */
export interface Clip {
  id: string;
  hash: string;
  shotIndex: number;
  topic: string;
  /** For people: the source's name without its folder. */
  title: string;
}
