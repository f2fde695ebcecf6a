import { STEPS_PER_S } from '../gaze/step.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { clamp } from '../math/scalar.js';
import { SEQUENCE } from './feature-layout.js';
import { BLOCK_EDGES, BLOCKS, NOW } from './series.js';

const USUAL_FIXATION_S = 0.3;
/** Fixations seldom lie more than a quarter of the picture from their own mean. */
const PER_PICTURE = 4;

/**
 * Gives each block the position and duration of the last fixation that had ended by then, and whether it
 * ended there. Positions are taken from the window's mean, as screens and scene cameras share no origin.
 */
export function writeFixationFeatures({ fixations, originS }: ForecastRequest, row: Float32Array): boolean {
  if (fixations.length === 0) return false;
  const meanX = fixations.reduce((sum, { x }) => sum + x, 0) / fixations.length;
  const meanY = fixations.reduce((sum, { y }) => sum + y, 0) / fixations.length;
  let ended = 0;
  for (let block = 0; block < BLOCKS; block++) {
    const blockEndS = originS + (BLOCK_EDGES[block + 1]! - 1 - NOW) / STEPS_PER_S;
    const endedBefore = ended;
    while (
      ended < fixations.length &&
      fixations[ended]!.startS + fixations[ended]!.durationS <= blockEndS + 1e-6
    )
      ended++;
    const fixation = fixations[ended - 1];
    if (!fixation) continue;
    const at = block * SEQUENCE.width + SEQUENCE.at.gaze;
    row[at] = clamp(PER_PICTURE * (fixation.x - meanX), -2, 2);
    row[at + 1] = clamp(PER_PICTURE * (fixation.y - meanY), -2, 2);
    row[at + 2] = clamp(Math.log(fixation.durationS / USUAL_FIXATION_S) / 2, -1, 1);
    row[at + 3] = ended > endedBefore ? 0.5 : 0;
  }
  return true;
}
