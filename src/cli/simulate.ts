import { Console } from 'node:console';
import { type Command, Option } from 'commander';
import { type Home, locateHome } from '../files/home.js';
import type { Settings } from '../queue/settings.js';
import { SIGNALS, type Signals } from '../simulation/watcher.js';
import { chooseClips } from './choose-clips.js';
import {
  addCommonOptions,
  type CommonOptions,
  fileEnding,
  numberFrom,
  printResult,
  tell,
  wholeNumberFrom,
} from './command.js';
import { addFootageOptions } from './ingest.js';
import { describeSimulation, titleOf } from './simulate-text.js';
import { addEngineOptions, checkNames } from './station-options.js';

interface SimulateFlags extends CommonOptions {
  viewer: string;
  policy?: string[];
  minutes: number;
  seed?: number;
  seeds: number;
  signals: Signals;
  brightnessSequence: boolean;
  without?: (keyof typeof PARTS)[];
  smoothness?: number;
  shortest?: number;
  longest?: number;
  model?: string;
  clips?: string;
  demo?: boolean;
  plot?: string;
  record: boolean;
  jobs?: number;
}

const PARTS = {
  forecast: 'useForecast',
  light: 'useLightCorrection',
  gaze: 'useGaze',
  satiation: 'useSatiation',
};

export function register(command: Command): void {
  addCommonOptions(
    command,
    'fovea simulate --viewer graded --policy adaptive,classic --seeds 40 --plot policies.png',
  )
    .option(
      '--viewer <name>',
      'one-favourite, graded, no-preference, changing-taste, calm-lover, action-lover, dolphin-lover, likes:<topic>, or a module',
      'one-favourite',
    )
    .option('--minutes <n>', 'the length of each session', numberFrom(0.05, 24 * 60), 10);
  addEngineOptions(command)
    .option(
      '--seeds <n>',
      'how many seeds, from --seed (default 0) up; several give intervals',
      wholeNumberFrom(1, 100_000),
      1,
    )
    .addOption(new Option('--signals <which>', 'what the tracker measures').choices(SIGNALS).default('both'))
    .addOption(
      new Option('--without <parts...>', 'switch parts of the ranker off, to see what they add').choices(
        Object.keys(PARTS),
      ),
    )
    .option('--no-brightness-sequence', 'do not show the flat greys before the first clip')
    .option('--clips <folder>', 'videos to ingest and use (default: the library, or else the demo clips)')
    .addOption(new Option('--demo', 'use the demo clips even if there is a library').conflicts('clips'))
    .option('--plot <file.png>', 'draw the comparison', fileEnding('.png'))
    .option('--no-record', 'do not store a lone session')
    .option('--jobs <n>', 'processes to use (default: one for each core)', wholeNumberFrom(1, 256));
  const policy = command.options.find(({ long }) => long === '--policy')!;
  policy.description += '; several with commas between';
  policy.argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text.split(',').map((name) => name.trim()),
  ]);
  addFootageOptions(command).action(run);
}

async function run(flags: SimulateFlags): Promise<void> {
  const [{ simulate }, { startProgress }] = await Promise.all([
    import('../headless/simulate.js'),
    import('./progress.js'),
  ]);
  const home = locateHome(flags.home);
  // A user's module may print as it runs, and stdout must stay one document.
  const usualConsole = console;
  globalThis.console = new Console(process.stderr);
  const settings = await settingsOf(flags, home);
  const { clips, source } = await chooseClips(flags, home);
  const progress = startProgress('Simulating');
  const report = await simulate({
    ...flags,
    home,
    clips,
    settings,
    policies: flags.policy,
    brightnessSequence: flags.brightnessSequence ? undefined : false,
    onProgress: progress.update,
  }).finally(progress.stop);
  globalThis.console = usualConsole;

  // The figures come first, so that a plot that cannot be written loses nothing.
  printResult(flags, { ...report, clipSource: source }, describeSimulation(report, source));
  if (!flags.plot) return;
  const [{ savePng }, plot] = await Promise.all([
    import('../media/png.js'),
    import('../plots/comparison-plot.js'),
  ]);
  const { width, height } = plot.COMPARISON_SIZE_PX;
  await savePng(flags.plot, width, height, (canvas) =>
    plot.drawComparison(canvas, { ...report, title: titleOf(report, source) }),
  );
  tell(`Drew ${flags.plot}`);
}

async function settingsOf(flags: SimulateFlags, home: Home): Promise<Partial<Settings>> {
  await checkNames({ viewer: flags.viewer }, home);
  for (const policy of flags.policy ?? [])
    if (policy.toLowerCase() !== 'oracle') await checkNames({ policy }, home);
  const { resolveChoices } = await import('../headless/engine-choices.js');
  const { settings } = await resolveChoices({ ...flags, policy: undefined }, home);
  return { ...settings, ...Object.fromEntries(flags.without?.map((part) => [PARTS[part], false]) ?? []) };
}
