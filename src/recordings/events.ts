import { resolve } from 'node:path';
import { type CsvCell, writeCsv } from '../files/csv-writer.js';
import { refuseToOverwrite } from '../files/overwrite.js';
import type { ClassifierName } from '../gaze/classifiers.js';
import { IdtDetector, type IdtFixation, type IdtOptions } from '../gaze/idt.js';
import { type Labelled, Labeller } from '../gaze/labeller.js';
import type { GazeChunk, GazeFile } from '../gaze/recording.js';
import { type GazeSample, isMeasuredGaze } from '../gaze/sample.js';
import type { Movement } from '../gaze/step.js';
import { TimeQueue } from '../gaze/time-queue.js';
import { MAX_BACKWARD_S } from '../gaze/timeline.js';
import { indexAfter, MOVEMENTS, TraceBuffer } from '../gaze/trace.js';
import { roundedTo } from '../math/scalar.js';

export interface EventOptions extends IdtOptions {
  /** A CSV file for a row per sample. */
  out?: string;
  /** A CSV file for a row per I-DT fixation. */
  fixations?: string;
  classifier?: ClassifierName;
}

export interface EventCounts {
  samples: number;
  labels: Record<Movement, number>;
  fixations: number | null;
}

/** Writes labels and fixations in the input's own time and coordinates. */
export async function writeEvents(file: GazeFile, options: EventOptions): Promise<EventCounts> {
  const { out, fixations } = options;
  if (out && fixations && resolve(out) === resolve(fixations))
    throw new Error('The labels and the fixations need a file each.');
  for (const path of [out, fixations]) if (path) refuseToOverwrite(path, file.files);
  const labels = Object.fromEntries(MOVEMENTS.map((label) => [label, 0])) as Record<Movement, number>;
  const counts: EventCounts = { samples: 0, labels, fixations: fixations ? 0 : null };
  const layout = await layoutOf(file);
  if (out)
    await writeCsv(
      out,
      ['t_s', ...layout.columns, 'confidence', 'label'],
      labelRows(file, layout, options, counts),
    );
  if (fixations)
    await writeCsv(
      fixations,
      ['start_s', ...layout.columns, 'duration_s'],
      fixationRows(file, layout, options, counts),
    );
  return counts;
}

type Origin = Pick<GazeChunk, 'shiftS' | 'clip'>;

interface Layout {
  columns: string[];
  /** The time, then a cell for each of `columns`. */
  cells(timeS: number, x: number, y: number, origin: Origin): CsvCell[];
}

async function layoutOf(file: GazeFile): Promise<Layout> {
  const { widthDeg, heightDeg, gazeSpace } = file.info;
  const isAngles = file.format === 'gaze table' && gazeSpace === 'scene';
  let hasClips = false;
  for await (const { clip } of file.chunks()) {
    hasClips = clip !== null;
    break;
  }
  return {
    columns: [...(isAngles ? ['yaw_deg', 'pitch_deg'] : ['x', 'y']), ...(hasClips ? ['clip'] : [])],
    cells(timeS, x, y, { shiftS, clip }) {
      const inputS = shiftS === 0 ? timeS : roundedTo(timeS - shiftS, 1e8);
      const yawDeg = (x - 0.5) * widthDeg;
      const cells: CsvCell[] = isAngles
        ? [
            inputS,
            roundedTo(yawDeg - 360 * Math.round(yawDeg / 360), 1e4),
            roundedTo((0.5 - y) * heightDeg, 1e4),
          ]
        : [inputS, roundedTo(x, 1e6), roundedTo(y, 1e6)];
      if (hasClips) cells.push(clip);
      return cells;
    },
  };
}

async function* labelRows(
  file: GazeFile,
  layout: Layout,
  options: EventOptions,
  counts: EventCounts,
): AsyncGenerator<CsvCell[][]> {
  const labeller = new Labeller<Origin>(file.info, options.classifier, options);
  const toRow = ({ sample: { timeS, x, y, confidence }, label, tag }: Labelled<Origin>): CsvCell[] => {
    counts.samples++;
    counts.labels[label]++;
    const isMissing = confidence === 0 && x === 0 && y === 0;
    const cells = layout.cells(timeS, isMissing ? NaN : x, isMissing ? NaN : y, tag);
    cells.push(roundedTo(confidence, 1e4), label);
    return cells;
  };
  for await (const { samples, shiftS, clip, stray } of file.chunks({ keepStrays: true })) {
    yield labeller.push(samples, { shiftS, clip }, stray).map(toRow);
  }
  yield labeller.finish().map(toRow);
}

async function* fixationRows(
  file: GazeFile,
  layout: Layout,
  options: EventOptions,
  counts: EventCounts,
): AsyncGenerator<CsvCell[][]> {
  const { info } = file;
  const detector = new IdtDetector(options);
  const queue = new TimeQueue<GazeSample>();
  const trace = new TraceBuffer();
  const rows: CsvCell[][] = [];
  let fedS = -Infinity;
  let origin: Origin = { shiftS: 0, clip: null };
  const keep = (fixation: IdtFixation | null): void => {
    if (!fixation) return;
    const { startS, endS, xDeg, yDeg } = fixation;
    rows.push([
      ...layout.cells(startS, xDeg / info.widthDeg, yDeg / info.heightDeg, origin),
      roundedTo(endS - startS, 1e6),
    ]);
    counts.fixations!++;
  };
  const detectThrough = (endS: number): void => {
    for (let sample; (sample = queue.takeThrough(endS));) {
      trace.addMending(sample.timeS, sample.x * info.widthDeg, sample.y * info.heightDeg);
    }
    // The last sample may yet prove to be a spike, and the one before it is kept to judge that.
    const finalCount = endS === Infinity ? trace.length : trace.length - 1;
    for (let at = indexAfter(trace, fedS); at < finalCount; at++) {
      keep(detector.add((fedS = trace.timeS[at]!), trace.xDeg[at]!, trace.yDeg[at]!));
    }
    if (endS === Infinity) keep(detector.finish());
    trace.dropThrough(endS === Infinity ? endS : fedS - MAX_BACKWARD_S);
  };
  for await (const { samples, shiftS, clip } of file.chunks()) {
    if (shiftS !== origin.shiftS || clip !== origin.clip) detectThrough(Infinity);
    origin = { shiftS, clip };
    for (const sample of samples)
      if (sample.kind === 'gaze' && isMeasuredGaze(sample, info)) queue.add(sample);
    detectThrough((samples.at(-1)?.timeS ?? -Infinity) - 2 * MAX_BACKWARD_S);
    yield rows.splice(0);
  }
  detectThrough(Infinity);
  yield rows;
}
