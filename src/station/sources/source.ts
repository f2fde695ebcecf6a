import type { EyeSample, StreamInfo } from '../../gaze/sample.js';
import type { Sight } from '../../simulation/watcher.js';

/** A session, as a source of eyes sees it. */
export interface Viewing {
  seed: number;
  topics: string[];
  /** Session time, from a time on the station's clock. */
  timeS(clockS?: number): number;
  /** In session time. */
  addSamples(samples: readonly EyeSample[]): void;
  /** The source can give no more. */
  fail(error: Error): void;
}

/** Where a live station gets eyes from. */
export interface LiveSource {
  readonly info: StreamInfo;
  /** Says where gaze comes from, in a few words. */
  readonly label: string;
  /** Completes "Fovea chooses each clip by …". */
  readonly measures: string;
  /** Whether moving the pointer takes over. */
  readonly yields?: boolean;
  /** The sessions whose eyes these are. */
  readonly derivedFrom?: string[];
  /** Null when the session ends, or another source takes over. */
  feed(viewing: Viewing | null): void;
  /** Called ten times a second, with what is on screen if anything is. */
  tick?(timeS: number, sight: Sight | null): void;
}
