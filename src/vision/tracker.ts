// The centroid tracker: predicts where each object is, and pairs predictions with detections by
// optimal assignment. It sees a whole shot before it answers, so it can smooth and fill gaps.
import { munkres } from 'munkres';
import type { Box } from '../fvid/footage.js';
import {
  type BoxNoise,
  boxOf,
  type BoxState,
  compareBox,
  correctBox,
  predictBox,
  smoothBox,
  startBox,
} from './box-filter.js';
import type { Detection } from './boxes.js';

export interface TrackerSettings {
  noise: BoxNoise;
  /** The largest squared distance, in standard deviations, at which a detection continues a track. */
  gate: number;
  /** How long an object may be hidden and keep its id. */
  longestGapS: number;
  /** A track seen fewer times than this is a false alarm. */
  leastSightings: number;
  /** A weaker detection can continue a track, but not start one. */
  leastScoreToStart: number;
}

export interface Sighting<Seen extends Detection = Detection> {
  frame: number;
  detection: Seen;
  smoothed: Box;
}

/** One object's sightings, in order. */
export type Track<Seen extends Detection = Detection> = Sighting<Seen>[];

interface Step<Seen> {
  frame: number;
  detection: Seen;
  state: BoxState;
}

export class CentroidTracker<Seen extends Detection = Detection> {
  private open: Step<Seen>[][] = [];
  private readonly closed: Track<Seen>[] = [];

  constructor(
    private readonly fps: number,
    private readonly settings: TrackerSettings,
  ) {}

  /** Call in order of frame, for each frame that the detector saw. */
  add(frame: number, detections: readonly Seen[]): void {
    const { noise, longestGapS, leastScoreToStart } = this.settings;
    const unseenS = (steps: Step<Seen>[]): number => (frame - steps.at(-1)!.frame) / this.fps;
    this.close((steps) => unseenS(steps) > longestGapS);
    const predictions = this.open.map((steps) => predictBox(steps.at(-1)!.state, unseenS(steps), noise));
    const unmatched = new Set(detections.keys());
    for (const [track, index] of this.assign(predictions, detections)) {
      const detection = detections[index]!;
      this.open[track]!.push({ frame, detection, state: correctBox(predictions[track]!, detection, noise) });
      unmatched.delete(index);
    }
    for (const index of unmatched) {
      const detection = detections[index]!;
      if (detection.score < leastScoreToStart) continue;
      this.open.push([{ frame, detection, state: startBox(detection, noise) }]);
    }
  }

  /** Every track, in order of first sighting. */
  finish(): Track<Seen>[] {
    this.close(() => true);
    return this.closed.sort((a, b) => a[0]!.frame - b[0]!.frame);
  }

  private assign(predictions: BoxState[], detections: readonly Seen[]): [number, number][] {
    if (predictions.length === 0 || detections.length === 0) return [];
    const { noise, gate } = this.settings;
    const unpaired = 2 * gate;
    const costs = predictions.map((prediction) =>
      detections.map((detection) => {
        const { distance, vagueness } = compareBox(prediction, detection, noise);
        return distance > gate ? unpaired : Math.min(unpaired, distance + vagueness);
      }),
    );
    return munkres(costs).filter(([track, index]) => costs[track]![index]! < unpaired);
  }

  private close(isOver: (steps: Step<Seen>[]) => boolean): void {
    for (const steps of this.open.filter(isOver)) {
      if (steps.length >= this.settings.leastSightings) this.closed.push(this.smooth(steps));
    }
    this.open = this.open.filter((steps) => !isOver(steps));
  }

  private smooth(steps: Step<Seen>[]): Track<Seen> {
    for (let index = steps.length - 2; index >= 0; index--) {
      const [step, next] = [steps[index]!, steps[index + 1]!];
      step.state = smoothBox(
        step.state,
        next.state,
        (next.frame - step.frame) / this.fps,
        this.settings.noise,
      );
    }
    return steps.map(({ frame, detection, state }) => ({ frame, detection, smoothed: boxOf(state) }));
  }
}

/** A track's box on every frame from its first sighting to its last. */
export function* boxesOnEveryFrame(track: Track): Generator<[frame: number, box: Box]> {
  for (const [index, { frame: from, smoothed: start }] of track.entries()) {
    const { frame: to, smoothed: end } = track[index + 1] ?? { frame: from + 1, smoothed: start };
    for (let frame = from; frame < to; frame++) {
      const blend = (key: keyof Box): number =>
        start[key] + ((end[key] - start[key]) * (frame - from)) / (to - from);
      yield [frame, { x: blend('x'), y: blend('y'), width: blend('width'), height: blend('height') }];
    }
  }
}
