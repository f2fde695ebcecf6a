import type { GazeTrace } from './trace.js';

/** A least-squares line through part of a trace. One instance is reused, since it runs many times a step. */
export class VelocityFit {
  xDegPerS = 0;
  yDegPerS = 0;
  /** The squared speed that scatter alone would give. Infinity when there are too few samples to tell. */
  chanceSquared = Infinity;

  /** Over the samples from `from` up to but not `to`. */
  fit({ timeS, xDeg, yDeg }: GazeTrace, from: number, to: number): this {
    const count = to - from;
    let sumT = 0;
    let sumX = 0;
    let sumY = 0;
    let sumTT = 0;
    let sumTX = 0;
    let sumTY = 0;
    let sumSquares = 0;
    for (let index = from; index < to; index++) {
      const t = timeS[index]! - timeS[from]!;
      const x = xDeg[index]! - xDeg[from]!;
      const y = yDeg[index]! - yDeg[from]!;
      sumT += t;
      sumX += x;
      sumY += y;
      sumTT += t * t;
      sumTX += t * x;
      sumTY += t * y;
      sumSquares += x * x + y * y;
    }
    const spread = sumTT - (sumT * sumT) / count;
    this.xDegPerS = spread > 0 ? (sumTX - (sumT * sumX) / count) / spread : 0;
    this.yDegPerS = spread > 0 ? (sumTY - (sumT * sumY) / count) / spread : 0;
    const explained = (this.xDegPerS ** 2 + this.yDegPerS ** 2) * spread;
    const scatter = Math.max(0, sumSquares - (sumX * sumX + sumY * sumY) / count - explained);
    this.chanceSquared = count > 2 ? scatter / (count - 2) / spread : Infinity;
    return this;
  }
}
