import type { Cut } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { StreamInfo } from '../gaze/sample.js';
import type { EyeStep } from '../gaze/step.js';
import { gazeWeightedLight } from '../interest/light.js';
import { Library } from '../library/library.js';
import { readSession, SessionReader } from '../session/reader.js';

export interface SessionStep {
  step: EyeStep;
  /** Linear luminance, weighted around the gaze point. */
  light: number | null;
  clipId: string | null;
  frame: number | null;
}

export function sessionCuts(reference: string, home: Home): Cut[] {
  return readSession(reference, home, (session) => session.cuts());
}

export function streamKind({ source, pupilUnit, gazeSpace }: StreamInfo): string {
  return `${source} ${pupilUnit} ${gazeSpace}`;
}

/** The stream that gave most of a session's samples. Null if there were none. */
export function mainStream(session: SessionReader): StreamInfo | null {
  const tallies = new Map<string, { info: StreamInfo; samples: number }>();
  let current: { info: StreamInfo; samples: number } | undefined;
  for (const input of session.inputs()) {
    if (input.type === 'samples' && current) current.samples += input.samples.length;
    if (input.type !== 'stream') continue;
    const kind = streamKind(input.info);
    current = { info: input.info, samples: tallies.get(kind)?.samples ?? 0 };
    tallies.set(kind, current);
  }
  const [most] = [...tallies.values()].sort((a, b) => b.samples - a.samples);
  return most?.samples ? most.info : null;
}

/** Without a participant code, each session counts as its own viewer. */
export function sessionViewer(
  reference: string,
  home: Home,
): { viewer: string } & Pick<StreamInfo, 'source' | 'pupilUnit'> {
  return readSession(reference, home, (session) => {
    const { source = 'pointer', pupilUnit = 'none' } = mainStream(session) ?? {};
    return { viewer: session.about.participant?.toLowerCase() ?? session.id, source, pupilUnit };
  });
}

/** The cleaned eyes, joined with what was on screen, as the session logged them. */
export function* sessionSteps(reference: string, home: Home): Generator<SessionStep> {
  const session = new SessionReader(reference, home);
  const library = new Library(home);
  try {
    const isOnPicture = mainStream(session)?.gazeSpace === 'picture';
    const hashes = new Map(session.cuts().map(({ segment }) => [segment.index, segment.hash]));
    for (const output of session.outputs()) {
      if (output.type !== 'moment') continue;
      const { eyes, shown } = output;
      const grid = shown && library.footage(hashes.get(shown.segmentIndex)!).frame(shown.frame).luminanceGrid;
      const light = grid && gazeWeightedLight(grid, isOnPicture ? eyes.gaze : null);
      yield { step: eyes, light, clipId: shown?.clipId ?? null, frame: shown?.frame ?? null };
    }
  } finally {
    library.close();
    session.close();
  }
}
