// Ingest screens each shot for flashing, but a flicker that ends one clip and one that opens the next can
// fail together. This applies the general flash rule of WCAG 2.3.1 to the luminance grid across a join.
import { GRID_COLUMNS, GRID_ROWS } from '../fvid/footage.js';
import type { Listing } from './listing.js';
import type { Timeline } from './timeline.js';

/** A flash is a pair of opposing changes, and three a second are allowed. */
const MOST_CHANGES_PER_S = 6;
const LEAST_CHANGE = 0.1;
const DARKER_BELOW = 0.8;
/** One cell is a little under the area that the rule allows, and two are over it. */
const FLASHING_CELLS = 2;

interface Picture {
  /** From the cut. */
  timeS: number;
  grid: Float32Array;
}

/** Tells which entry points may follow the end of the timeline. */
export class FlashGuard {
  private readonly before: Picture[] = [];

  constructor(timeline: Timeline) {
    const fps = timeline.slots.at(-1)?.segment.fps ?? 0;
    for (let back = Math.ceil(fps) + 1; fps > 0 && back > 0; back--) {
      const shown = timeline.at(timeline.endS - back / fps);
      if (!shown) continue;
      this.before.push({
        timeS: -back / fps,
        grid: shown.slot.listing.footage.frame(shown.frame).luminanceGrid,
      });
    }
  }

  allows({ footage, fps, shot }: Listing, entryFrame: number): boolean {
    if (this.before.length === 0) return true;
    const pictures = [...this.before];
    for (let frame = entryFrame; frame < Math.min(shot.toFrame, entryFrame + fps); frame++) {
      pictures.push({ timeS: (frame - entryFrame) / fps, grid: footage.frame(frame).luminanceGrid });
    }
    let flashing = 0;
    for (let cell = 0; cell < GRID_COLUMNS * GRID_ROWS && flashing < FLASHING_CELLS; cell++) {
      flashing += Number(flashesAcrossCut(changeTimes(pictures, cell)));
    }
    return flashing < FLASHING_CELLS;
  }
}

/** When one cell's luminance turned and went far enough the other way. */
function changeTimes(pictures: readonly Picture[], cell: number): number[] {
  const timesS: number[] = [];
  let [lowest, highest, direction] = [Infinity, -Infinity, 0];
  for (const { timeS, grid } of pictures) {
    const value = grid[cell]!;
    lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
    const rose = direction <= 0 && value - lowest >= LEAST_CHANGE && lowest < DARKER_BELOW;
    const fell = direction >= 0 && highest - value >= LEAST_CHANGE && value < DARKER_BELOW;
    if (!rose && !fell) continue;
    direction = rose ? 1 : -1;
    lowest = highest = value;
    timesS.push(timeS);
  }
  return timesS;
}

function flashesAcrossCut(timesS: readonly number[]): boolean {
  return timesS.some((fromS, index) => {
    const toS = timesS[index + MOST_CHANGES_PER_S];
    return toS !== undefined && fromS <= 0 && toS >= 0 && toS - fromS < 1 - 1e-6;
  });
}
