import { median } from 'simple-statistics';
import { type Entry, readerOf, type Warn, warningList } from '../gaze/chunks.js';
import type { GazeFile, GazeFileOptions } from '../gaze/recording.js';
import {
  DEFAULT_PICTURE_ANGLES,
  type EyeSample,
  MIN_CONFIDENCE,
  SCENE_ANGLES,
  type StreamInfo,
} from '../gaze/sample.js';
import type { Table, TableRow } from './table.js';
import { timedRows } from './timed-rows.js';

/** A column that is empty for this many rows gives way to its alternative. */
const PROBED_ROWS = 2000;

export const isGazeTableHeader = (names: string[]): boolean => names.includes('t_s');

interface Columns {
  time: number;
  x: number;
  y: number;
  pupil: number;
  confidence: number;
  luminance: number;
  clip: number;
}

/** Reads a table with `t_s` and any of x, y, yaw_deg, pitch_deg, pupil_mm, pupil_px, confidence, luminance, clip. */
export async function readGazeTable(table: Table, options: GazeFileOptions): Promise<GazeFile> {
  const { warnings, warn } = warningList();
  const time = table.column('t_s');
  const head: TableRow[] = [];
  for await (const rows of timedRows(table, time, () => {})) if (head.push(...rows) >= PROBED_ROWS) break;
  if (head.length === 0) throw new Error(`${table.path} has a header but no samples.`);

  const valuesOf = (name: string): number[] =>
    head.map((row) => table.number(row, table.column(name))).filter(Number.isFinite);
  const choose = (...names: string[]): string | undefined =>
    names.find((name) => valuesOf(name).length > 0) ?? names.find((name) => table.column(name) >= 0);
  const pupilName = choose('pupil_mm', 'pupil_px');
  const xName = options.preferAngles ? choose('yaw_deg', 'x') : choose('x', 'yaw_deg');
  const yName = xName === 'x' ? 'y' : 'pitch_deg';
  if (xName ? table.column(yName) < 0 : choose('y', 'pitch_deg')) {
    throw new Error(`${table.path} has only one gaze column. It needs x and y, or yaw_deg and pitch_deg.`);
  }
  if (!pupilName && !xName) {
    throw new Error(
      `${table.path} has no eye data. It needs x and y, yaw_deg and pitch_deg, pupil_mm or pupil_px; ` +
        `it has ${table.columns.join(', ').slice(0, 200)}.`,
    );
  }
  checkScales(table, valuesOf, { xName, pupilName });

  const angles = xName === 'x' ? DEFAULT_PICTURE_ANGLES : SCENE_ANGLES;
  const info: StreamInfo = {
    source: 'recording',
    pupilUnit: pupilName ? (pupilName === 'pupil_mm' ? 'mm' : 'px') : 'none',
    gazeSpace: xName ? (xName === 'x' ? 'picture' : 'scene') : 'none',
    widthDeg: options.widthDeg ?? angles.widthDeg,
    heightDeg: options.heightDeg ?? angles.heightDeg,
  };
  const columns: Columns = {
    time,
    x: xName ? table.column(xName) : -1,
    y: xName ? table.column(yName) : -1,
    pupil: pupilName ? table.column(pupilName) : -1,
    confidence: table.column('confidence'),
    luminance: table.column('luminance'),
    clip: table.column('clip'),
  };
  return {
    format: 'gaze table',
    files: [table.path],
    surface: null,
    hasLuminance: columns.luminance >= 0,
    info,
    warnings,
    ...readerOf(() => [{ batches: entries(table, columns, info, warn) }], warn),
  };
}

/** Refuses the commonest wrong units, which would otherwise give plausible nonsense. */
function checkScales(
  table: Table,
  valuesOf: (name: string) => number[],
  { xName, pupilName }: { xName?: string; pupilName?: string },
): void {
  const refuse = (name: string | undefined, values: number[], limit: number, advice: string): void => {
    const typical = values.length >= 10 ? median(values.map(Math.abs)) : 0;
    if (typical > limit)
      throw new Error(`${table.path}: ${name} is typically ${+typical.toPrecision(3)}. ${advice}`);
  };
  const timesS = valuesOf('t_s');
  const stepsS = timesS.slice(1).map((timeS, index) => timeS - timesS[index]!);
  if (stepsS.length >= 10 && stepsS.filter((stepS) => stepS < 0).length > 0.4 * stepsS.length) {
    throw new Error(`${table.path} is not in time order. Sort its rows by t_s, rising.`);
  }
  if (stepsS.length >= 10 && stepsS.every((stepS) => stepS === 0)) {
    throw new Error(
      `${table.path}: t_s stays at ${timesS[0]}. A spreadsheet may have rounded it; save it with all its digits.`,
    );
  }
  refuse('the step of t_s', stepsS, 1.5, 'It must be in seconds, with at least one row a second.');
  refuse('confidence', valuesOf('confidence'), 1.001, 'It must run from 0 to 1.');
  if (xName === 'x')
    refuse('x', valuesOf('x'), 20, 'Divide x and y by the size of the picture, to give 0 to 1.');
  if (pupilName === 'pupil_mm')
    refuse(pupilName, valuesOf(pupilName), 35, 'If it is in pixels, name it pupil_px.');
}

async function* entries(
  table: Table,
  columns: Columns,
  info: StreamInfo,
  warn: Warn,
): AsyncGenerator<Entry[]> {
  let yawDeg = NaN;
  let last = { text: '', name: undefined as string | undefined };
  // Clips are matched by name across files. macOS spells an accent as two characters, and a web page has its own space.
  const clipName = (text: string): string | undefined => {
    if (text === last.text) return last.name;
    if (text.includes('\uFFFD'))
      warn(`${table.path} is not UTF-8, so accents in the names of its clips are lost.`);
    last = {
      text,
      name:
        text
          .normalize()
          .replace(/[\s\p{Cc}]/gu, ' ')
          .trim() || undefined,
    };
    return last.name;
  };
  const toEntry = (row: TableRow & { timeS: number }): Entry => {
    const { timeS } = row;
    const stated = table.number(row, columns.confidence);
    const confidence = Number.isNaN(stated) ? 1 : stated;
    const samples: EyeSample[] = [];
    let isGazeSeen = false;
    if (columns.x >= 0) {
      let x = table.number(row, columns.x);
      let y = table.number(row, columns.y);
      const isKnown = !Number.isNaN(x + y);
      if (isKnown && info.gazeSpace === 'scene') {
        // Yaw wraps at ±180°, which is no movement.
        yawDeg = x + 360 * (Math.round((yawDeg - x) / 360) || 0);
        x = 0.5 + yawDeg / info.widthDeg;
        y = 0.5 - y / info.heightDeg;
      }
      samples.push({
        kind: 'gaze',
        timeS,
        x: isKnown ? x : 0,
        y: isKnown ? y : 0,
        confidence: isKnown ? confidence : 0,
      });
      isGazeSeen = isKnown && confidence >= MIN_CONFIDENCE;
    }
    if (columns.pupil >= 0) {
      const diameter = table.number(row, columns.pupil);
      if (diameter > 0) samples.push({ kind: 'pupil', timeS, eye: 0, diameter, confidence });
      // An empty cell beside good gaze is a pupil sampled less often, not a closed eye.
      else if (!isGazeSeen || diameter <= 0)
        samples.push({ kind: 'pupil', timeS, eye: 0, diameter: 0, confidence: 0 });
    }
    const luminance = table.number(row, columns.luminance);
    return {
      timeS,
      samples,
      clip: clipName(table.text(row, columns.clip)),
      luminance: Number.isNaN(luminance) ? undefined : luminance,
      stray: false,
    };
  };
  for await (const rows of timedRows(table, columns.time, warn)) yield rows.map(toEntry);
}
