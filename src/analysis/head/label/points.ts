// Points followed from picture to picture. Positions are in pixels of a pyramid's largest level.
import { median } from 'simple-statistics';
import { followDown, Patch, type Pyramid, type Shift } from '../../../vision/optical-flow.js';
import type { Plane } from '../../../vision/picture.js';
import { roughShift } from './whole-picture.js';

const RADIUS_PX = 5;
export const MARGIN_PX = RADIUS_PX + 2;
const SCOUT_COUNT = 7;
/** What is left after such a step is far below a codec's noise. */
const SETTLED_PX = 0.12;
const MOST_MISMATCH = 0.35;
/** Coarse windows are smooth, so unrelated ones differ less. */
const MOST_COARSE_MISMATCH = 0.2;
/** Blur of a dozen pixels hardly shows at this level. */
const BLUR_LEVEL = 2;
/** A match further than this from the guess may be a neighbouring brick or window. */
const MOST_SURPRISE_PX = 1.5;
/** A codec lets faint texture lag or slip as a whole, which no mismatch shows. Measured on H.264. */
const CODEC_SLIP = 2;

/** Where a point was found in a new picture. */
export interface Sighting {
  x: number;
  y: number;
  uncertaintyPx2: number;
  /** Of the point's own patch. Infinity if only a coarse level matched. */
  mismatch: number;
}

type Pair = readonly [before: Pyramid, after: Pyramid];
const scratch = new Patch(RADIUS_PX, true, SETTLED_PX);

/**
 * It keeps its patch for as long as that still matches. Taking a new one from every frame would add up the
 * bias of interpolation, which overstates slow movement by several percent.
 */
export class Point implements Shift {
  /** The last step. */
  shiftX = 0;
  shiftY = 0;
  private readonly patch = new Patch(RADIUS_PX, true, SETTLED_PX);
  private takenX = 0;
  private takenY = 0;
  private freshMismatch = NaN;

  constructor(
    plane: Plane,
    public x: number,
    public y: number,
  ) {
    this.takePatch(plane);
  }

  moveTo({ x, y, mismatch }: Sighting, plane: Plane): void {
    this.shiftX = x - this.x;
    this.shiftY = y - this.y;
    this.x = x;
    this.y = y;
    if (Number.isNaN(this.freshMismatch)) this.freshMismatch = mismatch;
    if (mismatch > Math.min(0.8 * MOST_MISMATCH, 2 * this.freshMismatch + 0.02)) this.takePatch(plane);
  }

  /** Looks for the point's own patch close to where a step would take it. */
  findNear(plane: Plane, step: Shift): Sighting | null {
    const [guessX, guessY] = [this.x + step.shiftX, this.y + step.shiftY];
    const shift = { shiftX: guessX - this.takenX, shiftY: guessY - this.takenY };
    this.patch.find(plane, shift);
    const { mismatch } = this.patch;
    const uncertaintyPx2 = this.patch.uncertaintyPx2 + CODEC_SLIP / Math.sqrt(this.patch.texture);
    const [x, y] = [this.takenX + shift.shiftX, this.takenY + shift.shiftY];
    const isNear = (x - guessX) ** 2 + (y - guessY) ** 2 < MOST_SURPRISE_PX ** 2;
    return mismatch < MOST_MISMATCH && isNear && isInside(plane, x, y)
      ? { x, y, uncertaintyPx2, mismatch }
      : null;
  }

  private takePatch(plane: Plane): void {
    this.patch.take(plane, Math.round(this.x), Math.round(this.y));
    this.takenX = this.x;
    this.takenY = this.y;
    this.freshMismatch = NaN;
  }
}

/** Where each point went, or null. The points themselves are left as they are. */
export function findPoints(points: readonly Point[], pair: Pair): (Sighting | null)[] {
  const jolt = scoutJolt(points, pair);
  const expected = points.map((point) => sum(point, jolt));
  let best = points.map((point, index) => findPoint(point, pair, expected[index]!));
  if (2 * countOf(best) >= points.length) return best;

  const rough = roughShift(...pair);
  best = best.map((sighting, index) => sighting ?? findPoint(points[index]!, pair, rough));
  if (2 * countOf(best) >= points.length) return best;
  return best.map(
    (sighting, index) =>
      sighting ??
      findBlurred(points[index]!, pair, expected[index]!) ??
      findBlurred(points[index]!, pair, rough),
  );
}

/** How the points' steps differ from their last ones, by a few of them that search widely. */
function scoutJolt(points: readonly Point[], pair: Pair): Shift {
  const stride = Math.ceil(points.length / SCOUT_COUNT);
  const jolts = points
    .filter((_, index) => index % stride === 0)
    .flatMap((point) => {
      const step = coarseStep(point, pair, point, pair[0].length - 1, 1);
      return scratch.mismatch < MOST_MISMATCH ? [sum(step, point, -1)] : [];
    });
  const middle = (key: keyof Shift): number =>
    jolts.length > 0 ? median(jolts.map((jolt) => jolt[key])) : 0;
  return { shiftX: middle('shiftX'), shiftY: middle('shiftY') };
}

function findPoint(point: Point, pair: Pair, guess: Shift): Sighting | null {
  const plane = pair[1][0]!;
  return (
    point.findNear(plane, guess) ??
    point.findNear(plane, coarseStep(point, pair, guess, Math.min(2, pair[0].length - 1), 1)) ??
    // What is fixed to the camera does not share the others' jolt.
    point.findNear(plane, point)
  );
}

function findBlurred(point: Point, pair: Pair, guess: Shift): Sighting | null {
  const step = coarseStep(point, pair, guess, pair[0].length - 1, BLUR_LEVEL);
  const [x, y] = [point.x + step.shiftX, point.y + step.shiftY];
  const uncertaintyPx2 = scratch.uncertaintyPx2 * 4 ** BLUR_LEVEL;
  const isFound = scratch.mismatch < MOST_COARSE_MISMATCH && isInside(pair[1][0]!, x, y);
  return isFound ? { x, y, uncertaintyPx2, mismatch: Infinity } : null;
}

function coarseStep(point: Point, pair: Pair, guess: Shift, coarsest: number, finest: number): Shift {
  const flow = { x: Math.round(point.x), y: Math.round(point.y), shiftX: guess.shiftX, shiftY: guess.shiftY };
  scratch.mismatch = Infinity;
  followDown(scratch, pair, flow, coarsest, finest);
  return flow;
}

export function isInside({ width, height }: Plane, x: number, y: number): boolean {
  return x >= MARGIN_PX && y >= MARGIN_PX && x < width - MARGIN_PX && y < height - MARGIN_PX;
}

function sum(a: Shift, b: Shift, times = 1): Shift {
  return { shiftX: a.shiftX + times * b.shiftX, shiftY: a.shiftY + times * b.shiftY };
}

function countOf(sightings: (Sighting | null)[]): number {
  return sightings.reduce((count, sighting) => count + Number(sighting !== null), 0);
}
