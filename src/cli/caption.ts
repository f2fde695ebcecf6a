import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { DEFAULT_FRAMES, DEFAULT_VIEW, MOST_FRAMES, VIEW_STYLES } from '../analysis/captions/settings.js';
import { namesSession } from '../session/catalogue.js';
import { fixed, signed } from '../text/numbers.js';
import { registerEvaluate } from './caption-evaluate.js';
import { addEmbedderOption, type CaptionFlags, modelOptions } from './caption-options.js';
import { captionSessionCommand } from './caption-session.js';
import {
  addCommonOptions,
  fileEnding,
  numberFrom,
  printResult,
  tell,
  UsageError,
  wholeNumberFrom,
} from './command.js';
import { addGazeOptions, noteIfSession, openGazeArgument } from './gaze-argument.js';
import { startProgress } from './progress.js';

const FILE_FLAGS = ['gaze', 'plot', 'frames', 'startS', 'clip', 'surface', 'scene', 'widthDeg', 'heightDeg'];
const SESSION_FLAGS = ['background', 'again', 'status', 'embedder'];
const nats = signed(fixed(2, '', '-'));

export function register(command: Command): void {
  addCommonOptions(
    command,
    'fovea caption street.jpg --gaze gaze.csv --candidates captions.txt --plot why.png\n' +
      '  fovea caption last --background',
  )
    .argument(
      '<picture|video|session>',
      'a file, with --gaze; or a session id or "last", to caption each clip',
    )
    .option('--gaze <gaze>', 'a gaze table, Pupil recording folder, Pupil Player export or session id')
    .option('--candidates <file>', 'captions to rank, one a line (default: the model proposes some)')
    .option('--plot <file.png>', 'draw both views, and each word coloured by its support', fileEnding('.png'))
    .addOption(
      new Option('--view <style>', 'blur what was not looked at, or fade it to grey')
        .choices(VIEW_STYLES)
        .default(DEFAULT_VIEW.view),
    )
    .option(
      '--sigma-deg <n>',
      'the spread of attention around the gaze',
      numberFrom(0.2, 1000),
      DEFAULT_VIEW.sigmaDeg,
    )
    .option('--blur-deg <n>', "the foveated view's blur", numberFrom(0.2, 90), DEFAULT_VIEW.blurDeg)
    .option(
      '--frames <n>',
      'of a video, how many frames to score',
      wholeNumberFrom(1, MOST_FRAMES),
      DEFAULT_FRAMES,
    )
    .option('--start-s <seconds>', "the gaze's time at a video's first frame", numberFrom(-1e10, 1e10))
    .option('--clip <name>', "take only this clip's rows from a gaze table")
    .option('--model <name|folder>', 'the vision-language model (default: smolvlm-256m-instruct)')
    .option(
      '--threads <n>',
      'cores for the model (default: up to 8; with --background, half)',
      wholeNumberFrom(1, 256),
    )
    .option('--background', 'a session: return at once, and go on captioning')
    .option('--status', 'a session: show its captions so far, and make none')
    .option('--again', 'a session: replace the captions that other settings chose');
  addGazeOptions(addEmbedderOption(command)).action((subject: string, flags: CaptionFlags) => {
    const isSession = namesSession(subject);
    const misplaced = command.options.find((option) => {
      const name = option.attributeName();
      return (
        (isSession ? FILE_FLAGS : SESSION_FLAGS).includes(name) &&
        command.getOptionValueSource(name) === 'cli'
      );
    });
    if (misplaced) throw new UsageError(`${misplaced.long} is ${isSession ? 'not' : 'only'} for a session.`);
    return isSession ? captionSessionCommand(subject, flags) : captionFile(subject, flags);
  });
  registerEvaluate(command);
}

async function captionFile(path: string, flags: CaptionFlags): Promise<void> {
  if (!existsSync(path))
    throw new Error(`There is no file or session ${path}. "fovea sessions" lists the sessions.`);
  if (!flags.gaze) throw new UsageError(`Say where the viewer of ${path} looked, with --gaze <gaze>.`);
  const [{ readCandidates }, { readSights }, { Captioner }] = await Promise.all([
    import('../analysis/captions/candidates.js'),
    import('../analysis/captions/read-sights.js'),
    import('../analysis/captions/captioner.js'),
  ]);
  const candidates = flags.candidates === undefined ? undefined : readCandidates(flags.candidates);
  const gazeFile = await openGazeArgument(flags.gaze, flags);
  const warnings: string[] = [];
  const onWarning = (line: string): void => {
    warnings.push(line);
    tell(line);
  };
  const sights = await readSights(path, gazeFile, { ...flags, onWarning });

  const { options, stopDownload } = modelOptions(flags);
  const captioner = await Captioner.open(options).finally(stopDownload);
  const progress = startProgress('Scoring');
  const captions = await captioner
    .rank(sights, candidates, sights.length > 1 ? progress.update : undefined)
    .finally(() => (progress.stop(), captioner.close()));
  if (captions[0]!.demoted) onWarning('What was looked at supports none of these captions, so none wins.');
  if (flags.plot) {
    const { plotCaptions } = await import('../analysis/captions/plot.js');
    await plotCaptions(flags.plot, sights, captions, captioner.settings);
    await noteIfSession(gazeFile, [flags.plot], flags);
  }

  const lines = captions.map(({ text, score, support, demoted }) =>
    [
      nats(score).padStart(7),
      nats(support).padStart(7),
      text + (demoted ? `  [demoted: ${demoted}]` : ''),
    ].join('  '),
  );
  if (!flags.json) tell('  score  support  caption, best first');
  const document = {
    winner: captions[0]!.demoted ? null : captions[0]!.text,
    captions,
    proposed: !candidates,
    model: captioner.model.name,
    ...captioner.settings,
    frameTimesS: sights.flatMap(({ timeS }) => timeS ?? []),
    plot: flags.plot ?? null,
    warnings,
  };
  printResult(flags, document, lines.join('\n'));
}
