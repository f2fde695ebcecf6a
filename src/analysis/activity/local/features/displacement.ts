// How far and which way gaze gets in a given time. No saccade has to be found, so noise harms these least.
import { LENGTH, type Positions } from '../signal.js';
import { lengthOf, logOf, octantOf, TINY } from './views.js';

/** Means of the moves' sizes to three powers, each brought back to a size. Signed ones say which way dominates. */
interface Moves {
  typical: number;
  mean: number;
  large: number;
  smallBalance: number;
  largeBalance: number;
}

/** `lags` are in samples, rising. */
export function addDisplacements(out: number[], { x, y }: Positions, lags: readonly number[]): void {
  let before: Moves[] | undefined;
  for (const lag of lags) {
    const axes = [movesOf(x, lag), movesOf(y, lag)] as const;
    axes.forEach(({ typical, mean, large, smallBalance, largeBalance }, axis) => {
      const growth = logOf(mean) - logOf(before?.[axis]!.mean ?? 1);
      out.push(growth, logOf(mean) - logOf(typical), logOf(large) - logOf(mean), smallBalance, largeBalance);
    });
    const [across, down] = axes;
    let together = 0;
    for (let slot = lag; slot < LENGTH; slot++)
      together += (x[slot]! - x[slot - lag]!) * (y[slot]! - y[slot - lag]!);
    const slant = together / (LENGTH - lag) / ((across.large + TINY) * (down.large + TINY));
    out.push(
      logOf(across.typical + down.typical),
      logOf(across.typical) - logOf(down.typical),
      Math.abs(slant),
    );
    before = [across, down];
  }
}

/** The share of movement in each of eight directions. */
export function addDirections(out: number[], { x, y }: Positions, lags: readonly number[]): void {
  for (const lag of lags) {
    const weights = new Float64Array(8);
    let total = TINY;
    for (let slot = lag; slot < LENGTH; slot++) {
      const dx = x[slot]! - x[slot - lag]!;
      const dy = y[slot]! - y[slot - lag]!;
      const size = lengthOf(dx, dy);
      const weight = size / (size + 0.1);
      weights[octantOf(dx, dy)]! += weight;
      total += weight;
    }
    for (const weight of weights) out.push(Math.sqrt(weight / total));
  }
}

/** Whether a move tends to be followed by one the same way, as in reading and pursuit, or by a return. */
export function addPersistence(out: number[], { x, y }: Positions, lags: readonly number[]): void {
  for (const values of [x, y]) {
    for (const lag of lags) {
      let rising = 0;
      let falling = 0;
      let peaks = 0;
      let troughs = 0;
      let total = TINY;
      for (let slot = 2 * lag; slot < LENGTH; slot++) {
        const first = values[slot - lag]! - values[slot - 2 * lag]!;
        const second = values[slot]! - values[slot - lag]!;
        const weight = Math.sqrt(Math.min(Math.abs(first), Math.abs(second)));
        if (first > 0 && second > 0) rising += weight;
        else if (first > 0) peaks += weight;
        else if (second > 0) troughs += weight;
        else falling += weight;
        total += weight;
      }
      out.push(rising / total, falling / total, (peaks - troughs) / total);
    }
  }
}

/** The only features in degrees, and so the only ones that depend on scale. */
export function addSizes(
  out: number[],
  { x, y }: Positions,
  spreadDeg: number,
  lags: readonly number[],
): void {
  for (const lag of lags) {
    for (const { typical, large } of [movesOf(x, lag), movesOf(y, lag)])
      out.push(logOf(typical) + Math.log(spreadDeg), logOf(large) + Math.log(spreadDeg));
  }
}

function movesOf(values: Float64Array, lag: number): Moves {
  let roots = 0;
  let sizes = 0;
  let squares = 0;
  let signedRoots = 0;
  let signedSquares = 0;
  for (let slot = lag; slot < LENGTH; slot++) {
    const move = values[slot]! - values[slot - lag]!;
    const size = Math.abs(move);
    const root = Math.sqrt(size);
    roots += root;
    sizes += size;
    squares += size * size;
    signedRoots += move / (root + 1e-9);
    signedSquares += move * size;
  }
  const count = LENGTH - lag;
  return {
    typical: (roots / count) ** 2,
    mean: sizes / count,
    large: Math.sqrt(squares / count),
    smallBalance: signedRoots / (roots + TINY),
    largeBalance: signedSquares / (squares + TINY ** 2),
  };
}
