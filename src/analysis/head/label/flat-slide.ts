// Walking sideways along a flat wall moves the picture almost as a turn does. But a turn moves the picture's sides
// faster than its middle, by an amount that the field of view fixes, and a wall slides evenly. A field of view that
// was given much too wide looks the same, so this can only raise a doubt, and cannot correct the angles.
import { quantile } from 'd3-array';
import { fitRidge } from '../../../math/ridge.js';
import { dot } from '../../../math/vector.js';
import type { Match } from './pose-fit.js';
import { inverse, plus, rotate, type Rotation } from './rotation.js';

const MOST_POINTS = 60;
/** Rays further off the axis than this (72°) do not lie well on a flat picture. */
const LEAST_FORWARD = 0.3;
/** The tolerance, in units of noise, narrows round by round. */
const TOLERANCES = [Infinity, 6, 2];
/** A flat scene must fit most points to within their noise, and far better than the turn alone does. */
const FLAT = { quantile: 0.75, mostError: 2, leastGain: 3 };
/** In units of noise. A turn that errs less than this is a turn. */
const LEAST_TURN_ERROR = 1;
/** A field of view that is 10% off leaves a fifth of each turn, and a neck a tenth. */
const LEAST_SLIDE_SHARE = 0.4;

/** One axis of one point: what is left of its movement, and how each term of the fit would move it. */
interface Row {
  terms: number[];
  leftOver: number;
  noise: number;
  weight: number;
}

/**
 * Whether much of `turn`, the angle since the keyframe that led to `rotation`, may be a flat scene sliding past.
 * A wall also teaches the lens a false bend, so `unbent` gives the same matches through the lens as it was given.
 */
export function isFlatSlide(
  matches: readonly Match[],
  unbent: () => Match[],
  rotation: Rotation,
  turn: number,
): boolean {
  const rows = rowsOf(matches, rotation);
  const turnError = usualError(rows, []);
  if (rows.length < MOST_POINTS / 2 || turnError < LEAST_TURN_ERROR) return false;
  const isSlide = (some: Row[]): boolean => {
    const fit = fitFlatScene(some);
    const [middleX = 0, middleY = 0, sidesX = 0, sidesY = 0] = fit;
    // What the middle says about the turn, less what the sides say.
    const slide = Math.hypot(middleX - sidesX, middleY - sidesY);
    return (
      usualError(some, fit) < Math.min(FLAT.mostError, turnError / FLAT.leastGain) &&
      slide > LEAST_SLIDE_SHARE * turn &&
      // Where the middle slides, the pose has already taken the travel for what it is.
      slide > 2 * Math.hypot(middleX, middleY)
    );
  };
  return isSlide(rows) || isSlide(rowsOf(unbent(), rotation));
}

function fitFlatScene(rows: readonly Row[]): number[] {
  return TOLERANCES.reduce<number[]>((fit, tolerance) => {
    const gains = rows.map((row) => Math.sqrt(row.weight) / (1 + (errorOf(row, fit) / tolerance) ** 2));
    return fitRidge(
      rows.map(({ terms }, at) => terms.map((term) => term * gains[at]!)),
      rows.map(({ leftOver }, at) => [leftOver * gains[at]!]),
      1e-6,
    )[0]!;
  }, []);
}

function errorOf({ terms, leftOver, noise }: Row, fit: number[]): number {
  return Math.abs(dot(fit, terms) - leftOver) / noise;
}

function usualError(rows: readonly Row[], fit: number[]): number {
  return quantile(rows, FLAT.quantile, (row) => errorOf(row, fit)) ?? 0;
}

function rowsOf(matches: readonly Match[], rotation: Rotation): Row[] {
  const [stride, toCamera] = [Math.ceil(matches.length / MOST_POINTS), inverse(rotation)];
  return matches.flatMap((match, index) => (index % stride === 0 ? pointRows(match, toCamera) : []));
}

/** The terms are the eight of a homography, which is how any flat scene moves, and the lens's bend. */
function pointRows({ key, now, noise, weight }: Match, toCamera: Rotation): Row[] {
  const turned = rotate(toCamera, key.ray);
  const forward = now.ray[2];
  if (Math.min(forward, turned[2]) < LEAST_FORWARD) return [];
  const [x, y] = [turned[0] / turned[2], turned[1] / turned[2]];
  const [seenX, seenY] = [now.ray[0] / forward, now.ray[1] / forward];
  const perBend = plus(now.perBend, rotate(toCamera, key.perBend), -1);
  return [
    {
      leftOver: seenX - x,
      terms: [1, 0, x * seenX, y * seenX, x, y, 0, 0, (perBend[0] - x * perBend[2]) / forward],
    },
    {
      leftOver: seenY - y,
      terms: [0, 1, x * seenY, y * seenY, 0, 0, x, y, (perBend[1] - y * perBend[2]) / forward],
    },
  ].map((row) => ({ ...row, noise: noise / forward ** 2, weight }));
}
