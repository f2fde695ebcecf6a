import { median } from 'simple-statistics';
import { type Flow, flowAt, type Pyramid } from './optical-flow.js';
import { sampleAt, type Size } from './picture.js';

export { greyPyramid, type Pyramid } from './optical-flow.js';

/** How the background moved: scaled by `zoom` about the picture's centre, then shifted right and down. */
export interface CameraShift {
  xPx: number;
  yPx: number;
  zoom: number;
}

export const STILL_CAMERA: CameraShift = { xPx: 0, yPx: 0, zoom: 1 };

const GRID_COLUMNS = 8;
const GRID_ROWS = 6;
/** With less texture than this, it is a subject on a plain background, and its movement is its own. */
const LEAST_TEXTURED_SHARE = 0.25;
const LEAST_TOLERANCE_PX = 0.1;

/** The movement that most of the picture shares. Meant for neighbouring frames of about 160 x 90. */
export function estimateCameraShift(before: Pyramid, after: Pyramid): CameraShift {
  const { width, height } = before[0]!;
  const flows: Flow[] = [];
  for (let row = 0.5; row < GRID_ROWS; row++) {
    for (let column = 0.5; column < GRID_COLUMNS; column++) {
      const x = Math.floor((column / GRID_COLUMNS) * width);
      flows.push(flowAt(before, after, x, Math.floor((row / GRID_ROWS) * height)));
    }
  }
  const axes = [
    flows.filter((flow) => flow.sureOfX).map((flow) => ({ at: flow.x - width / 2, shift: flow.shiftX })),
    flows.filter((flow) => flow.sureOfY).map((flow) => ({ at: flow.y - height / 2, shift: flow.shiftY })),
  ].map((votes) => (votes.length >= LEAST_TEXTURED_SHARE * flows.length ? votes : []));

  // Medians of slopes between far-apart points (Theil-Sen) ignore a subject that covers a minority of them.
  const slopes = axes.flatMap((votes) =>
    votes.flatMap((vote, index) => {
      const other = votes[votes.length - 1 - index]!;
      return vote.at - other.at > height / 4 ? [(vote.shift - other.shift) / (vote.at - other.at)] : [];
    }),
  );
  const growth = slopes.length >= GRID_COLUMNS ? median(slopes) : 0;
  const [xPx, yPx] = axes.map((votes) => consensus(votes.map(({ at, shift }) => shift - growth * at)));
  return { xPx: xPx!, yPx: yPx!, zoom: 1 + growth };
}

/** The mean of the values that agree with the median. */
function consensus(values: number[]): number {
  if (values.length === 0) return 0;
  const middle = median(values);
  const tolerance = Math.max(LEAST_TOLERANCE_PX, median(values.map((value) => Math.abs(value - middle))));
  const near = values.filter((value) => Math.abs(value - middle) <= 1.5 * tolerance);
  return near.reduce((total, value) => total + value, 0) / near.length;
}

/** One shift followed by another. */
export function chainShifts(first: CameraShift, second: CameraShift): CameraShift {
  return {
    xPx: first.xPx * second.zoom + second.xPx,
    yPx: first.yPx * second.zoom + second.yPx,
    zoom: first.zoom * second.zoom,
  };
}

export function reverseShift({ xPx, yPx, zoom }: CameraShift): CameraShift {
  return { xPx: -xPx / zoom, yPx: -yPx / zoom, zoom: 1 / zoom };
}

/** Where the pixel (x, y) was before the shift: at (x * scale + offsetX, y * scale + offsetY). */
export function undoShift(
  { xPx, yPx, zoom }: CameraShift,
  { width, height }: Size,
): { scale: number; offsetX: number; offsetY: number } {
  return {
    scale: 1 / zoom,
    offsetX: width / 2 - (width / 2 + xPx) / zoom,
    offsetY: height / 2 - (height / 2 + yPx) / zoom,
  };
}

/** The mean grey difference, 0..1, that the shift leaves unexplained: the subject's own movement. */
export function differenceAfterShift(before: Pyramid, after: Pyramid, shift: CameraShift): number {
  const { width, height, values } = after[0]!;
  const earlier = before[0]!.values;
  const { scale, offsetX, offsetY } = undoShift(shift, after[0]!);
  let total = 0;
  let count = 0;
  for (let row = 0; row < height; row += 2) {
    const y = row * scale + offsetY;
    if (y < 0 || y >= height - 1) continue;
    for (let column = (row >> 1) & 1; column < width; column += 2) {
      const x = column * scale + offsetX;
      if (x < 0 || x >= width - 1) continue;
      total += Math.abs(values[row * width + column]! - sampleAt(earlier, width, x, y));
      count++;
    }
  }
  return count === 0 ? 0 : total / count / 255;
}
