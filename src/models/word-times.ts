// When each word was said: dynamic time warping of Whisper's attention, then trimming to where there is sound.
import { quantile } from 'simple-statistics';
import { MEL_HOP_S, type Spectrogram } from './log-mel.js';

const SMOOTHING_REACH = 3;
/** In powers of ten: a frame is quiet this far below the loudest, or this close to the background. */
const QUIET_BELOW_PEAK = 3.5;
const QUIET_ABOVE_BACKGROUND = 0.5;
const BACKGROUND_QUANTILE = 0.05;
/** Longer than the closure of a stop consonant. */
const LEAST_PAUSE_FRAMES = 0.15 / MEL_HOP_S;

/** The step at which each token begins. `attention` is by token, head and step; only the first `steps` hold sound. */
export function alignTokens(attention: Float32Array[][], steps: number): number[] {
  const affinity = attention.map(() => new Float32Array(steps));
  attention[0]!.forEach((_, head) => {
    standardise(attention.map((heads) => heads[head]!.slice(0, steps))).forEach((row, token) => {
      for (let step = 0; step < steps; step++) {
        const near = row.slice(Math.max(0, step - SMOOTHING_REACH), step + SMOOTHING_REACH + 1).sort();
        affinity[token]![step]! += near[near.length >> 1]!;
      }
    });
  });

  // Each cell becomes the sum along the best path to it that never goes back in time or in the text.
  const total = (token: number, step: number): number => affinity[token]?.[step] ?? -Infinity;
  const bestBefore = (token: number, step: number): number =>
    Math.max(total(token - 1, step - 1), total(token - 1, step), total(token, step - 1));
  affinity.forEach((row, token) => {
    for (let step = token === 0 ? 1 : 0; step < steps; step++) row[step]! += bestBefore(token, step);
  });
  const starts = attention.map(() => 0);
  for (let [token, step] = [attention.length - 1, steps - 1]; token > 0;) {
    starts[token] = step;
    const best = bestBefore(token, step);
    if (best === total(token - 1, step - 1)) [token, step] = [token - 1, step - 1];
    else if (best === total(token, step - 1) && step > 0) step--;
    else token--;
  }
  return starts;
}

/** In place: each row sums to 1, and then each column has mean 0 and deviation 1. */
function standardise(rows: Float32Array[]): Float32Array[] {
  for (const row of rows) {
    const sum = row.reduce((a, b) => a + b) || 1;
    for (let step = 0; step < row.length; step++) row[step]! /= sum;
  }
  for (let step = 0; step < rows[0]!.length; step++) {
    const mean = rows.reduce((sum, row) => sum + row[step]!, 0) / rows.length;
    const deviation =
      Math.sqrt(rows.reduce((sum, row) => sum + (row[step]! - mean) ** 2, 0) / rows.length) || 1;
    for (const row of rows) row[step] = (row[step]! - mean) / deviation;
  }
  return rows;
}

/** log10 of each frame's power. */
export function frameLevels({ values, frames, bands }: Spectrogram): number[] {
  return Array.from({ length: frames }, (_, frame) =>
    Math.log10(
      values.subarray(frame * bands, (frame + 1) * bands).reduce((sum, value) => sum + 10 ** value, 0),
    ),
  );
}

export function quietLevel(levels: number[]): number {
  return Math.max(
    Math.max(...levels) - QUIET_BELOW_PEAK,
    quantile(levels, BACKGROUND_QUANTILE) + QUIET_ABOVE_BACKGROUND,
  );
}

/** Alignment gives every pause to some word. The function returned finds a span's longest stretch of sound. */
export function pauseTrimmer(levels: number[]): (from: number, to: number) => [number, number] {
  const quiet = quietLevel(levels);
  return (from, to) => {
    const stretches: [number, number][] = [];
    for (let frame = from; frame < to; frame++) {
      if (!(levels[frame]! > quiet)) continue;
      const last = stretches.at(-1);
      if (last && frame - last[1] < LEAST_PAUSE_FRAMES) last[1] = frame + 1;
      else stretches.push([frame, frame + 1]);
    }
    return stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0]))[0] ?? [from, to];
  };
}
