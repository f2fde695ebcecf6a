import { quickselect } from 'd3-array';
import type { Level } from '../interest/forecast-history.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { WINDOW_STEPS } from '../interest/forecast.js';
import { COMMON, PER_MEAN, SEQUENCE } from './feature-layout.js';
import { BLOCK_EDGES, blockMean, BLOCKS, centre, holdGaps, meanOf, NOW } from './series.js';

const USUAL_PUPIL_MM = 4;
/** A long-run mean is half trusted when it rests on this many steps. */
const HALF_TRUST_STEPS = 60;
/** Keeps ratios of changes finite for a pupil that stands still. */
const SMALL_CHANGE = 0.002;

/** Where some of the common pupil features lie, for those who read them back. */
export const PUPIL_AT = {
  latest: BLOCKS - 1,
  viewing: BLOCKS,
  viewer: BLOCKS + 1,
  unrest: BLOCKS + 2,
  slowChange: BLOCKS + 5,
};
export const UNREST_FEATURES = 5;

const pupil = new Float64Array(WINDOW_STEPS);
const ranked = new Float64Array(WINDOW_STEPS);

/** Returns the window's mean pupil. */
export function writePupilFeatures(request: ForecastRequest, row: Float32Array): number {
  if (!holdGaps(request.pupil, pupil)) throw new Error('A forecast needs some pupil in its window.');
  const mean = centre(pupil);
  let [size, roughness] = [0, 0];
  for (let index = 0; index < WINDOW_STEPS; index++) {
    pupil[index]! *= PER_MEAN / mean;
    size += Math.abs(pupil[index]!) / WINDOW_STEPS;
    if (index >= 5) roughness += Math.abs(pupil[index]! - pupil[index - 5]!) / WINDOW_STEPS;
  }
  for (let block = 0; block < BLOCKS; block++) {
    const [from, to] = [BLOCK_EDGES[block]!, BLOCK_EDGES[block + 1]!];
    let missing = 0;
    for (let index = from; index < to; index++) if (request.pupil[index] === null) missing++;
    row[COMMON.start + block] = row[block * SEQUENCE.width] = blockMean(pupil, block);
    row[block * SEQUENCE.width + 1] = missing / (to - from);
  }

  const { viewing, viewer, changes } = request.history;
  const [tenth, half, slow, slowest] = changes.map((change) => change + SMALL_CHANGE) as [
    number,
    number,
    number,
    number,
  ];
  // A pupil that changes nearly as much in a short time as in a long one soon returns to its mean.
  const jitter = 3 * (tenth / half - 0.45);
  const quickness = 4 * (half / slow - 0.65);
  const returning = slowest > SMALL_CHANGE ? 4 * (Math.min(1.2, slow / slowest) - 0.75) : 0;
  const latest = pupil[NOW]!;
  const lastSecond = meanOf(pupil, WINDOW_STEPS - 10, WINDOW_STEPS);
  const viewingLevel = levelAgainst(viewing, mean);
  ranked.set(pupil);
  quickselect(ranked, WINDOW_STEPS / 2);
  row.set(
    [
      viewingLevel,
      levelAgainst(viewer, mean),
      size,
      roughness,
      PER_MEAN * half,
      PER_MEAN * slow,
      Math.abs(latest - lastSecond),
      request.unit === 'mm' ? 3 * Math.log(mean / USUAL_PUPIL_MM) : 0,
      ranked[WINDOW_STEPS / 2]!,
      Math.max(0, latest),
      Math.max(0, lastSecond),
      jitter,
      quickness,
      returning,
      jitter * (latest - meanOf(pupil, WINDOW_STEPS - 5, WINDOW_STEPS)),
      quickness * (latest - lastSecond),
      quickness * lastSecond,
      returning * lastSecond,
      returning * meanOf(pupil, WINDOW_STEPS - 30, WINDOW_STEPS),
      returning * viewingLevel,
    ],
    COMMON.start + BLOCKS,
  );
  return mean;
}

export function trustIn({ steps }: Level): number {
  return steps / (steps + HALF_TRUST_STEPS);
}

function levelAgainst(level: Level, mean: number): number {
  return level.steps > 0 ? trustIn(level) * PER_MEAN * Math.log(level.pupil / mean) : 0;
}
