import type { Clip } from '../fvid/footage.js';
import type { ClipFeed } from './clip-feed.js';
import type { EyeSwitch } from './eye-switch.js';
import type { LiveSession } from './live-session.js';
import type { Programme } from './programme.js';
import type { SessionState, StationState } from './state.js';
import type { TrackerDesk } from './tracker-desk.js';

const NAMED_CLIPS = 3;

export interface StationFacts extends Pick<StationState, 'next' | 'last'> {
  feed: ClipFeed;
  programme: Programme;
  session: LiveSession | null;
  desk: TrackerDesk | null;
  eyes: EyeSwitch;
  recordCapture?: boolean;
  faults: Iterable<string>;
}

/** Puts a station's state into the words that its pages show. */
export function describeStation(facts: StationFacts): StationState {
  const { feed, session, desk, eyes, next, last, programme } = facts;
  const clips = session?.plan.clips ?? feed.clips;
  const broken = clips.filter(({ id }) => session?.brokenClips.has(id));
  const isEmpty = clips.length === 0 && feed.isSettled && !feed.progress;
  return {
    stream: eyes.current.info,
    sourceLabel: eyes.current.label + (eyes.current.yields ? ': move the pointer to take over' : ''),
    disclosure: disclosure(facts),
    pointerTookOver: eyes.current !== eyes.own,
    tracker: desk?.source.status ?? null,
    study: programme.study,
    next,
    last,
    session: session && describeSession(session, facts),
    setup: desk?.guide?.state() ?? null,
    library: {
      isDemo: feed.isDemo,
      clipCount: clips.length - broken.length,
      busyWith: busyWith(feed),
      isSettled: feed.isSettled,
    },
    alarms: [
      ...facts.faults,
      ...(desk?.alarms() ?? []),
      ...(isEmpty
        ? [
            'There is nothing to play. Add videos on the Library page; the terminal says why any were skipped.',
          ]
        : []),
      ...(session?.brokenClips.size ? [brokenAlarm([...session.brokenClips.values()])] : []),
    ],
  };
}

function describeSession(session: LiveSession, { feed, desk }: StationFacts): SessionState {
  const { key, plan, playhead, script, paused } = session;
  const banned = (plan.clips ?? feed.clips).filter(({ id }) => session.bannedIds.has(id));
  return {
    key,
    recordingId: session.recordingId,
    participant: plan.participant,
    groups: plan.groups,
    condition: plan.study?.condition ?? null,
    inStudy: plan.study !== null,
    canSteer: !script?.showsClipsWhole,
    paused,
    held: playhead.held,
    stopAtS: script?.stopAtS() ?? null,
    question: script?.question() ?? null,
    bannedClips: banned.map(({ id, title }) => ({ id, title })),
    checks: desk?.checks ?? [],
  };
}

function disclosure({ eyes, desk, recordCapture, programme: { study } }: StationFacts): string {
  const video =
    desk && recordCapture
      ? ', while Pupil Capture records its eye and scene cameras'
      : ', but no camera picture';
  const stored = `stores on this computer those measurements${study?.asksQuestions ? ', your ratings' : ''} and which clips were shown${video}`;
  const orPointer = eyes.own.yields ? ', or by where you point once you move the pointer' : '';
  if (!study) return `Fovea chooses each clip by ${eyes.own.measures}${orPointer}, and ${stored}.`;
  const adapts = study.mode === 'stream' ? ', may choose clips accordingly,' : '';
  return `For this study, Fovea measures ${eyes.own.measures}${adapts} and ${stored}.`;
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

function brokenAlarm(clips: Clip[]): string {
  const named = clips.slice(0, NAMED_CLIPS);
  const more = clips.length > NAMED_CLIPS ? ` and ${clips.length - NAMED_CLIPS} more` : '';
  const files = [...new Set(named.map(({ hash }) => `footage/${hash}.mp4`))].join(', ');
  return `Fovea could not play ${named.map(({ title }) => title).join(', ')}${more}, whose files are missing or damaged. Delete ${files} in Fovea's home, and run "fovea ingest" again.`;
}
