import { type Command, InvalidArgumentError } from 'commander';
import { locateHome } from '../files/home.js';
import type { PlayOptions } from '../server/play.js';
import type { StationState } from '../station/state.js';
import { addCommand, type CommonOptions, parsePort, printResult, tell } from './command.js';
import { addFootageOptions } from './ingest.js';
import { addEngineOptions, addTrackerOption } from './station-options.js';

const USUAL_PORT = 4680;

type PlayFlags = CommonOptions & Omit<PlayOptions, 'home'> & { open: boolean };

export function register(program: Command): void {
  const command = addCommand(
    program,
    'play',
    'serve the endless stream and its dashboard',
    'fovea play clips --source pupil',
  )
    .argument(
      '[folder]',
      'videos, with a sub-folder per topic (default: clips/ and the library, else the demo)',
    )
    .option('--source <source>', 'pupil, pointer, simulated, or a recording (default: pupil if it answers)')
    .option('--port <n>', 'the port to serve on; 0 takes any free one', parsePort, USUAL_PORT)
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
  const stopped = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.once(signal, resolve)),
  );
  const { play } = await import('../server/play.js');
  const playing = await play({
    ...flags,
    folder,
    home: locateHome(flags.home),
    onState: narrator(),
    onWarning: tell,
  });
  const { url } = playing;
  const { sourceLabel, stream } = playing.state();
  printResult(
    flags,
    { url, dashboard: `${url}/dashboard`, source: stream.source },
    `Viewer:    ${url}\nDashboard: ${url}/dashboard\nGaze:      ${stream.source === 'pupil' ? 'Pupil Core' : sourceLabel}\nPress Ctrl+C to stop.`,
  );
  if (flags.open && process.stdout.isTTY) {
    const { default: open } = await import('open');
    await open(url).catch(() => tell(`Open ${url} in Chrome, Edge or Chromium.`));
  }
  await stopped;
  await playing.close();
}

/** Tells the terminal each piece of news once, when it becomes true. */
function narrator(): (state: StationState) => void {
  let told = new Set<string>();
  return ({ alarms, session, library }) => {
    const lines = new Set([
      ...alarms,
      ...(session?.recordingId ? [`Recording session ${session.recordingId}.`] : []),
      ...(library.busyWith
        ? [`${library.busyWith.split(':')[0]}. The stream starts with the first clip.`]
        : []),
      ...(!library.busyWith && library.clipCount > 0 ? [`Clips ready: ${library.clipCount}.`] : []),
    ]);
    for (const line of lines) if (!told.has(line)) tell(line);
    told = lines;
  };
}

function parseParticipant(code: string): string {
  if (/^[\w-]{1,40}$/.test(code)) return code;
  throw new InvalidArgumentError('A code has up to 40 letters, digits, - and _.');
}
