import { type Spot, TURN } from './paint.js';

/** How four legs move. The ground is at y = 0, and up is negative. */
export interface Gait {
  /** How far a planted foot travels under the body. */
  stride: number;
  /** The share of a cycle that each foot is planted. */
  planted: number;
  lift: number;
  /** When each foot lands: far hind, far fore, near hind, near fore. */
  landings: [number, number, number, number];
  /** How far the body rises and falls, and how much it rocks in radians. */
  bounce: number;
  rock: number;
  beats: number;
}

export const WALK: Gait = {
  stride: 84,
  planted: 0.64,
  lift: 17,
  landings: [0, 0.22, 0.5, 0.72],
  bounce: 1.8,
  rock: 0.008,
  beats: 2,
};
export const GALLOP: Gait = {
  stride: 100,
  planted: 0.36,
  lift: 34,
  landings: [0, 0.42, 0.1, 0.53],
  bounce: 7,
  rock: 0.075,
  beats: 1,
};

export interface LegBuild {
  top: Spot;
  upper: number;
  lower: number;
  /** The ankle, from the foot. */
  ankle: Spot;
  /** 1 for a knee, which points forwards, and -1 for an elbow. */
  bend: 1 | -1;
}

/** One moment of a gait. It follows the distance walked, so planted feet never slide. */
export class Stance {
  readonly cycle: number;
  readonly rise: number;
  readonly tilt: number;

  constructor(
    private readonly gait: Gait,
    distance: number,
  ) {
    this.cycle = (distance * gait.planted) / gait.stride;
    this.rise = gait.bounce * (0.4 + Math.sin(TURN * (gait.beats * this.cycle - 0.15)));
    this.tilt = gait.rock * Math.sin(TURN * (gait.beats * this.cycle - 0.45));
  }

  /** Hip or shoulder, knee or elbow, ankle, heel and toe. */
  leg(build: LegBuild, index: 0 | 1 | 2 | 3, pawLength: number): Spot[] {
    const { stride, planted, lift, landings } = this.gait;
    const phase = (((this.cycle - landings[index]) % 1) + 1) % 1;
    const swing = Math.max(0, (phase - planted) / (1 - planted));
    const reach =
      swing > 0 ? -Math.cos(Math.PI * swing) / 2 - 0.12 * Math.sin(TURN * swing) : 0.5 - phase / planted;
    const curl = 1.3 * Math.sin(Math.PI * swing ** 0.7) * (build.bend > 0 ? 0.5 : 1);
    const turned = ([x, y]: Spot, by: number): Spot => [
      x * Math.cos(by) - y * Math.sin(by),
      x * Math.sin(by) + y * Math.cos(by),
    ];

    const [topX, topY] = turned(build.top, this.tilt);
    const top: Spot = [topX + 14 * reach, topY + this.rise];
    const ankleOffset = turned(build.ankle, curl - 0.7 * reach);
    const wanted: Spot = [
      build.top[0] + stride * reach + ankleOffset[0],
      -10 - lift * Math.sin(Math.PI * swing) + ankleOffset[1],
    ];
    const heading = Math.atan2(wanted[1] - top[1], wanted[0] - top[0]);
    const span = Math.min(
      Math.hypot(wanted[0] - top[0], wanted[1] - top[1]),
      build.upper + build.lower - 0.5,
    );
    const opening = Math.acos((build.upper ** 2 + span ** 2 - build.lower ** 2) / (2 * build.upper * span));
    const along = ([x, y]: Spot, angle: number, length: number): Spot => [
      x + length * Math.cos(angle),
      y + length * Math.sin(angle),
    ];

    const ankle = along(top, heading, span);
    const heel: Spot = [ankle[0] - ankleOffset[0], ankle[1] - ankleOffset[1]];
    return [
      top,
      along(top, heading - build.bend * opening, build.upper),
      ankle,
      heel,
      along(heel, curl + 0.1, pawLength),
    ];
  }
}
