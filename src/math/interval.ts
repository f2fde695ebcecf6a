import { mean, sampleStandardDeviation } from 'simple-statistics';

/** An estimate with its 95% confidence interval, which one observation cannot give. */
export interface Interval {
  mean: number;
  low: number | null;
  high: number | null;
}

/** Student's interval for the mean of independent values. */
export function meanInterval(values: number[]): Interval {
  return around(mean(values), values);
}

/** The interval for mean(numerators) / mean(denominators), paired by index, by the delta method. */
export function ratioInterval(numerators: number[], denominators: number[]): Interval {
  const denominator = mean(denominators);
  const ratio = mean(numerators) / denominator;
  return around(
    ratio,
    numerators.map((value, index) => (value - ratio * denominators[index]!) / denominator),
  );
}

function around(centre: number, influences: number[]): Interval {
  const count = influences.length;
  if (count < 2) return { mean: centre, low: null, high: null };
  const margin = (studentQuantile(count - 1) * sampleStandardDeviation(influences)) / Math.sqrt(count);
  return { mean: centre, low: centre - margin, high: centre + margin };
}

/** The 97.5th percentile. Past the table, a Cornish–Fisher series is within 0.005. */
export function studentQuantile(freedom: number): number {
  return (
    [12.706, 4.303, 3.182, 2.776][freedom - 1] ??
    1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3
  );
}
