import type { Warn } from '../gaze/chunks.js';
import type { PupilMessage, Role } from './messages.js';

/** One kind of message in one file of a recording or export. */
export interface Part {
  path: string;
  role: Role;
  format: 'pldata' | 'pupil_data' | 'export';
  /** The surfaces that it holds gaze on. */
  surfaces: string[];
  /** Player's re-detected pupils are grouped by topic, so each topic must be read as a stream of its own. */
  topics?: string[];
  /** `wants` lets a reader skip topics without decoding them. */
  messages(warn: Warn, wants?: (topic: string) => boolean): AsyncIterable<PupilMessage[]>;
}
