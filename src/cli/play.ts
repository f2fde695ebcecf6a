import { type Command, InvalidArgumentError } from 'commander';
import { locateHome } from '../files/home.js';
import { isParticipantCode, PARTICIPANT_RULE } from '../interest/participant-code.js';
import type { PlayOptions } from '../server/play.js';
import type { StationState } from '../station/state.js';
import { MAIN_STATION, parseStationSpec, type StationSpec } from '../station/station-spec.js';
import { addCommonOptions, type CommonOptions, parsePort, printResult, tell } from './command.js';
import { addFootageOptions } from './ingest.js';
import { addEngineOptions, addTrackerOption, asArgument, checkNames } from './station-options.js';

const USUAL_PORT = 4680;

type PlayFlags = CommonOptions & Omit<PlayOptions, 'home'> & { open: boolean; station?: StationSpec[] };

export function register(command: Command): void {
  addCommonOptions(command, 'fovea play clips --source pupil')
    .argument(
      '[folder]',
      'videos, with a sub-folder per topic (default: clips/ and the library, else the demo)',
    )
    .option(
      '--source <source>',
      'pupil, pointer, simulated, a recording or a tracker module (default: pupil if it answers)',
    )
    .option('--port <n>', 'the port to serve on; 0 takes any free one', parsePort, USUAL_PORT)
    .option(
      '--host <address>',
      'listen here, such as 0.0.0.0; any but loopback asks for tokens (default: loopback)',
    )
    .option(
      '--station <name=eyes>',
      'a screen with its own tracker: host:port, pointer or simulated; repeat for more',
      (text, earlier: StationSpec[] = []) => [...earlier, asArgument(parseStationSpec)(text)],
    )
    .option('--study <id>', 'run this study, or "none" (default: as the dashboard last chose)')
    .option('--no-open', 'do not open the browser')
    .option(
      '--participant <code>',
      "keeps this person's light response for their next session",
      parseParticipant,
    )
    .option('--viewer <name>', 'the simulated viewer: a built-in one, or a module');
  addTrackerOption(command)
    .option('--surface <name>', 'the surface in Pupil Capture that is this screen')
    .option('--record-capture', "start and stop Pupil Capture's own recording with each session");
  addFootageOptions(addEngineOptions(command))
    .option('--allow-flashing', 'also play clips that failed the screening for flashes')
    .action(run);
}

async function run(folder: string | undefined, flags: PlayFlags): Promise<void> {
  const stopped = askedToStop();
  const home = locateHome(flags.home);
  await checkNames(flags, home);
  const { play } = await import('../server/play.js');
  const playing = await play({
    ...flags,
    folder,
    home,
    stations: flags.station,
    study: flags.study === 'none' ? null : flags.study,
    onState: narrator(),
    onWarning: tell,
  });
  const { url, dashboard } = playing;
  const stations = playing.stations.map(({ name, viewer, state }) => ({
    name,
    viewer,
    source: state().stream.source,
  }));
  const lines = playing.stations.flatMap(({ name, viewer, state }) => {
    const { stream, sourceLabel } = state();
    return [
      `Viewer:    ${viewer}`,
      `Gaze:      ${stream.source === 'pupil' ? 'Pupil Core' : sourceLabel}${tagOf(name)}`,
    ];
  });
  printResult(
    flags,
    { url, dashboard, stations },
    [...lines, `Dashboard: ${dashboard}`, 'Press Ctrl+C to stop.'].join('\n'),
  );
  if (flags.open && process.stdout.isTTY) {
    const page = stations.length > 1 || flags.host ? dashboard : stations[0]!.viewer;
    const { default: open } = await import('open');
    await open(page).catch(() => tell(`Open ${page} in Chrome, Edge or Chromium.`));
  }
  await stopped;
  await playing.close();
}

/** The listeners stay, or the exit hooks of libraries would end the process before its sessions are closed. */
function askedToStop(): Promise<void> {
  let count = 0;
  return new Promise((resolve) => {
    // npm passes a Ctrl+C on, so the second may be the first again.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
      process.on(signal, () => (++count < 3 ? resolve() : process.exit(1)));
  });
}

/** Tells the terminal each piece of news once, when it becomes true. */
function narrator(): (station: string, state: StationState) => void {
  const told = new Map<string | null, string[]>();
  const update = (subject: string | null, lines: (string | null | undefined | false)[]): void => {
    const news = lines.filter((line) => typeof line === 'string');
    for (const line of news) if (!told.get(subject)?.includes(line)) tell(line + tagOf(subject));
    told.set(subject, news);
  };
  return (station, { alarms, session, study, library: { busyWith, clipCount, isSettled } }) => {
    update(station, [
      ...alarms,
      study && `Running the study "${study.name}".`,
      session?.recordingId && `Recording session ${session.recordingId}.`,
    ]);
    if (session?.inStudy) return;
    update(null, [
      busyWith
        ? `${busyWith.split(':')[0]}. The stream starts with the first clip.`
        : isSettled && clipCount > 0 && `Clips ready: ${clipCount}.`,
    ]);
  };
}

function tagOf(station: string | null): string {
  return station === null || station === MAIN_STATION ? '' : ` [${station}]`;
}

function parseParticipant(code: string): string {
  if (isParticipantCode(code)) return code;
  throw new InvalidArgumentError(PARTICIPANT_RULE);
}
