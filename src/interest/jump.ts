/**
 * The suspicion that one unknown jumped at one moment, by an amount not known. A Kalman filter follows such
 * a jump slowly, but the errors that it then makes have a known shape, which this matches (Willsky and Jones 1976).
 */
export class Jump {
  /** By the filter's slots: how far each estimate is still off, for a jump of 1. */
  readonly lag: Float64Array;
  private match = 0;
  private precision: number;

  constructor(
    slots: number,
    slot: number,
    readonly atS: number,
    private readonly chance: number,
    private readonly priorSd: number,
  ) {
    this.lag = new Float64Array(slots);
    this.lag[slot] = 1;
    this.precision = 1 / priorSd ** 2;
  }

  /** A reading was off by `error`, with this variance, where a jump of 1 would have put it off by `signature`. */
  weigh(signature: number, error: number, variance: number): void {
    this.match += (signature * error) / variance;
    this.precision += signature ** 2 / variance;
  }

  /** Against no jump at all. */
  odds(): number {
    const exponent = Math.min(50, this.match ** 2 / (2 * this.precision));
    return (this.chance * Math.exp(exponent)) / (this.priorSd * Math.sqrt(this.precision));
  }

  /** Its size, if it happened. */
  size(): { mean: number; variance: number } {
    return { mean: this.match / this.precision, variance: 1 / this.precision };
  }
}
