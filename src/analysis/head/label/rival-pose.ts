// Travelling sideways past a wall looks much like turning while nearing it, and a fit that starts from "nothing is
// near" settles on the turn. So when no point seems far, other headings get a try, judged by geometry alone.
import { greatest, median, sum } from 'd3-array';
import type { Random } from '../../../math/random.js';
import { fitRidge } from '../../../math/ridge.js';
import { dot } from '../../../math/vector.js';
import { Equations } from './equations.js';
import { usualOptics } from './optics.js';
import type { Match, Pose } from './pose-fit.js';
import { compose, cross, inner, lengthOf, plus, rotate, rotationBy, scaled, unit, ZERO } from './rotation.js';

/** With more of the picture far than this, the rotation is not in doubt. */
const MOST_FAR_SHARE = 0.35;
const TRIALS = 2;
const MOST_POINTS = 80;
/** The tolerance, in units of noise, narrows round by round. */
const TOLERANCES = [30, 15, 8, 5, 3, 2, 1.5];
const LEAST_GAIN = 1.06;
const LEAST_RELIEF = { depthShare: 0.15, pointShare: 0.12 };
/** These equations say nothing about the optics, so any belief will do. */
const ANY_OPTICS = usualOptics(90);

type Motion = Pick<Pose, 'rotation' | 'heading'>;

/** A pose that keeps clearly more points on their lines of sliding than this one does, if any is found. */
export function rivalPose(matches: readonly Match[], pose: Pose, random: Random): Pose | null {
  if (pose.mixture.farShare > MOST_FAR_SHARE) return null;
  const stride = Math.ceil(matches.length / MOST_POINTS);
  const some = matches.filter((_, index) => index % stride === 0);
  const rivals = Array.from({ length: TRIALS }, () => {
    const heading = unit([random.normal(), random.normal() / 2, random.normal()]);
    return TOLERANCES.reduce<Motion>((motion, tolerance) => align(some, motion, tolerance), {
      ...pose,
      heading,
    });
  }).flatMap((rival) => [rival, { ...rival, heading: scaled(rival.heading, -1) }]);
  const scoreOf = (motion: Motion): number =>
    sum(matches, (match) => onLineOfSliding(match, motion, pose.mixture.noiseFactor));
  const best = greatest(rivals, scoreOf);
  const isBetter = best && scoreOf(best) > LEAST_GAIN * scoreOf(pose) && hasDepth(some, best);
  return isBetter ? { ...pose, ...best } : null;
}

/** Passing one flat wall is just what a turn looks like through a lens that was given wrongly, so it proves nothing. */
function hasDepth(matches: readonly Match[], { rotation, heading }: Motion): boolean {
  const nearnesses = matches.map(({ key, now }) => {
    const aside = cross(heading, key.ray);
    return inner(cross(aside, key.ray), rotate(rotation, now.ray)) / (inner(aside, aside) || 1);
  });
  const [wall] = fitRidge(
    matches.map(({ key }) => key.ray),
    nearnesses.map((nearness) => [nearness]),
    1e-6,
  );
  const tolerance = LEAST_RELIEF.depthShare * median(nearnesses)!;
  const offWall = matches.filter(
    ({ key }, index) => Math.abs(nearnesses[index]! - dot(wall!, key.ray)) > tolerance,
  );
  return offWall.length >= LEAST_RELIEF.pointShare * matches.length;
}

function align(matches: readonly Match[], { rotation, heading }: Motion, tolerance: number): Motion {
  const equations = new Equations();
  for (const { key, now, noise, weight } of matches) {
    const seen = rotate(rotation, now.ray);
    const aside = cross(heading, key.ray);
    const normal = unit(aside);
    const across = inner(normal, seen);
    const perHeading = inner(cross(normal, key.ray), seen) / (lengthOf(aside) || 1);
    equations.add(
      normal,
      seen,
      ZERO,
      ZERO,
      across,
      0,
      weight / ((tolerance * noise) ** 2 + across ** 2),
      perHeading,
    );
  }
  const { turn, veer } = equations.solve(ANY_OPTICS.mean, ANY_OPTICS);
  return { rotation: compose(rotationBy(turn), rotation), heading: unit(plus(heading, veer)) };
}

function onLineOfSliding(
  { key, now, noise, weight }: Match,
  { rotation, heading }: Motion,
  noiseFactor: number,
): number {
  const seen = rotate(rotation, now.ray);
  const normal = unit(cross(heading, key.ray));
  const backwards = Math.min(0, inner(cross(normal, key.ray), seen));
  return weight / (1 + (inner(normal, seen) ** 2 + backwards ** 2) / (2 * noise * noiseFactor) ** 2);
}
