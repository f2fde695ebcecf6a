// What a station shows and is told. Plain data, since it crosses to the pages.
import type { Command } from '../engine/messages.js';
import type { Credit, TrackedObject } from '../fvid/footage.js';
import type { EyeSample, Point, StreamInfo } from '../gaze/sample.js';
import type { PupilStatus } from '../gaze/tracker-status.js';
import type { Segment } from '../queue/segment.js';

export interface StationState {
  stream: StreamInfo;
  /** Says where gaze comes from, in a few words. */
  sourceLabel: string;
  /** One sentence on what is measured and stored. */
  disclosure: string;
  /** The pointer has taken over from a simulated viewer, and can hand back. */
  pointerTookOver: boolean;
  tracker: PupilStatus | null;
  /** What the next session will be part of. */
  study: StudyState | null;
  next: NextViewer;
  /** The session that has just ended, until the next viewer is called. */
  last: SessionEnd | null;
  session: SessionState | null;
  setup: SetupState | null;
  library: { isDemo: boolean; clipCount: number; busyWith: string | null; isSettled: boolean };
  /** Each is one line that names its fix. */
  alarms: string[];
}

export interface StudyState {
  id: string;
  name: string;
  mode: 'stream' | 'comparison';
  groups: string[];
  asksQuestions: boolean;
  lengthS: number;
}

export interface NextViewer {
  participant: string | null;
  group: string | null;
}

export interface SessionEnd {
  participant: string | null;
  recordingId: string | null;
  inStudy: boolean;
  completed: boolean;
  checks: CheckRecord[];
  /** Every alarm that sounded during it. */
  alarms: string[];
}

/** Answered from 1, which is `low`, to `points`, which is `high`. */
export interface Question {
  text: string;
  low: string;
  high: string;
  points: number;
}

export interface SessionState {
  /** Tells sessions apart, recorded or not. */
  key: string;
  /** Null unless it is being recorded. */
  recordingId: string | null;
  participant: string | null;
  groups: string[];
  condition: string | null;
  inStudy: boolean;
  /** Whether clips may be skipped, pinned and banned. */
  canSteer: boolean;
  paused: boolean;
  /** The stream time at which the player must stop, and report that it has. */
  stopAtS: number | null;
  question: (Question & { key: string; number: number; count: number }) | null;
  /** Why no picture is moving, if none is. */
  held: HoldReason | null;
  bannedClips: { id: string; title: string }[];
  checks: CheckRecord[];
}

export type HoldReason = 'paused' | 'hidden' | 'waiting' | 'set-up' | 'rating' | 'gone';

export type SetupStep = 'screen' | 'connection' | 'eyes' | 'tags' | 'calibration' | 'accuracy' | 'brightness';

export interface CheckResult {
  outcome: 'passed' | 'failed' | 'skipped';
  detail: string;
  /** What to do about a failure. */
  fix: string | null;
}

export interface CheckRecord extends CheckResult {
  step: SetupStep;
}

export interface SetupState {
  /** Null on the summary. */
  step: SetupStep | null;
  title: string;
  instruction: string;
  status: 'ready' | 'running' | 'passed' | 'failed';
  /** What `setup-next` will do. */
  nextLabel: string;
  /** Whether `setup-calibrate` is on offer. */
  offersCalibration: boolean;
  result: CheckResult | null;
  /** Where the viewer should look. */
  target: Point | null;
  /** The flat grey to show, in linear luminance. */
  flat: number | null;
  screen: ScreenSize | null;
}

export interface ScreenSize {
  widthCm: number;
  distanceCm: number;
}

export interface Consent extends NextViewer {
  record: boolean;
  /** Run the guided check before the first clip. */
  setUp: boolean;
}

/** Times are on the station's clock. */
export type ScreenReport =
  | { type: 'shown'; clockS: number; segmentIndex: number; frame: number }
  | { type: 'hold'; clockS: number; reason: HoldReason }
  | { type: 'flat'; clockS: number; luminance: number };

export type PlayerReport =
  | ScreenReport
  | { type: 'unplayable'; segmentIndex: number }
  | { type: 'reached'; streamS: number }
  | { type: 'answer'; key: string; value: number | null }
  /** Null once it leaves the picture. `deliberate` once it has moved further than a resting hand does. */
  | { type: 'pointer'; at: Point | null; deliberate: boolean }
  /** The picture's width as a share of the screen's. */
  | { type: 'layout'; pictureShare: number };

/** What the viewer's keys and the dashboard's buttons can both ask for. */
export type StationAction =
  | { name: 'pause' | 'resume' | 'end' | 'hand-back' }
  | { name: 'setup-begin' | 'setup-next' | 'setup-skip' | 'setup-quit' | 'setup-screen' | 'setup-calibrate' }
  | { name: 'screen'; size: ScreenSize }
  | { name: 'surface'; surface: string };

export type OperatorAction =
  | StationAction
  | Command
  | { name: 'note'; text: string }
  /** Ends any session. Null keeps the viewer who was already announced. */
  | { name: 'next-viewer'; viewer: NextViewer | null };

/** The latest gaze of one stream, in session time. */
export interface RecentGaze {
  info: StreamInfo;
  /** When this stream began. */
  sinceS: number;
  nowS: number;
  /** In any order. */
  samples: EyeSample[];
}

/** All that a player needs to join a session. */
export interface Timeline {
  key: string;
  segments: readonly Segment[];
  streamS: number;
}

/** What is on the viewer's screen. */
export interface Position {
  streamS: number;
  title: string;
  topic: string;
  credit: Credit | null;
  objects: TrackedObject[];
}
