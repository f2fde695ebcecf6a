import { basename, resolve } from 'node:path';
import type { GazeFile } from '../gaze/recording.js';
import type { ChannelSummary } from '../gaze/channel.js';
import { type Durations, type GazeSummary, summariseGaze } from '../gaze/summary.js';
import { GAZE_PLOT_SIZE, drawGazePlot } from '../plots/gaze-plot.js';
import { GazeSeries } from '../plots/gaze-series.js';
import { exportedEvents } from '../pupil/exported-events.js';
import type { PupilRecording } from '../pupil/recording.js';
import { finePercent as percent } from '../text/numbers.js';
import { printResult, tell } from './command.js';
import { type GazeArgumentOptions, noteIfSession, openGazeArgument } from './gaze-argument.js';

/** Below this share of usable time, a signal is called poor. */
const POOR_QUALITY = 0.7;

export async function inspectGaze(
  path: string,
  options: GazeArgumentOptions & { plot?: string },
): Promise<void> {
  const file: GazeFile | PupilRecording = await openGazeArgument(path, options);
  const series = options.plot ? new GazeSeries(file.info) : undefined;
  const summary = await summariseGaze(file, series);
  const exported = await exportedEvents('parts' in file ? (file as PupilRecording).parts : []);
  const warnings = [...file.warnings, ...qualityWarnings(summary)];
  const lines = describe(file, summary);
  if (exported.fixations) lines.push(`Player's fixations: ${durations(exported.fixations)}`);
  if (exported.blinks) lines.push(`Player's blinks: ${durations(exported.blinks)}`);

  if (options.plot && series) {
    const { savePng } = await import('../media/png.js');
    const title = `${basename(resolve(path))}: ${lines[0]}`;
    await savePng(options.plot, GAZE_PLOT_SIZE.width, GAZE_PLOT_SIZE.height, (canvas) =>
      drawGazePlot(canvas, series, summary, title),
    );
    await noteIfSession(file, [options.plot], options);
    lines.push(`Drew ${options.plot}`);
  }
  warnings.forEach(tell);
  const { format, files, surface, info } = file;
  printResult(
    options,
    { kind: 'gaze', path, format, files, ...info, surface, ...summary, exported, warnings },
    lines.join('\n'),
  );
}

function describe({ format, info, surface }: GazeFile, summary: GazeSummary): string[] {
  const { eyes, gaze, movements, quality } = summary;
  const lines = [`${format}, ${summary.durationS.toFixed(1)} s`];
  for (const eye of eyes) {
    const name = format === 'gaze table' ? 'Pupil' : `Eye ${eye.eye} (${eye.eye === 0 ? 'right' : 'left'})`;
    lines.push(`${name}: ${channel(eye)}, median ${eye.medianPupil.toFixed(3)} ${info.pupilUnit}`);
  }
  if (eyes.length === 0) lines.push('Pupil: none');
  const place = surface !== null ? `on "${surface}"` : `in the ${info.gazeSpace}`;
  lines.push(
    gaze ? `Gaze ${place}: ${channel(gaze)}, ${percent(gaze.inside / gaze.samples)} inside it` : 'Gaze: none',
  );
  if (movements) {
    lines.push(
      `Movements: ${Object.entries(movements)
        .map(([label, share]) => `${label} ${percent(share)}`)
        .join(', ')}`,
    );
    lines.push(`Fixations: ${durations(summary.fixations)}`);
  }
  lines.push(`Blinks: ${summary.blinks}`);
  const usable = Object.entries(quality).flatMap(([name, share]) =>
    share === null ? [] : `${name} ${percent(share)}`,
  );
  return [...lines, `Usable after cleaning: ${usable.join(', ')}`];
}

function qualityWarnings({ quality }: GazeSummary): string[] {
  return Object.entries(quality).flatMap(([name, share]) =>
    share !== null && share < POOR_QUALITY
      ? `Poor data: the ${name} is usable only ${percent(share)} of the time. Treat results from it with care.`
      : [],
  );
}

function channel({ samples, rateHz, lowConfidenceShare }: ChannelSummary): string {
  const rate = rateHz === null ? '' : ` at ${rateHz.toFixed(0)} Hz`;
  return `${samples.toLocaleString('en')} samples${rate}, ${percent(lowConfidenceShare)} of low confidence`;
}

function durations({ count, medianDurationS }: Durations): string {
  return medianDurationS === null ? 'none' : `${count}, median ${(1000 * medianDurationS).toFixed(0)} ms`;
}
