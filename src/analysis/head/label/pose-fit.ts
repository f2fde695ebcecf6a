// The camera's rotation since a keyframe, when it may also have travelled, by expectation-maximisation.
import type { Random } from '../../../math/random.js';
import { clamp } from '../../../math/scalar.js';
import { Equations, type Step } from './equations.js';
import { type CorrectedRay, type Optics, OPTICS_RANGE, type OpticsBelief, recorrected } from './optics.js';
import { likelihoods, type Mixture } from './point-kinds.js';
import {
  compose,
  cross,
  inner,
  lengthOf,
  plus,
  rotate,
  type Rotation,
  rotationBy,
  scaled,
  unit,
  type Vector,
} from './rotation.js';

/** One point in the keyframe and now. Angles are in radians. */
export interface Match {
  /** In the world's axes. */
  key: CorrectedRay;
  /** In the camera's axes. */
  now: CorrectedRay;
  /** The standard deviation expected of its tracking. */
  noise: number;
  weight: number;
  /** How likely it is to be of each kind. The fit writes these. */
  far: number;
  near: number;
}

export interface Pose {
  /** From the camera's axes to the world's. */
  rotation: Rotation;
  /** The way that the camera travelled since the keyframe, in the world's axes. */
  heading: Vector;
  /** Those with which the matches' rays were corrected. */
  optics: Optics;
  mixture: Mixture;
}

const MOST_ROUNDS = 6;
/** In the first round the noise is taken to be larger, so that a rough start is drawn in. */
const WIDENING = [1.5];
const SETTLED_SHARE_OF_NOISE = 0.15;
const HEADING_TRIALS = 5;
const MOST_HEADING_POINTS = 40;
const LEAST_SHARE = 0.08;
const NOISE_FACTOR_RANGE = [0.3, 4] as const;
/** Errors of neighbouring points are alike, so against a prior they count as only this many. */
const INDEPENDENT_POINTS = 12;

export function fitPose(
  matches: readonly Match[],
  start: Pose,
  belief: OpticsBelief,
  random: Random,
): Pose & Pick<Step, 'evidence'> {
  const noise = matches.reduce((total, match) => total + match.noise, 0) / matches.length;
  let pose = { ...start, heading: bestHeading(matches, start, random) };
  for (let round = 0; ; round++) {
    const { equations, mixture } = weigh(matches, pose, start.optics, WIDENING[round] ?? 1);
    const step = equations.solve(pose.optics, belief);
    pose = {
      rotation: compose(rotationBy(step.turn), pose.rotation),
      heading: unit(plus(pose.heading, step.veer)),
      optics: {
        bend: clamp(pose.optics.bend + step.optics.bend, ...OPTICS_RANGE.bend),
        readoutS: clamp(pose.optics.readoutS + step.optics.readoutS, ...OPTICS_RANGE.readoutS),
      },
      mixture,
    };
    const isSettled = round >= WIDENING.length && lengthOf(step.turn) < SETTLED_SHARE_OF_NOISE * noise;
    if (isSettled || round + 1 === MOST_ROUNDS) return { ...pose, evidence: step.evidence };
  }
}

/** Any two sliding points name a heading. The last one stays unless such a guess explains the points better. */
function bestHeading(matches: readonly Match[], pose: Pose, random: Random): Vector {
  const seen = matches.map((match) => rotate(pose.rotation, match.now.ray));
  const allMoved = [...matches.keys()].filter((index) => {
    const { key, noise } = matches[index]!;
    return lengthOf(plus(seen[index]!, key.ray, -1)) > 2 * noise * pose.mixture.noiseFactor;
  });
  const stride = Math.ceil(allMoved.length / MOST_HEADING_POINTS);
  const moved = allMoved.filter((_, at) => at % stride === 0);
  const fit = (heading: Vector): number =>
    moved.reduce((total, index) => {
      const match = matches[index]!;
      const normal = unit(cross(heading, match.key.ray));
      const along = inner(cross(normal, match.key.ray), seen[index]!);
      const kinds = likelihoods(inner(normal, seen[index]!), along, match.noise, pose.mixture, WIDENING[0]!);
      return total + match.weight * Math.log(kinds.far + kinds.near + kinds.stray);
    }, 0);
  let best = pose.heading;
  let bestFit = fit(best);
  for (let trial = 0; trial < HEADING_TRIALS && moved.length > 1; trial++) {
    const [a, b] = [0, 0].map(() => moved[Math.floor(random.uniform() * moved.length)]!) as [number, number];
    if (a === b) continue;
    const line = unit(cross(cross(matches[a]!.key.ray, seen[a]!), cross(matches[b]!.key.ray, seen[b]!)));
    const heading = scaled(line, inner(line, matches[a]!.key.ray) > inner(line, seen[a]!) ? 1 : -1);
    const found = fit(heading);
    if (found > bestFit) [best, bestFit] = [heading, found];
  }
  return best;
}

/** One round: each point's kind given the pose, then the equations for a better pose, and a better mixture. */
function weigh(
  matches: readonly Match[],
  { rotation, heading, optics, mixture }: Pose,
  corrected: Optics,
  widening: number,
): { equations: Equations; mixture: Mixture } {
  const change = { bend: optics.bend - corrected.bend, readoutS: optics.readoutS - corrected.readoutS };
  const equations = new Equations();
  const sums = { all: 0, far: 0, near: 0, logSlide: 0, scatter: 0 };
  for (const match of matches) {
    const key = recorrected(match.key, change);
    const seen = rotate(rotation, recorrected(match.now, change));
    const aside = cross(heading, key);
    const offHeading = lengthOf(aside) || 1;
    const normal = scaled(aside, 1 / offHeading);
    const away = cross(normal, key);
    const across = inner(normal, seen);
    const along = inner(away, seen);
    const kinds = likelihoods(across, along, match.noise, mixture, widening);
    const total = kinds.far + kinds.near + kinds.stray;
    const far = match.weight * (match.far = kinds.far / total);
    const near = match.weight * (match.near = kinds.near / total);
    sums.all += match.weight;
    if (match.far + match.near < 0.01) continue;

    const perBend = plus(rotate(rotation, match.now.perBend), match.key.perBend, -1);
    const perReadoutS = plus(rotate(rotation, match.now.perReadoutS), match.key.perReadoutS, -1);
    // Of two poses that explain near points equally well, the one with less sliding is the likelier.
    const slidePull = along > 0 ? near / ((kinds.slide + along) * Math.max(along, match.noise)) : 0;
    const farPull = far / kinds.farVariance;
    equations.add(away, seen, perBend, perReadoutS, along, farPull + slidePull, 0, 0);
    equations.add(
      normal,
      seen,
      perBend,
      perReadoutS,
      across,
      farPull,
      near / kinds.nearVariance,
      along / offHeading,
    );
    sums.far += far;
    sums.near += near;
    if (near > 0) sums.logSlide += near * Math.log(along);
    sums.scatter += (farPull + near / kinds.nearVariance) * across * across;
  }
  const kept = sums.far + sums.near || 1;
  equations.scale(Math.min(1, INDEPENDENT_POINTS / kept));
  const share = (weight: number): number => LEAST_SHARE + ((1 - 3 * LEAST_SHARE) * weight) / sums.all;
  return {
    equations,
    mixture: {
      farShare: share(sums.far),
      nearShare: share(sums.near),
      slide: sums.near > 0 ? Math.exp(sums.logSlide / sums.near) : 0,
      noiseFactor:
        widening > 1
          ? mixture.noiseFactor
          : clamp(mixture.noiseFactor * Math.sqrt(sums.scatter / kept), ...NOISE_FACTOR_RANGE),
    },
  };
}
