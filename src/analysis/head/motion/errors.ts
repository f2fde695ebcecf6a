// Errors of head forecasts. Neighbouring moments are much alike, so intervals count wearers, not moments.
import { mean } from 'simple-statistics';
import { mapValues } from '../../../math/collections.js';
import { type Interval, meanInterval, ratioInterval } from '../../../math/interval.js';
import { fixed } from '../../../text/numbers.js';
import { AXES, type Axis, byAxis, HORIZONS_S, type Turn } from './trace.js';

/** For each method and axis, the mean absolute error in degrees at each of `HORIZONS_S`, and over them all. */
export type ErrorSummary<Method extends string = string> = Record<
  Method,
  Record<Axis, { horizons: Interval[]; mean: Interval }>
>;

/** The mean absolute error at each horizon. */
export function meanErrors(pairs: readonly { forecast: Turn; actual: Turn }[]): Turn {
  return byAxis((axis) =>
    HORIZONS_S.map((_, step) =>
      mean(pairs.map(({ forecast, actual }) => Math.abs(forecast[axis][step]! - actual[axis][step]!))),
    ),
  );
}

/** Takes each method's mean errors, one for each wearer. */
export function summariseErrors<Method extends string>(errors: Record<Method, Turn[]>): ErrorSummary<Method> {
  return mapValues(errors, (wearers) =>
    byAxis((axis) => ({
      horizons: HORIZONS_S.map((_, step) => meanInterval(wearers.map((wearer) => wearer[axis][step]!))),
      mean: meanInterval(wearers.map((wearer) => overallError(wearer, [axis]))),
    })),
  );
}

/** Over the whole second. */
export function overallError(errors: Turn, axes: readonly Axis[] = AXES): number {
  return mean(axes.flatMap((axis) => errors[axis]));
}

/** The share of the baseline's error that a method takes away, from their errors paired by wearer. */
export function gainOver(
  errors: readonly Turn[],
  baseline: readonly Turn[],
  axes: readonly Axis[] = AXES,
): Interval {
  const theirs = baseline.map((wearer) => overallError(wearer, axes));
  return ratioInterval(
    errors.map((wearer, index) => theirs[index]! - overallError(wearer, axes)),
    theirs,
  );
}

export function gainText({ mean, low, high }: Interval): string {
  const percent = (share: number): string => fixed(1, '', '-')(100 * share);
  return `${percent(mean)}%${low === null || high === null ? '' : ` (${percent(low)} to ${percent(high)})`}`;
}

/** A table for each axis, with a row for each method. */
export function errorLines(summary: ErrorSummary): string[] {
  const titles = { yawDeg: 'Yaw error, °', pitchDeg: 'Pitch error, °' };
  const nameWidth = Math.max(...[...Object.keys(summary), titles.pitchDeg].map((name) => name.length));
  const line = (name: string, cells: string[], last: string): string =>
    `${name.padEnd(nameWidth)}${cells.map((cell) => cell.padStart(7)).join('')}  ${last}`.trimEnd();
  return AXES.flatMap((axis) => [
    line(titles[axis], [...HORIZONS_S.map((aheadS) => `${aheadS.toFixed(1)} s`), 'mean'], '95% interval'),
    ...Object.entries(summary).map(
      ([
        method,
        {
          [axis]: { horizons, mean },
        },
      ]) =>
        line(
          method,
          [...horizons, mean].map((error) => error.mean.toFixed(2)),
          mean.low === null || mean.high === null
            ? ''
            : `${Math.max(0, mean.low).toFixed(2)} to ${mean.high.toFixed(2)}`,
        ),
    ),
    '',
  ]);
}
