import type { Cut } from '../engine/messages.js';
import { EYE_LAG_S } from '../gaze/eye-stream.js';
import type { StreamInfo } from '../gaze/sample.js';
import { INSTANT_S } from '../queue/segment-list.js';
import { streamTimeS } from '../queue/segment.js';
import type { Settings } from '../queue/settings.js';
import type { SessionReader } from './reader.js';

/** The player reports ten times a second, so a segment that was seen this near its end was seen to it. */
const REPORT_GAP_S = 0.25;

/** A segment that reached the screen. */
export interface Played {
  cut: Cut;
  /** The session time of its first frame. */
  startS: number;
  /** Exclusive: how far it really played. */
  toFrame: number;
}

/** What a session's inputs say, apart from the samples. */
export interface Outline {
  settings: Settings | null;
  /** In order. Each holds until the next. */
  streams: { fromS: number; info: StreamInfo }[];
  played: Played[];
  /** Seconds of the brightness sequence. */
  greyS: number;
  /** All the footage that the engine was offered. */
  hashes: Set<string>;
}

export function outlineOf(session: SessionReader): Outline {
  const outline: Outline = { settings: null, streams: [], played: [], greyS: 0, hashes: new Set() };
  const shown = new Map<number, { startS: number; frame: number }>();
  let timeS = 0;
  let isGrey = false;
  for (const input of session.reports()) {
    if (input.type === 'tick') {
      if (isGrey) outline.greyS += input.timeS - timeS;
      timeS = input.timeS;
    } else if (input.type === 'shown') {
      const seen = shown.get(input.segmentIndex);
      if (seen) seen.frame = Math.max(seen.frame, input.frame);
      else shown.set(input.segmentIndex, { startS: input.timeS, frame: input.frame });
    } else if (input.type === 'stream') outline.streams.push({ fromS: timeS, info: input.info });
    else if (input.type === 'library') for (const { hash } of input.added) outline.hashes.add(hash);
    else if (input.type === 'start') outline.settings = input.settings;
    if (input.type === 'flat' || input.type === 'shown' || input.type === 'hold')
      isGrey = input.type === 'flat';
  }

  let nextStartS = Infinity;
  for (const cut of session.cuts().reverse()) {
    const { index, fps, fromFrame, toFrame, streamStartS } = cut.segment;
    // A later cut to the same place, or before it, replaced this one.
    if (streamStartS >= nextStartS - INSTANT_S) continue;
    const lengthS = Math.min(nextStartS, streamTimeS(cut.segment, toFrame)) - streamStartS;
    nextStartS = streamStartS;
    const seen = shown.get(index);
    if (!seen) continue;
    const endFrame = fromFrame + Math.round(lengthS * fps);
    const isFinished = endFrame - seen.frame <= REPORT_GAP_S * fps + 1;
    outline.played.push({ cut, startS: seen.startS, toFrame: isFinished ? endFrame : seen.frame + 1 });
  }
  outline.played.reverse();
  return outline;
}

/** The stream that a logged moment came from. Null just before a change, where it could be either. */
export function streamAt({ streams }: Outline, timeS: number): StreamInfo | null {
  const at = streams.findLastIndex(({ fromS }) => fromS < timeS);
  const isChanging = timeS > (streams[at + 1]?.fromS ?? Infinity) - EYE_LAG_S;
  return isChanging ? null : (streams[at]?.info ?? null);
}
