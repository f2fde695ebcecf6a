import { median } from 'simple-statistics';
import type { HeadTrace } from '../motion/trace.js';

/** Why a frame has no angles. */
export type Missing = 'texture' | 'blur' | 'cut';

/** Where the camera pointed in one frame. Angles are NaN when something is `missing`. */
export interface HeadLabel {
  timeS: number;
  /** Grows to the right, and goes on past a full turn. */
  yawDeg: number;
  /** Grows upwards. */
  pitchDeg: number;
  /** Grows as the head leans to the right. */
  rollDeg: number;
  /** 0..1: how much of the picture agrees with these angles. */
  quality: number;
  /** How fast the scene slides past once the turn is taken out: near 0 for a wearer who stays in place. */
  parallaxDegPerS: number;
  /** The turn may be a flat wall sliding past, or else the field of view was given much too wide. */
  isDoubtful: boolean;
  /** Counts from 0. After a gap that could not be bridged, the next stretch starts again from zero angles. */
  stretch: number;
  missing: Missing | null;
}

/** A seated head that turns moves the camera by about a tenth of a metre a second; walking, ten times as fast. */
const MOST_PARALLAX_IN_PLACE_DEG_PER_S = 1.5;
const MOST_DOUBTFUL_SHARE = 0.2;

/** Whether all of these frames have angles, and the wearer neither walks nor rides. */
export function staysInPlace(labels: readonly HeadLabel[]): boolean {
  return (
    labels.length > 0 &&
    labels.every((label) => label.missing === null) &&
    labels.filter((label) => label.isDoubtful).length <= MOST_DOUBTFUL_SHARE * labels.length &&
    median(labels.map((label) => label.parallaxDegPerS)) <= MOST_PARALLAX_IN_PLACE_DEG_PER_S
  );
}

export function traceOf(labels: readonly HeadLabel[]): HeadTrace {
  return {
    timesS: labels.map((label) => label.timeS),
    yawDeg: labels.map((label) => label.yawDeg),
    pitchDeg: labels.map((label) => label.pitchDeg),
  };
}

export function unknownLabel(timeS: number, stretch: number, missing: Missing): HeadLabel {
  return {
    timeS,
    yawDeg: NaN,
    pitchDeg: NaN,
    rollDeg: NaN,
    quality: 0,
    parallaxDegPerS: NaN,
    isDoubtful: false,
    stretch,
    missing,
  };
}
