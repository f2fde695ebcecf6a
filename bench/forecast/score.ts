import { mean } from 'simple-statistics';
import { meanInterval } from '../../src/math/interval.js';
import type { Predict } from './baselines.js';
import { TARGET_STEPS, type Trace, windowMean } from './protocol.js';

export interface Score {
  /** Pooled over all origins, at each horizon. */
  rmse: number[];
  /** Each viewer's RMSE, as a mean over the horizons. */
  byViewer: Map<string, number>;
}

/** In millimetres, or else in percent of the window's mean. */
export function score(traces: Trace[], predict: Predict, inMm: boolean): Score {
  const zeros = () => TARGET_STEPS.map(() => ({ squares: 0, count: 0 }));
  const pooled = zeros();
  const viewers = new Map<string, typeof pooled>();
  for (const trace of traces) {
    for (const origin of trace.origins) {
      if (!viewers.has(trace.viewer)) viewers.set(trace.viewer, zeros());
      const scale = inMm ? 1 : windowMean(trace.held, origin) / 100;
      predict(trace, origin).forEach((forecast, horizon) => {
        const outcome = trace.pupil[origin + TARGET_STEPS[horizon]];
        if (Number.isNaN(outcome)) return;
        for (const sums of [pooled, viewers.get(trace.viewer)]) {
          sums[horizon].squares += ((forecast - outcome) / scale) ** 2;
          sums[horizon].count++;
        }
      });
    }
  }
  const roots = (sums: typeof pooled) =>
    sums.filter(({ count }) => count > 0).map(({ squares, count }) => Math.sqrt(squares / count));
  return {
    rmse: roots(pooled),
    byViewer: new Map([...viewers].map(([viewer, sums]) => [viewer, mean(roots(sums))])),
  };
}

/** The mean change per viewer in percent, with its 95% interval over viewers. */
export function change(of: Score, against: Score, viewers = [...of.byViewer.keys()]): string {
  return withInterval(
    viewers.map((viewer) => 100 * (of.byViewer.get(viewer) / against.byViewer.get(viewer) - 1)),
  );
}

export function withInterval(values: number[]): string {
  const { mean, low, high } = meanInterval(values);
  return `${mean.toFixed(1)} (${low.toFixed(1)}, ${high.toFixed(1)})`;
}
