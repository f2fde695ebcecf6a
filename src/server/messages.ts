// The Socket.IO events between the server and its pages. Types only.
import type { Cut, Evidence, Moment, Outlook } from '../engine/messages.js';
import type { Credit, MediaLayout } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import type { Forecast } from '../interest/forecast.js';
import type { Segment } from '../queue/segment.js';
import type {
  Consent,
  OperatorAction,
  PlayerReport,
  Position,
  StationAction,
  StationState,
  Timeline,
} from '../station/state.js';

export type * from '../station/state.js';

/** The answer to `GET /media/<hash>`. */
export interface MediaDescription {
  media: MediaLayout;
  credit: Credit | null;
}

export interface ToViewer {
  state(state: StationState): void;
  segment(segment: Segment): void;
  prefetch(entry: { hash: string; frame: number }): void;
  /** Another window took the stream. */
  replaced(): void;
}

export interface FromViewer {
  clock(answer: (clockS: number) => void): void;
  begin(consent: Consent, answer: (timeline: Timeline) => void): void;
  /** Joins again after a reload or a dropped socket. A session that this server never ran is `unknown`. */
  resume(key: string, answer: (timeline: Timeline | 'ended' | 'unknown') => void): void;
  report(report: PlayerReport): void;
  action(action: StationAction): void;
}

/** The namespace `/mirror`: the dashboard's copy of the picture. */
export interface ToMirror {
  timeline(timeline: Timeline | null): void;
  segment(segment: Segment): void;
  /** Null while the viewer's picture stands still. */
  playhead(streamS: number | null): void;
}

/** The namespace `/operator`. */
export interface ToOperator {
  state(state: StationState): void;
  position(position: Position): void;
  gaze(at: Point): void;
  moments(moments: Moment[]): void;
  forecast(forecast: Forecast): void;
  outlook(outlook: Outlook): void;
  evidence(evidence: Evidence): void;
  cut(cut: Cut): void;
}

export interface FromOperator {
  action(action: OperatorAction): void;
}
