import type { ClipFeed } from './clip-feed.js';
import type { LiveSession } from './live-session.js';
import type { LiveSource } from './sources/source.js';
import type { StationState } from './state.js';
import type { TrackerDesk } from './tracker-desk.js';

const NAMED_CLIPS = 3;

export interface StationFacts {
  feed: ClipFeed;
  session: LiveSession | null;
  desk: TrackerDesk | null;
  source: LiveSource;
  /** The source that each session starts with. */
  ownSource: LiveSource;
  participant: string | null;
  recordCapture?: boolean;
  faults: Iterable<string>;
}

/** Puts a station's state into the words that its pages show. */
export function describeStation(facts: StationFacts): StationState {
  const { feed, session, desk, source, ownSource, participant } = facts;
  const { clips } = feed;
  const banned = clips.filter(({ id }) => session?.bannedIds.has(id));
  const broken = clips.filter(({ id }) => session?.brokenIds.has(id));
  return {
    stream: source.info,
    sourceLabel: source.label,
    disclosure: disclosure(facts),
    pointerTookOver: source !== ownSource,
    tracker: desk?.source.status ?? null,
    participant,
    session: session && {
      key: session.key,
      recordingId: session.recordingId,
      participant: session.participant,
      held: session.playhead.held,
      bannedClips: banned.map(({ id, title }) => ({ id, title })),
      checks: desk?.checks ?? [],
    },
    setup: desk?.guide?.state() ?? null,
    library: { isDemo: feed.isDemo, clipCount: clips.length - broken.length, busyWith: busyWith(feed) },
    alarms: [
      ...facts.faults,
      ...(desk?.alarms() ?? []),
      ...libraryAlarms(
        feed,
        broken.map(({ title }) => title),
      ),
    ],
  };
}

function disclosure({ ownSource, desk, recordCapture }: StationFacts): string {
  const video =
    desk && recordCapture
      ? ', while Pupil Capture records its eye and scene cameras'
      : ', but no camera picture';
  return `Fovea chooses each clip by ${ownSource.measures}, and stores those measurements and the clips shown on this computer${video}.`;
}

function busyWith({ progress, isDemo }: ClipFeed): string | null {
  if (!progress) return null;
  const work =
    progress.stage === 'download'
      ? 'Downloading the detector'
      : isDemo
        ? 'Drawing the demo clips'
        : 'Ingesting videos';
  return `${work}: ${Math.floor(100 * progress.share)}%`;
}

function libraryAlarms(feed: ClipFeed, brokenTitles: string[]): string[] {
  if (feed.clips.length === 0 && feed.isSettled)
    return ['There is nothing to play. The terminal says why each video was skipped.'];
  if (brokenTitles.length === 0) return [];
  const more = brokenTitles.length > NAMED_CLIPS ? ` and ${brokenTitles.length - NAMED_CLIPS} more` : '';
  return [
    `The browser could not play ${brokenTitles.slice(0, NAMED_CLIPS).join(', ')}${more}. Run "fovea doctor".`,
  ];
}
