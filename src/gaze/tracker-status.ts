/** Where the link to Pupil Capture or Pupil Service stands. Plain data, so that pages can show it. */
export interface PupilStatus {
  /** `stalled`: Pupil Remote answers, but no eye data comes. */
  connection: 'searching' | 'connected' | 'stalled';
  /** `host:port` of Pupil Remote. */
  address: string;
  /** Null until connected, and for releases that do not tell. */
  version: string | null;
  /** The eyes that are sending, with their mean confidence over the last second or so. 0 is the right eye. */
  eyes: { eye: 0 | 1; confidence: number }[];
  /** False while pupils flow means "not calibrated". */
  gazeFlows: boolean;
  /** The names of the surfaces in view. */
  surfaces: string[];
  /** The surface whose gaze is used: the chosen one, else the only one seen. It may be out of view. */
  surface: string | null;
  /** When a calibration last succeeded since connecting. Null if gaze rests on an earlier one, perhaps someone else's. */
  calibratedAtS: number | null;
  calibrating: boolean;
  recording: boolean;
  /** Messages received, those that could not be read, and those that came too late to use. */
  messages: number;
  skipped: number;
  stale: number;
  /** One line that names the fix. */
  problem: string | null;
}
