// The baselines of the protocol. They share no code with the product.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { FOLDS, foldsOf, TARGET_STEPS, type Trace, windowMean } from './protocol.js';

const BLOCK_EDGES = [0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100];

/** The forecast for each of `TARGET_STEPS`, from this origin. */
export type Predict = (trace: Trace, origin: number) => number[];

export const persistence: Predict = ({ held }, origin) => TARGET_STEPS.map(() => held[origin]);

export const runningMean: Predict = ({ held }, origin) => TARGET_STEPS.map(() => windowMean(held, origin));

/** Ridge autoregression, fitted for each fold on the other viewers and, for `newClips`, the other clips. */
export function crossValidatedRidge(traces: Trace[], inMm: boolean, newClips = false): Predict {
  const viewerFold = foldsOf(traces.map(({ viewer }) => viewer));
  const clipFold = foldsOf(traces.map(({ clip }) => clip));
  const fits = new Map<number, Predict>();
  return (trace, origin) => {
    const [viewers, clips] = [viewerFold.get(trace.viewer), newClips ? clipFold.get(trace.clip) : -1];
    const key = clips * FOLDS + viewers;
    if (!fits.has(key)) {
      const others = traces.filter(
        ({ viewer, clip }) => viewerFold.get(viewer) !== viewers && clipFold.get(clip) !== clips,
      );
      fits.set(key, fitRidge(others, inMm));
    }
    return fits.get(key)(trace, origin);
  };
}

function fitRidge(traces: Trace[], inMm: boolean): Predict {
  const describe = ({ held }: Trace, origin: number) => {
    const mean = windowMean(held, origin);
    const scale = inMm ? 1 : mean / 100;
    const blocks = BLOCK_EDGES.slice(1).map((back, index) => {
      const block = held.slice(origin + 1 - back, origin + 1 - BLOCK_EDGES[index]);
      return (block.reduce((sum, value) => sum + value) / block.length - mean) / scale;
    });
    return { mean, scale, terms: inMm ? [...blocks, mean] : blocks };
  };
  const rows = traces.flatMap((trace) =>
    trace.origins.map((origin) => ({ trace, origin, ...describe(trace, origin) })),
  );
  const models = TARGET_STEPS.map((ahead) => {
    const known = rows.filter(({ trace, origin }) => !Number.isNaN(trace.pupil[origin + ahead]));
    const x = new Matrix(known.map(({ terms }) => terms));
    const y = Matrix.columnVector(
      known.map(({ trace, origin, mean, scale }) => (trace.pupil[origin + ahead] - mean) / scale),
    );
    const [centres, spreads] = [x.mean('column'), x.standardDeviation('column', { unbiased: false })];
    const xt = x.subRowVector(centres).divRowVector(spreads).transpose();
    const gram = xt.mmul(x).add(Matrix.eye(x.columns).mul(0.01 * x.rows));
    const weights = new CholeskyDecomposition(gram).solve(xt.mmul(y)).to1DArray();
    const intercept = y.mean();
    return (terms: number[]) =>
      terms.reduce(
        (sum, term, index) => sum + (weights[index] * (term - centres[index])) / spreads[index],
        intercept,
      );
  });
  return (trace, origin) => {
    const { mean, scale, terms } = describe(trace, origin);
    return models.map((model) => mean + scale * model(terms));
  };
}
