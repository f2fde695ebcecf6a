// A small Bayesian regression for each horizon, from the forecast's cues to what the network got wrong.
// It starts at no correction, and learns only from outcomes that have already happened.
import type { EyeStep } from '../gaze/step.js';
import { clamp } from '../math/scalar.js';
import { dot } from '../math/vector.js';
import { type Forecast, HORIZON_STEPS, INTERVAL_SHARE, stepNumber, WINDOW_STEPS } from './forecast.js';

const VERSION = 1;
/** How far viewers differ in each weight: constant, network, light, brightening, audience, then the pupil cues. */
const PRIOR_SD = [0.002, 0.15, 0.45, 1, 0.3, 0.1, 0.06, 0.05, 0.05, 0.1, 0.04];
const TERMS = PRIOR_SD.length;
/**
 * Neighbouring outcomes share their errors, so each is worth less than its interval suggests. The more the
 * interval has grown since the first horizon, the more slowly errors change, and the more they share.
 */
const OVERLAP_POWER = 3;
/** Errors beyond this many half-intervals are mostly artefacts, and count for less. */
const OUTLIER_FROM = 2;
const WIDENING_RATE = 0.004;
const MAX_LOG_WIDENING = 2;
/** A correction moves the forecast by no more than this share of the mean pupil. */
const MAX_SHIFT = 0.3;

interface HorizonFit {
  weights: number[];
  /** Row by row. */
  covariance: number[];
}

/** JSON, for a returning participant's profile. It holds no unit, so it serves millimetres and pixels. */
export interface SavedCorrection {
  version: number;
  horizons: HorizonFit[];
  logWidening: number;
}

interface Awaited {
  horizon: number;
  terms: number[];
  mean: number;
  network: number;
  halfInterval: number;
  overlap: number;
  low: number;
  high: number;
}

export class ForecastCorrection {
  private readonly horizons: HorizonFit[];
  private logWidening: number;
  /** By the step that will tell the outcome. */
  private readonly awaited = new Map<number, Awaited[]>();
  private latestStep = -Infinity;
  /** Until a window has filled, the eye is still adapting to the screen, and its errors teach nothing. */
  private stepsSeen = 0;

  constructor(saved?: SavedCorrection) {
    if (saved && saved.version > VERSION) {
      throw new Error('This profile comes from a newer Fovea. Update Fovea to use it.');
    }
    const usable =
      saved?.horizons?.length === HORIZON_STEPS.length && saved.horizons.every(isWhole) ? saved : undefined;
    this.horizons = usable ? usable.horizons.map(copyFit) : HORIZON_STEPS.map(priorFit);
    this.logWidening = usable?.logWidening ?? 0;
  }

  /** Give it each step in order. A step that goes back in time drops the forecasts still awaited. */
  observe(step: Pick<EyeStep, 'timeS' | 'pupil'>): void {
    const number = stepNumber(step.timeS);
    if (number !== this.latestStep + 1) {
      for (const due of this.awaited.keys()) {
        if (due < number || number <= this.latestStep) this.awaited.delete(due);
      }
    }
    this.latestStep = number;
    this.stepsSeen++;
    const due = this.awaited.get(number);
    if (!due) return;
    this.awaited.delete(number);
    if (step.pupil !== null) for (const outcome of due) this.learn(outcome, step.pupil);
  }

  /** Drops the forecasts still awaited, as between two separate viewings. */
  restart(): void {
    this.awaited.clear();
    this.stepsSeen = 0;
    this.latestStep = -Infinity;
  }

  correct({ cues, ...forecast }: Forecast): Forecast {
    if (!cues) return forecast;
    const { mean } = cues;
    const widening = Math.exp(this.logWidening);
    const corrected: Forecast = { ...forecast, pupil: [], low: [], high: [] };
    this.horizons.forEach(({ weights }, horizon) => {
      const network = forecast.pupil[horizon]!;
      const ofHorizon = [cues.light, cues.brightening, cues.audience].map((cue) => cue?.[horizon] ?? 0);
      const terms = [1, network / mean - 1, ...ofHorizon, ...cues.pupil];
      const pupil = Math.max(network / 2, network + mean * clamp(dot(weights, terms), -MAX_SHIFT, MAX_SHIFT));
      const low = Math.max(0, pupil - widening * (network - forecast.low[horizon]!));
      const high = pupil + widening * (forecast.high[horizon]! - network);
      corrected.pupil.push(pupil);
      corrected.low.push(low);
      corrected.high.push(high);
      const due = stepNumber(forecast.originS) + HORIZON_STEPS[horizon]!;
      if (due <= this.latestStep || this.stepsSeen < WINDOW_STEPS) return;
      const overlap =
        Math.max(1, (high - low) / (corrected.high[0]! - corrected.low[0]!) || 1) ** OVERLAP_POWER;
      if (!this.awaited.has(due)) this.awaited.set(due, []);
      this.awaited
        .get(due)!
        .push({ horizon, terms, mean, network, halfInterval: (high - low) / 2, overlap, low, high });
    });
    return corrected;
  }

  save(): SavedCorrection {
    return { version: VERSION, horizons: this.horizons.map(copyFit), logWidening: this.logWidening };
  }

  private learn(awaited: Awaited, pupil: number): void {
    const { horizon, terms, mean, network, halfInterval, overlap, low, high } = awaited;
    const missed = pupil < low || pupil > high ? 1 : 0;
    const logWidening = this.logWidening + WIDENING_RATE * (missed - (1 - INTERVAL_SHARE));
    this.logWidening = clamp(logWidening, -MAX_LOG_WIDENING, MAX_LOG_WIDENING);

    const { weights, covariance } = this.horizons[horizon]!;
    const error = (pupil - network) / mean - dot(weights, terms);
    const spread = Math.max(1e-4, halfInterval / mean);
    const noise = overlap * spread ** 2 * Math.max(1, Math.abs(error) / (OUTLIER_FROM * spread));
    const lever = terms.map((_, row) => dot(terms, covariance, row * TERMS));
    const variance = noise + dot(lever, terms);
    for (let row = 0; row < TERMS; row++) {
      const gain = lever[row]! / variance;
      weights[row]! += gain * error;
      for (let column = 0; column < TERMS; column++)
        covariance[row * TERMS + column]! -= gain * lever[column]!;
    }
  }
}

function priorFit(): HorizonFit {
  return {
    weights: PRIOR_SD.map(() => 0),
    covariance: PRIOR_SD.flatMap((sd, row) => PRIOR_SD.map((_, column) => (row === column ? sd ** 2 : 0))),
  };
}

/** A damaged fit would make every forecast NaN, so the viewer is learnt afresh instead. */
function isWhole({ weights, covariance }: HorizonFit): boolean {
  return (
    weights?.length === TERMS &&
    covariance?.length === TERMS ** 2 &&
    [...weights, ...covariance].every(Number.isFinite)
  );
}

function copyFit({ weights, covariance }: HorizonFit): HorizonFit {
  return { weights: [...weights], covariance: [...covariance] };
}
