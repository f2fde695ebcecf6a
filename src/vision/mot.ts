// MOTChallenge text: a row `frame,id,left,top,width,height,score,…` for each box, in pixels.
import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { median } from 'd3-array';
import { writeStreamAtomically } from '../files/atomic.js';
import { parseNumber } from '../files/number-text.js';
import { refuseToOverwrite } from '../files/overwrite.js';
import { openTable, type Table, type TableRow } from '../files/table.js';
import type { Box } from '../fvid/footage.js';
import { inBatches } from '../math/collections.js';
import { clamp } from '../math/scalar.js';
import type { Detection } from './boxes.js';
import { boxesOnEveryFrame, CentroidTracker, type TrackerSettings } from './tracker.js';

const DEFAULT_MOT_FPS = 25;
const MOST_BOXES = 5_000_000;
const MOST_BOXES_A_FRAME = 1000;
const MOST_PIXELS = 1e6;
const FPS = { lowest: 0.1, highest: 1000 };
const FIELDS = ['frame', 'id', 'left', 'top', 'width', 'height'];

/** Chosen on TUD-Stadtmitte alone, with `bench/vision/tune-tracker.ts`. */
export const MOT_TRACKING: TrackerSettings = {
  noise: {
    centre: 0.08,
    width: 0.4,
    height: 0.064,
    speedPerS: 1.3,
    speedChangePerS: 0.48,
    growthPerS: 0.13,
    growthChangePerS: 0.099,
  },
  mostCost: 14,
  coastS: 0.2,
  leastMargin: 4,
  joiningEvidence: 0.3,
  mostJoiningCost: 30,
  gapCostPerS: 5.3,
  longestGapS: 1.5,
  leastEvidence: 6.7,
};

export interface MotBox extends Box {
  frame: number;
  id: number;
  score: number;
}

export interface TrackingSummary {
  detections: number;
  tracks: number;
  boxes: number;
  fps: number;
}

export async function readMot(path: string): Promise<MotBox[]> {
  if ((await stat(path).catch(() => null))?.size === 0) return [];
  const table = await openTable(path, {
    expected: `MOT text, whose rows start ${FIELDS.join(',')}`,
    // A damaged first row must be reported, and not passed over as a title.
    isFirstRow: (cells) =>
      cells.slice(0, FIELDS.length).filter((cell) => Number.isFinite(parseNumber(cell))).length >= 4,
  });
  const boxes: MotBox[] = [];
  for await (const rows of table.rows()) {
    for (const row of rows) {
      if (boxes.push(readBox(table, row)) > MOST_BOXES) {
        throw table.error(row, 'there are over 5 million boxes. Split the file.');
      }
    }
  }
  return boxes;
}

function readBox(table: Table, row: TableRow): MotBox {
  const frame = readField(table, row, 0);
  const id = table.number(row, 1);
  const left = readField(table, row, 2);
  const top = readField(table, row, 3);
  const width = readField(table, row, 4);
  const height = readField(table, row, 5);
  const score = table.number(row, 6);
  if (!Number.isSafeInteger(frame) || frame < 0)
    throw table.error(row, `frame ${frame} is not a whole number from 0.`);
  if (width < 0 || height < 0) throw table.error(row, 'the width or height is negative.');
  if (Math.max(Math.abs(left), Math.abs(top), width, height) > MOST_PIXELS) {
    throw table.error(row, 'the box is over a million pixels in size, or that far away.');
  }
  return {
    frame,
    id,
    score: Number.isNaN(score) ? 1 : score,
    x: left + width / 2,
    y: top + height / 2,
    width,
    height,
  };
}

function readField(table: Table, row: TableRow, column: number): number {
  const value = table.number(row, column);
  if (Number.isNaN(value)) throw table.error(row, `the ${FIELDS[column]} is missing.`);
  return value;
}

/** Gives detections their ids. The result is in order of frame, with a box on every frame of each track. */
export function trackBoxes(detections: readonly MotBox[], fps: number, settings = MOT_TRACKING): MotBox[] {
  const seen = detections.filter(({ width, height }) => width > 0 && height > 0);
  if (seen.length === 0) return [];
  // Every detector has its own scale, so a score counts by how it stands to the usual one.
  const usual = median(seen, ({ score }) => score)!;
  const evidence = (score: number): number =>
    usual > 0 ? Math.max(0.2, clamp(score / usual, 0, 1) ** 8) : 1;
  const tracker = new CentroidTracker(fps, settings);
  // Sorted in full, so that the order of the file's rows changes nothing.
  seen.sort((a, b) => a.frame - b.frame || a.x - b.x || a.y - b.y);
  const crowded = seen.find(
    ({ frame }, at) => at >= MOST_BOXES_A_FRAME && seen[at - MOST_BOXES_A_FRAME]!.frame === frame,
  );
  if (crowded)
    throw new Error(`Frame ${crowded.frame} has over ${MOST_BOXES_A_FRAME} boxes. Leave out the weakest.`);
  let inFrame: Detection[] = [];
  seen.forEach(({ frame, x, y, width, height, score }, at) => {
    inFrame.push({ x, y, width, height, label: '', score: evidence(score) });
    if (at + 1 < seen.length && seen[at + 1]!.frame === frame) return;
    tracker.add(frame, inFrame);
    inFrame = [];
  });
  const boxes: MotBox[] = [];
  tracker.finish().forEach((track, index) => {
    for (const { frame, box } of boxesOnEveryFrame(track)) {
      boxes.push({
        frame,
        id: index + 1,
        score: 1,
        x: box.x,
        y: box.y,
        width: box.width,
        height: box.height,
      });
    }
  });
  return boxes.sort((a, b) => a.frame - b.frame);
}

/** Without `fps`, it is read from the sequence's seqinfo.ini, if there is one. */
export async function trackMotFile(path: string, outPath: string, fps?: number): Promise<TrackingSummary> {
  const detections = await readMot(path);
  refuseToOverwrite(outPath, [path]);
  fps ??= (await fpsBeside(path)) ?? DEFAULT_MOT_FPS;
  const boxes = trackBoxes(detections, fps);
  await writeStreamAtomically(outPath, motText(boxes));
  return {
    detections: detections.length,
    tracks: new Set(boxes.map(({ id }) => id)).size,
    boxes: boxes.length,
    fps,
  };
}

function* motText(boxes: readonly MotBox[]): Generator<string> {
  for (const batch of inBatches(boxes, 2000)) yield batch.map(motLine).join('');
}

function motLine({ frame, id, x, y, width, height }: MotBox): string {
  return `${frame},${id},${round(x - width / 2)},${round(y - height / 2)},${round(width)},${round(height)},1,-1,-1,-1\n`;
}

/** To six significant digits. `toPrecision` is several times slower. */
function round(value: number): number {
  let scale = 1;
  while (Math.abs(value) * scale < 1e5 && scale < 1e15) scale *= 10;
  return Math.round(value * scale) / scale;
}

async function fpsBeside(path: string): Promise<number | undefined> {
  for (const folder of [dirname(path), join(dirname(path), '..')]) {
    const ini = join(folder, 'seqinfo.ini');
    const text = await readFile(ini, 'utf8').catch(() => '');
    const fps = parseNumber(
      /^[ \t\uFEFF]*frameRate\s*[=:]\s*"?([\d.,]+(?:e[+-]?\d+)?)/im.exec(text)?.[1] ?? '',
    );
    if (fps && fps >= FPS.lowest && fps <= FPS.highest) return fps;
    if (/frameRate|\0/i.test(text)) {
      throw new Error(
        `${ini} gives no frameRate from ${FPS.lowest} to ${FPS.highest} in UTF-8. Give it with --fps.`,
      );
    }
  }
  return undefined;
}
