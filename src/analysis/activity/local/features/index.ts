// A stored model knows the features only by their order. Any change to them needs a new MODEL_VERSION.
// Their loops declare one variable a line: V8 boxes numbers that come from destructuring an array.
import { RATE_HZ, type Signal } from '../signal.js';
import { withoutBursts } from './bursts.js';
import { addCues } from './cues.js';
import { addDirections, addDisplacements, addPersistence, addSizes } from './displacement.js';
import { addGaps, addProfile, addSmoothness, addTremor } from './dynamics.js';
import { addKernels } from './kernels.js';
import { addRecurrence, addShape, addStretches } from './layout.js';
import { addNoise, noiseOf } from './noise.js';
import { addSequence, type Jump, jumpsOf } from './saccades.js';
import { TINY, viewsOf } from './views.js';

/** In spreads. */
const [MEDIUM_JUMP, LARGE_JUMP] = [0.12, 0.4];
const LEAST_JUMP_IN_NOISES = 3;

export function featureCount(usesSize: boolean): number {
  return usesSize ? 580 : 564;
}

/** The cues come first. Lags are in samples. Null if the gaze does not move at all. */
export function featuresOf(signal: Signal, usesSize: boolean): number[] | null {
  const views = viewsOf(withoutBursts(signal));
  if (!views) return null;
  const { raw, fine, coarse } = views;
  const noise = noiseOf(views);
  const jumps = jumpsOf(fine);
  const above = (size: number): Jump[] => jumps.filter((jump) => jump.size > size);
  const floor = LEAST_JUMP_IN_NOISES * noise.quiet + TINY;
  const large = above(LARGE_JUMP);
  const out: number[] = [];

  addCues(out, views, above(Math.max(floor, MEDIUM_JUMP / 2)));
  addDisplacements(out, fine, [1, 3, 8, 20, 50, 120]);
  addDisplacements(out, coarse, [2, 10, 30]);
  addDirections(out, fine, [2, 10]);
  addDirections(out, coarse, [30]);
  addPersistence(out, fine, [3, 8, 20, 50]);
  for (const some of [above(floor), above(Math.max(floor, MEDIUM_JUMP)), large]) addSequence(out, some, fine);
  addProfile(out, large, raw);
  addProfile(
    out,
    above(MEDIUM_JUMP).filter(({ size }) => size <= LARGE_JUMP),
    raw,
  );
  addShape(out, fine);
  addRecurrence(out, fine);
  addStretches(out, fine, RATE_HZ);
  addStretches(out, coarse, 2 * RATE_HZ);
  addNoise(out, views, noise);
  addSmoothness(out, views);
  for (const values of [raw.x, raw.y]) addTremor(out, values, views.isSeen);
  addGaps(out, views, jumps);
  addKernels(out, fine);
  if (usesSize) addSizes(out, fine, views.spreadDeg, [1, 5, 20, 90]);
  return out;
}
