// The motion forecaster beside the baselines, on wearers that it was not fitted to.
import { least } from 'd3-array';
import { mean } from 'simple-statistics';
import { mapValues } from '../../../math/collections.js';
import type { Interval } from '../../../math/interval.js';
import { noMovement, velocityOver } from './baselines.js';
import {
  errorLines,
  type ErrorSummary,
  gainOver,
  gainText,
  meanErrors,
  overallError,
  summariseErrors,
} from './errors.js';
import { fitMotion, motionForecaster } from './forecaster.js';
import { readTraceFolder, type WearerTraces } from './read-trace.js';
import {
  actualTurn,
  type Axis,
  byAxis,
  type Forecaster,
  forecastTimes,
  type HeadTrace,
  HORIZONS_S,
  type Turn,
} from './trace.js';

type Baseline = 'no movement' | 'constant velocity';
type Method = 'head motion' | Baseline;

export interface MotionEvaluation {
  horizonsS: number[];
  errors: ErrorSummary<Method>;
  /** The one that served constant velocity best on these very traces. */
  velocityWindowS: number;
  betterBaseline: Baseline;
  /** The share of the better baseline's error, over the whole second, that the forecast takes away. */
  gain: Record<'both' | Axis, Interval>;
  wearers: { wearer: string; forecasts: number; gain: Record<'both' | Axis, number> }[];
}

export interface EvaluationOptions {
  seed?: number;
  /** What the forecasters are shown of a trace. They are still scored against the trace itself. */
  measure?: (trace: HeadTrace) => HeadTrace;
}

const STEP_S = 0.1;
const VELOCITY_WINDOWS_S = [1 / 30, 0.1, 0.25, 0.5, 1];
/** With more wearers than this, several are left out at a time. */
const MOST_FOLDS = 8;

export function evaluateMotion(
  all: readonly WearerTraces[],
  { seed, measure = (trace) => trace }: EvaluationOptions = {},
): MotionEvaluation {
  const wearers = all
    .map(({ wearer, traces }) => ({
      wearer,
      traces,
      moments: traces.flatMap((trace) => momentsOf(trace, measure(trace))),
    }))
    .filter(({ moments }) => moments.length > 0);
  if (wearers.length < 2) {
    throw new Error(
      `Leaving a wearer out takes at least two, each with an unbroken second of yaw and pitch, and there ${wearers.length === 1 ? 'is one' : 'are none'}. Each file is one wearer, and so is each sub-folder.`,
    );
  }
  const foldCount = Math.min(MOST_FOLDS, wearers.length);
  const fitted = Array.from({ length: foldCount }, (_, fold) =>
    motionForecaster(
      fitMotion(
        wearers.flatMap(({ traces }, index) => (index % foldCount === fold ? [] : traces)),
        seed,
      ),
    ),
  );
  const errorsOf = (forecasterFor: (index: number) => Forecaster): Turn[] =>
    wearers.map(({ moments }, index) =>
      meanErrors(
        moments.map(({ seen, atS, actual }) => ({ forecast: forecasterFor(index)(seen, atS)!, actual })),
      ),
    );
  const overall = (errors: Turn[]): number => mean(errors.map((wearer) => overallError(wearer)));
  const velocity = least(
    VELOCITY_WINDOWS_S.map((windowS) => ({ windowS, errors: errorsOf(() => velocityOver(windowS)) })),
    ({ errors }) => overall(errors),
  )!;
  const errors = {
    'head motion': errorsOf((index) => fitted[index % foldCount]!),
    'no movement': errorsOf(() => noMovement),
    'constant velocity': velocity.errors,
  };
  const betterBaseline = least<Baseline>(['no movement', 'constant velocity'], (name) =>
    overall(errors[name]),
  )!;
  const gainsOf = (from: number, to: number): MotionEvaluation['gain'] => {
    const [ours, theirs] = [errors['head motion'].slice(from, to), errors[betterBaseline].slice(from, to)];
    return { both: gainOver(ours, theirs), ...byAxis((axis) => gainOver(ours, theirs, [axis])) };
  };
  return {
    horizonsS: HORIZONS_S,
    errors: summariseErrors(errors),
    velocityWindowS: velocity.windowS,
    betterBaseline,
    gain: gainsOf(0, wearers.length),
    wearers: wearers.map(({ wearer, moments }, index) => ({
      wearer,
      forecasts: moments.length,
      gain: mapValues(gainsOf(index, index + 1), (gain) => gain.mean),
    })),
  };
}

function momentsOf(trace: HeadTrace, seen: HeadTrace): { seen: HeadTrace; atS: number; actual: Turn }[] {
  return forecastTimes(seen, STEP_S).flatMap((atS) => {
    const actual = actualTurn(trace, atS);
    return actual ? [{ seen, atS, actual }] : [];
  });
}

/** For a folder of head traces. */
export async function evaluateTraces(
  folder: string,
  options: EvaluationOptions = {},
): Promise<{ document: MotionEvaluation & { warnings: string[] }; lines: string[] }> {
  const warnings: string[] = [];
  const wearers = await readTraceFolder(folder, (warning) => warnings.push(warning));
  const evaluation = evaluateMotion(wearers, options);
  const unscored = wearers.filter(
    ({ wearer }) => !evaluation.wearers.some((scored) => scored.wearer === wearer),
  );
  warnings.push(
    ...unscored.map(({ wearer }) => `${wearer} has no unbroken second of yaw and pitch. It is left out.`),
  );
  return { document: { ...evaluation, warnings }, lines: evaluationLines(evaluation) };
}

export function evaluationLines({
  errors,
  velocityWindowS,
  betterBaseline,
  gain,
  wearers,
}: MotionEvaluation): string[] {
  const percent = (mean: number): string => gainText({ mean, low: null, high: null });
  return [
    `Forecasts from head motion alone, for ${wearers.length} wearers, each by a model fitted to the others.`,
    '',
    ...errorLines(errors),
    `Constant velocity looks back ${velocityWindowS.toFixed(2)} s, which served it best.`,
    `Less error than "${betterBaseline}" over the second: ${gainText(gain.both)}; yaw ${gainText(gain.yawDeg)}, pitch ${gainText(gain.pitchDeg)}.`,
    ...wearers.map(
      ({ wearer, gain }) =>
        `  ${wearer}: ${percent(gain.both)}; yaw ${percent(gain.yawDeg)}, pitch ${percent(gain.pitchDeg)}`,
    ),
  ];
}
