import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import type { ActivityLabel } from '../analysis/activity/label.js';
import type { GazeForm } from '../analysis/activity/names.js';
import type { GazeWindow } from '../analysis/activity/windows.js';
import { locateHome } from '../files/home.js';
import { refuseToOverwrite } from '../files/overwrite.js';
import type { GazeFile } from '../gaze/recording.js';
import { counted } from '../text/counted.js';
import { percent } from '../text/numbers.js';
import {
  addLlmOptions,
  describeUsage,
  failIfUnanswered,
  givenClasses,
  type LlmFlags,
  openEndpoint,
} from './activity-llm.js';
import {
  addWindowOptions,
  openFolder,
  openWindows,
  parseForm,
  type WindowFlags,
  withProgress,
} from './activity-options.js';
import { addCommand, parseSeed, printResult, tell } from './command.js';
import { noteIfSession } from './gaze-argument.js';

interface ClassifyFlags extends WindowFlags, LlmFlags {
  model?: string;
  out?: string;
  form: GazeForm;
  examples?: string;
  seed: number;
}

interface Labelling {
  labels: (ActivityLabel & { probabilities?: Record<string, number> | null; outcome?: string })[];
  /** For `--json`. */
  about: object;
  footer: string;
}

export function register(activity: Command): void {
  const command = addCommand(
    activity,
    'classify',
    'label each window of gaze with an activity and a reason',
    'fovea activity classify gaze.csv --out activities.csv',
  )
    .addOption(
      new Option(
        '--model <name|file>',
        'a model from "fovea activity train" (default: the shipped one)',
      ).conflicts('llm'),
    )
    .option('--out <file.csv>', 'write a row per window');
  addLlmOptions(
    addWindowOptions(command),
    new Option('--form <name>', 'how to show the gaze; see "draw"')
      .argParser(parseForm)
      .default('heatmap-raw'),
    new Option(
      '--examples <folder>',
      'one-shot: show an example of each class, from <person>_<activity>.csv',
    ),
    new Option('--seed <n>', 'fixes the shuffles and the examples').argParser(parseSeed).default(1),
  ).action(run);
}

async function run(reference: string, flags: ClassifyFlags): Promise<void> {
  const { file, windows } = await openWindows(reference, flags);
  const { out } = flags;
  if (out) refuseToOverwrite(out, file.files);
  const { labels, about, footer } =
    flags.llm === undefined
      ? await labelLocally(windows, flags)
      : await labelByModel(flags.llm, windows, file, flags);
  const rows = labels.map(({ startS, endS, activity, probabilities, reason }) => ({
    startS: +startS.toFixed(3),
    endS: +endS.toFixed(3),
    activity,
    probability: probabilities ? +probabilities[activity]!.toFixed(3) : null,
    reason,
  }));
  if (out) {
    const { writeCsv } = await import('../files/csv-writer.js');
    await writeCsv(out, ['start_s', 'end_s', 'activity', 'probability', 'reason'], [rows.map(Object.values)]);
    await noteIfSession(file, [out], flags);
  }
  const width = rows.reduce((most, { activity }) => Math.max(most, activity.length), 0);
  const lines = rows.map(({ startS, activity, probability, reason }) => {
    const share = probability === null ? '' : percent(probability);
    return `${startS.toFixed(1).padStart(7)} s  ${activity.padEnd(width)} ${share.padStart(4)}  ${reason}`;
  });
  printResult(
    flags,
    { windowS: flags.window, ...about, windows: labels, out: out ?? null, warnings: file.warnings },
    [...(out ? [`Wrote ${counted(rows.length, 'window')} to ${out}.`] : lines), footer].join('\n'),
  );
  failIfUnanswered(labels.filter(({ outcome }) => outcome === 'failed').length);
}

async function labelLocally(windows: GazeWindow[], flags: ClassifyFlags): Promise<Labelling> {
  const [{ openActivityModel }, { classifyWindow }] = await Promise.all([
    import('../analysis/activity/local/model.js'),
    import('../analysis/activity/local/classify.js'),
  ]);
  const model = openActivityModel(flags.model, locateHome(flags.home));
  const { classes } = model.card;
  return {
    labels: windows.map((window) => classifyWindow(window, model)),
    about: { classes, model: flags.model ?? 'shipped', card: model.card },
    footer: `This model knows only ${classes.join(', ')}. "fovea activity train" teaches others.`,
  };
}

async function labelByModel(
  url: string,
  windows: GazeWindow[],
  file: GazeFile,
  flags: ClassifyFlags,
): Promise<Labelling> {
  const [{ askModel, usageOf }, { answersFolder }, { DESK_CLASSES, describeClasses }] = await Promise.all([
    import('../analysis/activity/llm/ask.js'),
    import('../analysis/activity/llm/answers-folder.js'),
    import('../analysis/activity/llm/classes.js'),
  ]);
  const endpoint = await openEndpoint(url, flags);
  const given = await givenClasses(flags);
  const examples = flags.examples ? (await openFolder(flags.examples, flags)).recordings : undefined;
  const usual = examples?.map(({ activity }) => activity) ?? DESK_CLASSES.map(({ name }) => name);
  const names = given.length > 0 ? given.map(({ name }) => name) : [...new Set(usual)];
  const home = locateHome(flags.home);
  const model = await endpoint.modelName();
  tell(`Sending gaze to ${model} at ${endpoint.host}.`);
  const sessionId = file.format === 'session' ? basename(file.files[0]!, '.sqlite') : undefined;
  if (sessionId)
    (await import('../study/export-ledger.js')).noteExport(home, [sessionId], `gaze sent to ${endpoint.url}`);
  const labels = await withProgress('Asking', (onProgress) =>
    askModel(windows, {
      ...flags,
      endpoint,
      examples,
      classes: describeClasses(names, given),
      cacheFolder: flags.cache ? answersFolder(home, sessionId) : undefined,
      onProgress,
    }),
  );
  const usage = usageOf(labels);
  return {
    labels,
    about: {
      classes: names,
      model,
      endpoint: endpoint.url,
      form: flags.form,
      shots: examples ? 1 : 0,
      ...usage,
    },
    footer: describeUsage(usage),
  };
}
