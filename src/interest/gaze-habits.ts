import type { TrackedObject } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import { pictureDistance } from './looking.js';

/** A place where gaze may be, with its chance, and the usual distance from it in picture widths. */
export interface Spot extends Point {
  share: number;
  spread: number;
}

/** Where the eyes were, and the object that they followed. */
export interface Look {
  gaze: Point;
  trackId: number | null;
}

/** Gaze keeps still, follows its object, goes to the main one or to any by size, or wanders near the centre. */
type Habit = 'stays' | 'follows' | 'main' | 'any' | 'centre';
const USUAL_SHARES: Record<Habit, number> = {
  stays: 0.15,
  follows: 0.15,
  main: 0.15,
  any: 0.25,
  centre: 0.3,
};
/** The usual shares count as this many looks, and no more than `REMEMBERED_LOOKS` are ever counted. */
const PRIOR_LOOKS = 10;
const REMEMBERED_LOOKS = 200;
const MOST_OBJECTS = 6;
const STAYING_SPREAD = 0.05;
const CENTRE = { x: 0.5, y: 0.5 };

/** Where this viewer will be looking a second or two from now, as a mixture that is fitted as they watch. */
export class GazeHabits {
  private readonly shares = { ...USUAL_SHARES };
  /** How far gaze that follows nothing strays from the centre. */
  private wanderSpread = 0.2;
  /** How far gaze strays from an object's middle, as a share of its size. */
  private objectSpread = 0.15;
  private looks = PRIOR_LOOKS;

  /** `look` is the latest, and `objects` are those of the frame in question. The shares sum to 1. */
  expect(look: Look | null, objects: readonly TrackedObject[]): (Spot & { habit: Habit })[] {
    const { shares } = this;
    const spots: (Spot & { habit: Habit })[] = [];
    const add = (habit: Habit, { x, y }: Point, spread: number, part = 1): void =>
      void spots.push({ habit, x, y, spread, share: part * shares[habit] });
    if (look) add('stays', look.gaze, STAYING_SPREAD);
    const followed = objects.find(({ trackId }) => trackId === look?.trackId) ?? objects[0];
    if (followed) {
      add('follows', followed, this.spreadOver(followed));
      add('main', objects[0]!, this.spreadOver(objects[0]!));
      const some = objects.slice(0, MOST_OBJECTS);
      const totalSize = some.reduce((sum, object) => sum + sizeOf(object), 1e-9);
      for (const object of some) add('any', object, this.spreadOver(object), sizeOf(object) / totalSize);
    }
    add('centre', CENTRE, this.wanderSpread);
    const total = spots.reduce((sum, { share }) => sum + share, 0);
    for (const spot of spots) spot.share /= total;
    return spots;
  }

  /** One step of online expectation-maximisation, from where gaze went after an earlier look. */
  learn(earlier: Look, objects: readonly TrackedObject[], gaze: Point): void {
    const spots = this.expect(earlier, objects);
    const fits = spots.map(
      (spot) =>
        (spot.share / spot.spread ** 2) * Math.exp(-((pictureDistance(spot, gaze) / spot.spread) ** 2)),
    );
    const total = fits.reduce((sum, fit) => sum + fit, 1e-9);
    this.looks = Math.min(REMEMBERED_LOOKS, this.looks + 1);
    spots.forEach((spot, index) => {
      const { habit, share, spread } = spot;
      const strayed = Math.min(4, (pictureDistance(spot, gaze) / spread) ** 2);
      const widening = Math.sqrt(1 + (((2 * fits[index]!) / total) * (strayed - 1)) / this.looks);
      if (habit === 'centre') this.wanderSpread = Math.max(STAYING_SPREAD, this.wanderSpread * widening);
      else if (habit !== 'stays') this.objectSpread = Math.max(0.02, this.objectSpread * widening);
      this.shares[habit] = Math.max(0.01, this.shares[habit] + (fits[index]! / total - share) / this.looks);
    });
  }

  private spreadOver(object: TrackedObject): number {
    return 0.03 + this.objectSpread * sizeOf(object);
  }
}

/** The distance from gaze to a point that is to be expected, in picture widths. */
export function expectedDistance(spots: readonly Spot[], point: Point): number {
  let total = 0;
  for (const spot of spots) {
    total += spot.share * Math.sqrt(pictureDistance(spot, point) ** 2 + (Math.PI / 4) * spot.spread ** 2);
  }
  return total;
}

function sizeOf({ width, height }: TrackedObject): number {
  return Math.sqrt(width * height);
}
