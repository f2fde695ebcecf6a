import { WINDOW_STEPS, HORIZON_STEPS } from '../interest/forecast.js';
import { clamp } from '../math/scalar.js';
import { ALIGNED, COMMON, PER_MEAN, SEQUENCE } from './feature-layout.js';
import { PUPIL_AT } from './features-pupil.js';
import { BLOCK_EDGES, blockMean, BLOCKS, centre, holdGaps, meanOf, NOW, SPAN_STEPS } from './series.js';

const PAST_EDGES = [0, 1, 3, 7, 15, 30, 50];
const USUAL_SLOW_CHANGE = 0.7;

const others = new Float64Array(SPAN_STEPS);

/** Comes after the pupil's features, which tell how strongly this viewer shares in the others' response. */
export function writeAudienceFeatures(audience: Float32Array, row: Float32Array): boolean {
  if (!holdGaps(audience, others)) return false;
  const level = centre(others);
  const over = (from: number, to: number): number =>
    PER_MEAN * meanOf(others, from + 1, Math.min(SPAN_STEPS, to + 1));
  let [excess, power] = [0, 0.1];
  for (let block = 0; block < BLOCKS; block++) {
    const response = (row[block * SEQUENCE.width + SEQUENCE.at.audience] =
      PER_MEAN * blockMean(others, block));
    const share = (BLOCK_EDGES[block + 1]! - BLOCK_EDGES[block]!) / WINDOW_STEPS;
    excess += share * response * (row[COMMON.start + block]! - response);
    power += share * response ** 2;
  }
  const following = clamp(excess / power, -1.5, 1.5);
  const liveliness = Math.min(
    1.5,
    Math.log((0.05 + row[COMMON.start + PUPIL_AT.slowChange]!) / USUAL_SLOW_CHANGE),
  );

  const past = PAST_EDGES.slice(1).map((back, index) => over(NOW - back, NOW - PAST_EDGES[index]!));
  const now = over(NOW - 3, NOW);
  row.set(
    [1, PER_MEAN * level, ...past, liveliness * now, following * now],
    COMMON.start + COMMON.at.audience,
  );
  HORIZON_STEPS.forEach((ahead, horizon) => {
    const at = NOW + ahead;
    const around = over(at - 5, at + 4);
    row.set(
      [
        over(at - 2, at + 1),
        around,
        over(at - 15, at - 5),
        over(at - 1, at + 15),
        liveliness * around,
        following * around,
      ],
      ALIGNED.start + horizon * ALIGNED.width + ALIGNED.at.audience,
    );
  });
  return true;
}
