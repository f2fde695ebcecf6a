import { bisector, rollup, sum } from 'd3-array';
import type { StreamInfo } from '../../gaze/sample.js';
import { type Segment, streamTimeS } from '../../queue/segment.js';
import type { SessionOutline, ShownCut, Sight } from '../../server/messages.js';

/** As the engine judges it: a player that says nothing for this long has stopped. */
const SILENT_AFTER_S = 1;
const SEGMENTS_AHEAD = 3;
export const COLOURED_TOPICS = 8;

export interface Showing {
  cut: ShownCut;
  /** When it began. */
  timeS: number;
  toS: number;
  /** Cuts that were made meanwhile, and never reached the screen. */
  unshown: ShownCut[];
}

export type OnScreen =
  { cut: ShownCut; segments: Segment[]; streamS: number } | { cut: null; luminance: number; caption: string };

const byTime = bisector(({ timeS }: { timeS: number }) => timeS);

/** The index of the last item at or before a time, or -1. */
export function indexAt(items: readonly { timeS: number }[], timeS: number): number {
  return byTime.right(items, timeS) - 1;
}

/** What a session showed, and when. */
export class Story {
  readonly showings: Showing[];
  /** The longest shown first. */
  readonly topics: string[];
  private readonly places: Map<number, number>;

  constructor(readonly outline: SessionOutline) {
    const shown = outline.cuts.filter(({ shownS }) => shownS !== null);
    this.showings = shown.map((cut, at) => ({
      cut,
      timeS: cut.shownS!,
      toS: shown[at + 1]?.shownS ?? outline.session.durationS,
      unshown: [],
    }));
    this.places = new Map(shown.map(({ segment }, at) => [segment.index, at]));
    let place = 0;
    for (const cut of outline.cuts) {
      place = this.places.get(cut.segment.index) ?? place;
      if (cut.shownS === null) this.showings[place]?.unshown.push(cut);
    }
    const lengths = rollup(
      this.showings,
      (some) => sum(some, ({ timeS, toS }) => toS - timeS),
      ({ cut }) => cut.choice.clip.topic,
    );
    this.topics = [...lengths].sort((a, b) => b[1] - a[1]).map(([topic]) => topic);
  }

  /** The name of a CSS colour variable. */
  colourOf(topic: string): string {
    const rank = this.topics.indexOf(topic);
    return rank >= 0 && rank < COLOURED_TOPICS ? `--topic-${rank}` : '--topic-other';
  }

  streamAt(timeS: number): StreamInfo | undefined {
    const { streams } = this.outline;
    return streams[Math.max(0, indexAt(streams, timeS))]?.info;
  }

  onScreen(sights: readonly Sight[], timeS: number): OnScreen {
    const at = indexAt(sights, timeS);
    const sight = sights[at];
    if (sight?.type === 'flat')
      return {
        cut: null,
        luminance: sight.luminance,
        caption: 'A flat grey, to measure the response to light.',
      };
    const place = sight?.type === 'shown' ? this.places.get(sight.segmentIndex) : undefined;
    if (sight?.type !== 'shown' || place === undefined || timeS - sight.timeS > SILENT_AFTER_S) {
      return {
        cut: null,
        luminance: 0,
        caption: 'No clip was playing: paused, hidden, waiting or in set-up.',
      };
    }
    const { cut } = this.showings[place]!;
    const { segment } = cut;
    const segments = this.showings
      .slice(place, place + 1 + SEGMENTS_AHEAD)
      .map((showing) => showing.cut.segment);
    const last = segments.at(-1)!;
    // A decoder holds back its last frames until more follow.
    if (place + segments.length === this.showings.length)
      segments.push({ ...last, index: last.index + 1, streamStartS: streamTimeS(last, last.toFrame) });
    const lastFrameS =
      Math.min(streamTimeS(segment, segment.toFrame), segments[1]!.streamStartS) - 0.5 / segment.fps;
    const streamS = Math.min(lastFrameS, streamTimeS(segment, sight.frame) + timeS - sight.timeS);
    return { cut, segments, streamS };
  }
}
