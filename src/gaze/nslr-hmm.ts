// NSLR-HMM (Pekkanen and Lappi 2017): a hidden Markov model labels each straight segment by its speed and its
// turn from the one before. The constants are the published ones.
import { standardDeviation } from 'simple-statistics';
import { type Noise, segment, type Segmentation } from './nslr.js';
import type { Classifier, GazeTrace } from './trace.js';

/** Fixation, saccade, PSO, pursuit: the mean and variance of log10 speed and of the turn, and where each leads. */
const CLASSES = [
  { speed: [0.604, 0.1652], turn: [-0.7788, 1.5875], next: [0.4, 0.4, 0, 0.2] },
  { speed: [2.3259, 0.0809], turn: [1.1333, 2.0719], next: [1 / 4, 1 / 4, 1 / 4, 1 / 4] },
  { speed: [1.7512, 0.0753], turn: [-1.8175, 1.3564], next: [1 / 3, 0, 1 / 3, 1 / 3] },
  { speed: [0.8175, 0.1333], turn: [0.3047, 2.5329], next: [0.2, 0.4, 0, 0.4] },
] as const;
const FLOOR = 1e-6;
const LOG_NEXT = CLASSES.map(({ next }) => next.map((chance) => Math.log(Math.max(chance, FLOOR))));
/** Tremor and drift, which are not the tracker's noise but must not be cut into segments either. */
const STRUCTURAL_NOISE_DEG = 0.1;
const MAX_NOISE_PASSES = 12;
/** A twentieth of the least σ, and too little to move a cut. */
const SETTLED_NOISE_DEG = 0.005;

/** Each call starts from the noise of the last, so a live stream needs about one pass over its window. */
export function nslrHmmClassifier(): Classifier {
  let noise: Noise | null = null;
  return (trace) => {
    const labels = new Uint8Array(trace.length);
    if (trace.length < 2) return labels;
    const spread = (values: Float64Array): number => standardDeviation([...values.subarray(0, trace.length)]);
    noise ??= { xDeg: spread(trace.xDeg), yDeg: spread(trace.yDeg) };
    let segments: Segmentation;
    for (let pass = 1; ; pass++) {
      segments = segment(trace, {
        xDeg: noise.xDeg + STRUCTURAL_NOISE_DEG,
        yDeg: noise.yDeg + STRUCTURAL_NOISE_DEG,
      });
      const change = Math.hypot(segments.residual.xDeg - noise.xDeg, segments.residual.yDeg - noise.yDeg);
      noise = segments.residual;
      if (change < SETTLED_NOISE_DEG || pass === MAX_NOISE_PASSES) break;
    }
    viterbi(logEmissions(trace, segments)).forEach((label, index, all) => {
      labels.fill(
        label,
        segments.knots[index],
        index === all.length - 1 ? trace.length : segments.knots[index + 1],
      );
    });
    return labels;
  };
}

function logEmissions({ timeS }: GazeTrace, { knots, xDeg, yDeg }: Segmentation): number[][] {
  let [lastX, lastY] = [NaN, NaN];
  return knots.slice(1).map((to, index) => {
    const [dx, dy] = [xDeg[index + 1]! - xDeg[index]!, yDeg[index + 1]! - yDeg[index]!];
    const distance = Math.sqrt(dx * dx + dy * dy);
    const speed = Math.log10(Math.max(distance / (timeS[to]! - timeS[knots[index]!]!), FLOOR));
    const turn = Math.atanh(((1 - FLOOR) * (dx * lastX + dy * lastY)) / distance) || 0;
    [lastX, lastY] = [dx / distance, dy / distance];
    const logs = CLASSES.map((kind) => logDensity(speed, kind.speed) + logDensity(turn, kind.turn));
    const highest = Math.max(...logs);
    const densities = logs.map((log) => Math.exp(log - highest));
    const total = densities.reduce((sum, density) => sum + density);
    return densities.map((density) => Math.log(Math.max(density / total, FLOOR)));
  });
}

function logDensity(value: number, [mean, variance]: readonly [number, number]): number {
  return -((value - mean) ** 2 / variance + Math.log(variance)) / 2;
}

function viterbi(emissions: number[][]): number[] {
  const argMax = (values: number[]): number => values.indexOf(Math.max(...values));
  const cameFrom: number[][] = [];
  let scores = emissions[0]!;
  for (const emission of emissions.slice(1)) {
    const sources = emission.map((_, to) =>
      argMax(scores.map((score, from) => score + LOG_NEXT[from]![to]!)),
    );
    scores = sources.map((from, to) => scores[from]! + LOG_NEXT[from]![to]! + emission[to]!);
    cameFrom.push(sources);
  }
  const path = [argMax(scores)];
  for (const sources of cameFrom.reverse()) path.push(sources[path.at(-1)!]!);
  return path.reverse();
}
