import { PICTURE_ASPECT } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import type { Canvas2d } from './canvas.js';

export const HEAT_COLUMNS = 96;
export const HEAT_ROWS = HEAT_COLUMNS / PICTURE_ASPECT;
/** In picture widths: a little over 1° on a 40° screen, which is about a tracker's accuracy. */
const USUAL_SPREAD = 0.03;
const LEVELS = 32;
/** From cool to hot, and ever lighter, so that the order survives grey print and colour blindness. */
const RAMP = [
  [70, 20, 130],
  [190, 40, 110],
  [250, 120, 30],
  [255, 245, 150],
] as const;

/** Weighted gaze on the picture, gathered on a grid. */
export class Heat {
  private readonly cells = new Float64Array(HEAT_COLUMNS * HEAT_ROWS);

  /** Gaze off the picture adds nothing. */
  add({ x, y }: Point, weight = 1): void {
    if (!(x >= 0 && x < 1 && y >= 0 && y < 1)) return;
    this.cells[Math.floor(y * HEAT_ROWS) * HEAT_COLUMNS + Math.floor(x * HEAT_COLUMNS)]! += weight;
  }

  /** Smoothed, row by row, with its peak at 1. */
  density(spread = USUAL_SPREAD): Float64Array {
    const sd = spread * HEAT_COLUMNS;
    const smooth = blurAndTurn(blurAndTurn(this.cells, HEAT_COLUMNS, sd), HEAT_ROWS, sd);
    const peak = smooth.reduce((most, value) => Math.max(most, value), 0);
    return smooth.map((value) => (peak > 0 ? value / peak : 0));
  }
}

/** A CSS colour for a density of 0..1. It fades to nothing at 0. */
export function heatColour(density: number): string {
  const along = density * (RAMP.length - 1);
  const from = Math.min(RAMP.length - 2, Math.floor(along));
  const channels = RAMP[from]!.map((value, at) =>
    Math.round(value + (along - from) * (RAMP[from + 1]![at]! - value)),
  );
  return `rgba(${channels.join(',')},${(0.8 * Math.min(1, density * 3)).toFixed(3)})`;
}

/** Paints over whatever is there. For a smooth map, draw a pixel per cell and enlarge that. */
export function drawHeatmap(
  context: Canvas2d,
  density: Float64Array,
  widthPx: number,
  heightPx: number,
): void {
  const [width, height] = [widthPx / HEAT_COLUMNS, heightPx / HEAT_ROWS];
  const byLevel = Array.from({ length: LEVELS + 1 }, (): number[] => []);
  density.forEach((value, cell) => byLevel[Math.round(value * LEVELS)]!.push(cell));
  for (let level = 1; level <= LEVELS; level++) {
    context.fillStyle = heatColour(level / LEVELS);
    for (const cell of byLevel[level]!) {
      context.fillRect(
        (cell % HEAT_COLUMNS) * width,
        Math.floor(cell / HEAT_COLUMNS) * height,
        width,
        height,
      );
    }
  }
}

/** Blurs along rows and gives the result transposed, so that twice blurs both ways. */
function blurAndTurn(cells: Float64Array, columns: number, sd: number): Float64Array {
  const rows = cells.length / columns;
  const reach = Math.ceil(3 * sd);
  const bell = Array.from({ length: reach + 1 }, (_, offset) => Math.exp(-0.5 * (offset / sd) ** 2));
  const turned = new Float64Array(cells.length);
  cells.forEach((value, cell) => {
    if (value === 0) return;
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    for (let to = Math.max(0, column - reach); to <= Math.min(columns - 1, column + reach); to++) {
      turned[to * rows + row]! += value * bell[Math.abs(to - column)]!;
    }
  });
  return turned;
}
