import { sampleCorrelation } from 'simple-statistics';

const FEWEST_POINTS = 8;

/** A viewer's values by the footage's time. */
export type Trace = Map<number, number>;

/** Each trace's correlation with the mean of the others (Madsen et al. 2021). Null where too little is shared. */
export function agreementWithOthers(traces: readonly Trace[]): (number | null)[] {
  const all = new Map<number, { total: number; count: number }>();
  for (const trace of traces) {
    for (const [time, value] of trace) {
      const { total, count } = all.get(time) ?? { total: 0, count: 0 };
      all.set(time, { total: total + value, count: count + 1 });
    }
  }
  return traces.map((trace) => {
    const [own, others]: [number[], number[]] = [[], []];
    for (const [time, value] of trace) {
      const { total, count } = all.get(time)!;
      if (count < 2) continue;
      own.push(value);
      others.push((total - value) / (count - 1));
    }
    const correlation = own.length < FEWEST_POINTS ? NaN : sampleCorrelation(own, others);
    return Number.isFinite(correlation) ? correlation : null;
  });
}
