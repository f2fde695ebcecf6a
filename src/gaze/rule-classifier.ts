import { PursuitFinder } from './pursuit.js';
import { SaccadeFinder } from './saccades.js';
import { type Classifier, FIXATION, type GazeTrace } from './trace.js';

/** The default: saccades and PSOs by their speed, then pursuit by how far the gaze travels between them. */
export function ruleClassifier(): Classifier {
  const saccades = new SaccadeFinder();
  const pursuit = new PursuitFinder();
  let labels = new Uint8Array(0);
  return (trace) => {
    if (labels.length < trace.length) labels = new Uint8Array(2 * trace.length);
    labels.fill(FIXATION);
    if (trace.length < 2) return labels;
    const intervalS = usualIntervalS(trace);
    saccades.mark(trace, intervalS, labels);
    pursuit.mark(trace, intervalS, labels);
    return labels;
  };
}

/** The mean time between samples, without the gaps. No tracker runs above 2 kHz. */
function usualIntervalS({ length, timeS }: GazeTrace): number {
  let meanS = (timeS[length - 1]! - timeS[0]!) / (length - 1);
  for (let pass = 0, lastCount = length - 1; pass < 3; pass++) {
    let sumS = 0;
    let count = 0;
    for (let index = 1; index < length; index++) {
      const stepS = timeS[index]! - timeS[index - 1]!;
      if (stepS > 4 * meanS) continue;
      sumS += stepS;
      count++;
    }
    if (count === lastCount) break;
    meanS = sumS / count;
    lastCount = count;
  }
  return Math.max(meanS, 1 / 2000);
}
