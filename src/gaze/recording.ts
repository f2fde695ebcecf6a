import type { EyeSample, StreamInfo } from './sample.js';

/** Recorded eyes, read as a stream. */
export interface GazeRecording {
  info: StreamInfo;
  /** What was repaired or left out. It grows while the samples are read. */
  warnings: string[];
  /**
   * Roughly in time order, in the input's own time. Where its clock restarts, what follows is shifted to
   * continue. Each call reads from the start.
   */
  batches(): AsyncIterable<EyeSample[]>;
}

/** A batch, with what else the file says about it. */
export interface GazeChunk {
  samples: EyeSample[];
  /** Was added to the input's times, here and in `light`. 0 until the input's clock first restarts. */
  shiftS: number;
  /** A gaze table's `clip` column. A chunk holds one clip. */
  clip: string | null;
  /** A gaze table's `luminance` column, as written. */
  light: { timeS: number; luminance: number }[];
  /** A lone sample whose time makes no sense. It is not shifted, and comes only when asked for. */
  stray: boolean;
}

/** A recording in a file or folder. */
export interface GazeFile extends GazeRecording {
  format: 'gaze table' | 'Pupil recording' | 'Pupil Player export' | 'session';
  /** The files that samples come from. */
  files: string[];
  /** The surface that picture gaze is on. */
  surface: string | null;
  hasLuminance: boolean;
  chunks(options?: { keepStrays?: boolean }): AsyncIterable<GazeChunk>;
}

export interface GazeFileOptions {
  /** The surface to take gaze from, by its exact name. Null asks for scene gaze. By default, the only one. */
  surface?: string | null;
  /** The visual angle of the picture, or of the scene camera's image, if known. */
  widthDeg?: number;
  heightDeg?: number;
  /** Use a table's `yaw_deg` and `pitch_deg` even if it has `x` and `y`. */
  preferAngles?: boolean;
}
