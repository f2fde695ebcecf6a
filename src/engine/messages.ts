// All that enters and leaves the engine. `timeS` is session time. Inputs are plain data, so they can be logged.
import type { Clip, TrackedObject } from '../fvid/footage.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import type { EyeStep, SignalQuality } from '../gaze/step.js';
import type { Attention } from '../interest/attention.js';
import type { Estimate } from '../interest/estimate.js';
import type { Evidence } from '../interest/evidence.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import type { Forecast } from '../interest/forecast.js';
import type { ViewerProfile } from '../interest/profile.js';
import type { Cut, RankedClip, SecondOpinion } from '../queue/cut.js';
import type { Settings } from '../queue/settings.js';

export type { Cut, Estimate, Evidence, RankedClip, SecondOpinion };

export type Command = { name: 'skip' } | { name: 'pin' | 'ban' | 'unban'; clipId: string };

export type EngineInput =
  | { type: 'start'; seed: number; settings: Settings; profile: ViewerProfile | null }
  /** About ten a second. Evidence and decisions advance on ticks. */
  | { type: 'tick'; timeS: number }
  | { type: 'stream'; info: StreamInfo }
  | { type: 'samples'; samples: EyeSample[] }
  /** This frame was presented. About ten a second, and at each segment's first frame, which confirms its cut. */
  | { type: 'shown'; timeS: number; segmentIndex: number; frame: number }
  /** Paused, hidden, stalled or gone: no evidence until the next `shown`. */
  | { type: 'hold'; timeS: number }
  /** The picture is one flat grey, in the brightness sequence, until the next `flat`, `shown` or `hold`. */
  | { type: 'flat'; timeS: number; luminance: number }
  /** This segment cannot be played. Its clip is dropped, and a new cut takes its place on the timeline. */
  | { type: 'unplayable'; segmentIndex: number }
  | { type: 'command'; command: Command }
  | { type: 'library'; added: Clip[]; removedIds: string[] }
  | { type: 'forecast'; forecast: Forecast };

/** The eyes joined with the frame that they saw. Ten a second, a little behind real time. */
export interface Moment {
  type: 'moment';
  eyes: EyeStep;
  shown: { segmentIndex: number; clipId: string; frame: number; luminance: number } | null;
  /** What light and drift alone predict, and the pupil less that. */
  lightPupil: number | null;
  correctedPupil: number | null;
  lookedAt: TrackedObject | null;
}

export interface TopicBelief {
  topic: string;
  /** Taste less satiation. 0 is an ordinary clip, and about 1 a clear favourite. */
  interest: Estimate;
  satiation: number;
  watchedS: number;
}

/** Where things stand. About one a second. */
export interface Outlook {
  type: 'outlook';
  timeS: number;
  topics: TopicBelief[];
  /** The head of the queue, best first. */
  queue: RankedClip[];
  attention: Attention;
  likeliestNext: TrackedObject | null;
  quality: SignalQuality;
  /** Pupil change per tenfold rise in light, in the stream's unit. */
  lightSlope: Estimate | null;
}

export type EngineOutput =
  | Cut
  | Moment
  | Outlook
  | Evidence
  | SecondOpinion
  /** The likely next cut, for the player to fetch early. */
  | { type: 'prefetch'; hash: string; frame: number }
  /** Never awaited: the answer comes back as a `forecast` input, or not at all. */
  | { type: 'forecast-request'; request: ForecastRequest }
  /** The forecast as the engine uses it, after its correction for this viewer. */
  | { type: 'forecast'; forecast: Forecast };
