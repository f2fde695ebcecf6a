import { type Command, Option } from 'commander';
import type { ExperimentOptions } from '../analysis/activity/llm/experiment.js';
import { type GazeForm, SHORTEST_WINDOW_S } from '../analysis/activity/names.js';
import { locateHome } from '../files/home.js';
import {
  addLlmOptions,
  failIfUnanswered,
  givenClasses,
  type LlmFlags,
  openEndpoint,
} from './activity-llm.js';
import {
  addFolderOptions,
  type FolderFlags,
  listOf,
  openFolder,
  parseForms,
  parseWindow,
  tellNotes,
} from './activity-options.js';
import { describeEvaluation } from './activity-tables.js';
import { addCommand, printResult, tell, wholeNumberFrom } from './command.js';
import { startProgress } from './progress.js';

interface EvaluateFlags extends FolderFlags, LlmFlags {
  window: number[];
  form: GazeForm[];
  shots: (0 | 1)[];
  cases: number;
}

export function register(activity: Command): void {
  const command = addCommand(
    activity,
    'evaluate',
    'score the local classifier, leaving one person out, and with --llm a multimodal model',
    'fovea activity evaluate recordings/ --window 10,30',
  ).addOption(
    new Option('--window <list>', 'window lengths in seconds, 10 to 100; the first gives the headline')
      .argParser(listOf(parseWindow))
      .default([SHORTEST_WINDOW_S], '10'),
  );
  addLlmOptions(
    addFolderOptions(command),
    new Option('--form <list>', 'how to show the gaze, as for "draw", or "all"')
      .argParser(parseForms)
      .default(['heatmap-raw'], 'heatmap-raw'),
    new Option('--shots <list>', 'examples of each class: 0, 1 or both')
      .argParser(listOf(wholeNumberFrom(0, 1)))
      .default([0, 1], '0,1'),
    new Option('--cases <n>', 'windows of each class, for each condition')
      .argParser(wholeNumberFrom(1, 10_000))
      .default(30),
  ).action(run);
}

async function run(folder: string, flags: EvaluateFlags): Promise<void> {
  const { evaluateActivity } = await import('../analysis/activity/evaluate.js');
  const llm = flags.llm === undefined ? undefined : await experimentOptions(flags.llm, flags);
  const { recordings, warnings } = await openFolder(folder, flags);
  const [training, asking] = [startProgress('Leaving each person out'), startProgress('Asking')];
  const result = await evaluateActivity(recordings, {
    seed: flags.seed,
    useSize: flags.useSize,
    windowsS: flags.window,
    onProgress: training.update,
    llm: llm && { ...llm, onProgress: asking.update },
  }).finally(() => [training, asking].forEach(({ stop }) => stop()));
  tellNotes(result.warnings);
  printResult(flags, { ...result, warnings: [...warnings, ...result.warnings] }, describeEvaluation(result));
  failIfUnanswered(result.llm?.conditions.reduce((total, { failed }) => total + failed, 0) ?? 0);
}

async function experimentOptions(url: string, flags: EvaluateFlags): Promise<ExperimentOptions> {
  const { answersFolder } = await import('../analysis/activity/llm/answers-folder.js');
  const endpoint = await openEndpoint(url, flags);
  const classes = await givenClasses(flags);
  tell(`Sending gaze to ${await endpoint.modelName()} at ${endpoint.host}.`);
  const cacheFolder = flags.cache ? answersFolder(locateHome(flags.home)) : undefined;
  return { ...flags, endpoint, classes, forms: flags.form, cacheFolder };
}
