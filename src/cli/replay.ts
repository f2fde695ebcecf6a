import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import { type Home, locateHome } from '../files/home.js';
import type { SessionReplay, SessionReplayOptions } from '../headless/replay-session.js';
import type { Run } from '../headless/run-log.js';
import { chooseClips } from './choose-clips.js';
import {
  addCommonOptions,
  type CommonOptions,
  numberFrom,
  printResult,
  tell,
  UsageError,
} from './command.js';
import { addGazeOptions, openGazeArgument } from './gaze-argument.js';
import { addEngineOptions, checkNames } from './station-options.js';

const USUAL_LOOP_MINUTES = 5;
/** A day's run takes under 100 MB. */
const MOST_RUN_MB = 400;

type ReplayFlags = CommonOptions &
  Omit<SessionReplayOptions, 'home'> & {
    out?: string;
    expect?: string;
    session?: string;
    clips?: string;
    detector?: string;
    loop?: boolean;
    minutes?: number;
  };

interface Outcome {
  run: Run;
  facts: Record<string, unknown>;
  lines: string[];
  failure: string | null;
}

export function register(command: Command): void {
  addCommonOptions(command, 'fovea replay last')
    .argument(
      '<session|gaze>',
      'a session id, "last", a .fovea bundle, or a gaze table, Pupil recording or export',
    )
    .option('--out <run.json>', 'write the events, forecasts and decisions')
    .option(
      '--expect <run.json>',
      'exit 1 at the first one that differs by over 1 ms, 0.1% of the pupil or 0.001 in probability',
    )
    .option('--session <id>', 'for a bundle: the one session to replay (default: all)')
    .option('--clips <folder>', 'for a recording: the videos to play (default: the demo clips)')
    .option('--detector <name>', 'the detector for videos in --clips that are not yet ingested')
    .option(
      '--loop',
      `for a recording: repeat it, for ${USUAL_LOOP_MINUTES} minutes unless --minutes says otherwise`,
    )
    .option('--minutes <n>', 'how long --loop runs', numberFrom(0.1, 1440));
  addGazeOptions(addEngineOptions(command)).action(run);
}

async function run(reference: string, flags: ReplayFlags): Promise<void> {
  const home = locateHome(flags.home);
  await checkNames({ policy: flags.policy }, home);
  const { isBundle } = await import('../study/bundle.js');
  if (await isBundle(reference)) return ofBundle(reference, flags, home);
  if (flags.session) throw new UsageError('--session is for a .fovea bundle.');
  return replayOne(reference, flags, home);
}

/** The sessions stay outside the home, so a policy module that they name is not run unasked. */
async function ofBundle(path: string, flags: ReplayFlags, home: Home): Promise<void> {
  const [{ withBundle }, { findSession, sessionIds }] = await Promise.all([
    import('../study/bundle.js'),
    import('../session/catalogue.js'),
  ]);
  await withBundle(path, async (unpacked) => {
    const ids = sessionIds(unpacked).filter((id) => id === (flags.session ?? id));
    const borrowed = { ...home, footage: unpacked.footage };
    if (ids.length === 1) return replayOne(findSession(ids[0]!, unpacked), flags, borrowed);
    if (ids.length === 0 || flags.out || flags.expect) {
      throw new UsageError(`Choose one with --session. ${path} holds: ${sessionIds(unpacked).join(', ')}.`);
    }
    const outcomes: Omit<Outcome, 'run'>[] = [];
    for (const id of ids) {
      const { run, ...outcome } = await ofSession(findSession(id, unpacked), flags, borrowed);
      outcomes.push(outcome);
      // Lets a Ctrl+C be heard, which removes the unpacked sessions.
      await setImmediate();
    }
    const sessions = outcomes.map(({ facts }) => facts);
    const identical = sessions.every((facts) => facts.identical);
    printResult(flags, { identical, sessions }, outcomes.flatMap(({ lines }) => lines).join('\n'));
    const failure = outcomes.find((outcome) => outcome.failure)?.failure;
    if (failure) throw new Error(failure);
  });
}

async function replayOne(reference: string, flags: ReplayFlags, home: Home): Promise<void> {
  const [
    { namesSession },
    { readJsonFile, writeJsonFile },
    { runSchema },
    { describeDifference, firstDifference },
  ] = await Promise.all([
    import('../session/catalogue.js'),
    import('../files/json-file.js'),
    import('../headless/run-log.js'),
    import('../headless/run-difference.js'),
  ]);
  const expected = flags.expect ? readJsonFile(flags.expect, runSchema, MOST_RUN_MB) : null;
  if (flags.expect && !expected)
    throw new Error(`There is no file ${flags.expect}. Write it first, with --out.`);

  const { run, facts, lines, failure } = await (namesSession(reference) ? ofSession : ofRecording)(
    reference,
    flags,
    home,
  );
  if (flags.out && facts.sessionId) {
    (await import('../study/export-ledger.js')).noteExport(
      home,
      [String(facts.sessionId)],
      resolve(flags.out),
    );
  }
  if (flags.out) writeJsonFile(flags.out, run);
  const difference = expected && firstDifference(expected, run);
  const counts = {
    events: run.events.length,
    forecasts: run.forecasts.length,
    decisions: run.decisions.length,
  };
  const text = [
    `${run.durationS.toFixed(1)} s: ${counts.events} eye events, ${counts.forecasts} forecasts, ${counts.decisions} decisions.`,
    ...lines,
    ...(expected && !difference ? [`It matches ${flags.expect}.`] : []),
  ];
  const { label, durationS, interest } = run;
  printResult(
    flags,
    { label, durationS, ...counts, interest, ...facts, ...(expected && { difference }) },
    text.join('\n'),
  );
  if (difference) throw new Error(describeDifference(difference));
  if (failure) throw new Error(failure);
}

async function ofSession(reference: string, flags: ReplayFlags, home: Home): Promise<Outcome> {
  if (flags.clips || flags.loop || flags.minutes) {
    throw new UsageError(
      '--clips, --loop and --minutes are for recordings. A session replays with its own clips.',
    );
  }
  const [{ replaySession }, { describeDifference }] = await Promise.all([
    import('../headless/replay-session.js'),
    import('../headless/run-difference.js'),
  ]);
  const replay = await replaySession(reference, { ...flags, home });
  const { run, difference, ...facts } = replay;
  const isOlder = replay.recordedEngineVersion !== run.engineVersion;
  const why = isOlder
    ? ` Engine version ${replay.recordedEngineVersion} recorded it, and this is ${run.engineVersion}.`
    : '';
  const identical = !difference && replay.verdicts.every(({ same }) => same);
  return {
    run,
    facts: { ...facts, identical },
    lines: verdictLines(replay),
    failure: difference && describeDifference(difference) + why,
  };
}

function verdictLines({ sessionId, rescored, verdicts }: SessionReplay): string[] {
  const others = verdicts.filter(({ same }) => !same);
  const tally = `${verdicts.length - others.length} of ${verdicts.length} decisions in session ${sessionId}`;
  if (!rescored) return [`${tally} came out the same.`];
  return [
    `Given what was really shown, ${tally} would have chosen the same clip.`,
    ...others.map(({ timeS, played, replayed }) => {
      const instead = replayed ? `${replayed.topic}/${replayed.title}` : 'nothing';
      return `  ${timeS.toFixed(1).padStart(7)} s: ${instead} in place of ${played.topic}/${played.title}`;
    }),
  ];
}

async function ofRecording(reference: string, flags: ReplayFlags, home: Home): Promise<Outcome> {
  const { replayRecording } = await import('../headless/replay-recording.js');
  const recording = await openGazeArgument(reference, flags);
  const { clips } = await chooseClips({ ...flags, demo: true }, home);
  const loopForS = flags.loop || flags.minutes ? 60 * (flags.minutes ?? USUAL_LOOP_MINUTES) : undefined;
  const run = await replayRecording(recording, { ...flags, home, clips, loopForS });
  recording.warnings.forEach(tell);
  return { run, facts: { testOnly: true }, lines: [run.label], failure: null };
}
