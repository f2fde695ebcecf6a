import { extname } from 'node:path';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, printResult, tell, UsageError } from './command.js';
import { startDownload } from './download-progress.js';
import { addLensOptions, describeDoubts, type LensArguments, openSceneArgument } from './head-label.js';
import { addSenseOptions, MISSING_WORDS, type SenseArguments } from './head-prepare.js';
import { startProgress } from './progress.js';

interface Options extends CommonOptions, LensArguments, SenseArguments {
  out: string[];
  model?: string;
}

const isVideo = (path: string): boolean => extname(path).toLowerCase() === '.mp4';

export function register(head: Command): void {
  const command = addCommand(
    head,
    'predict',
    "forecast the next second of the wearer's yaw and pitch, ten times a second",
    'fovea head predict talk.mp4 --fov 90 --out forecast.csv --out forecast.mp4',
  )
    .argument('<video>', 'a video, or a Pupil recording folder')
    .requiredOption(
      '--out <file.csv|file.mp4>',
      'a table, or the video with the forecast drawn on it; give it twice for both',
      (out, earlier: string[] = []) => [...earlier, out],
    )
    .option(
      '--model <name|file>',
      'one from "fovea head train"; rendered, which was trained on drawn conversations; or motion, which skips people and ' +
        'sound and downloads nothing (default: rendered for a drawn video, else head motion, with the speakers shown)',
    );
  addSenseOptions(addLensOptions(command)).action(predict);
}

async function predict(path: string, options: Options): Promise<void> {
  const unknown = options.out.find((out) => !/^(\.csv|\.mp4|)$/i.test(extname(out)));
  if (unknown) throw new UsageError(`--out must end in .csv or .mp4, and is ${unknown}.`);
  const [
    scene,
    { locateHome },
    { refuseToOverwrite },
    files,
    { basisOf, writeForecastTable },
    { predictVideo },
    { soundPathsOf },
  ] = await Promise.all([
    openSceneArgument(path, options),
    import('../files/home.js'),
    import('../files/overwrite.js'),
    import('../analysis/head/model/model-files.js'),
    import('../analysis/head/forecast/predict.js'),
    import('../analysis/head/forecast/predict-video.js'),
    import('../analysis/head/prepare/scene-sound.js'),
  ]);
  for (const out of options.out) refuseToOverwrite(out, [...scene.paths, ...soundPathsOf(scene)]);
  const home = locateHome(options.home);
  const model =
    options.model === files.MOTION_MODEL
      ? options.model
      : options.model && files.headModelPath(options.model, home);

  const notes: string[] = [];
  const [download, progress] = [startDownload(), startProgress('Forecasting')];
  const { video, moments, missing, card } = await predictVideo(scene, {
    ...{ ...options, model, modelsFolder: home.models },
    onDoubts: (doubts) => doubts.length > 0 && notes.push(describeDoubts(doubts)),
    onDownload: download.update,
    onProgress: progress.update,
  }).finally(() => (download.stop(), progress.stop()));

  for (const out of options.out.filter((one) => !isVideo(one))) await writeForecastTable(out, moments);
  for (const out of options.out.filter(isVideo)) {
    const { writeForecastVideo } = await import('../analysis/head/forecast/forecast-video.js');
    const drawing = startProgress('Drawing');
    await writeForecastVideo(out, scene, video, moments, drawing.update).finally(drawing.stop);
  }

  const count = (basis: string): number => moments.filter((moment) => basisOf(moment) === basis).length;
  const counts = { fusion: count('fusion'), motion: count('motion'), none: count('none') };
  if (missing.length > 0) notes.push(`${path} has ${missing.map((kind) => MISSING_WORDS[kind]).join('; ')}.`);
  if (counts.none > 0) {
    notes.push(
      `${counts.none} of ${moments.length} moments have no forecast: too little texture, blur or a cut hid the head's direction.`,
    );
  }
  if (card?.footage === 'rendered' && !('rendered' in video && video.rendered)) {
    notes.push(
      'This model was trained on rendered conversations only. On real footage it may do worse than head motion alone.',
    );
  }
  notes.forEach((note) => tell(note));
  printResult(
    options,
    {
      out: options.out,
      moments: moments.length,
      basis: counts,
      model: card,
      missing,
      warnings: [...scene.warnings, ...notes],
    },
    `Wrote ${options.out.join(' and ')}: ${counts.fusion} forecasts from sight, sound and speech` +
      `${card ? ` (trained on ${card.footage} footage)` : ''}, and ${counts.motion} from head motion alone.`,
  );
}
