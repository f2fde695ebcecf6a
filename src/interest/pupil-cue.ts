import type { PupilUnit } from '../gaze/sample.js';
import { type EyeStep, lagRate, STEPS_PER_S } from '../gaze/step.js';
import type { Estimate } from './estimate.js';
import type { Kalman } from './kalman.js';
import { Sum, Unknown } from './sum.js';
import { Lazy } from './lazy.js';
import { type Light, LIGHT_TERMS, LightReflex } from './light-reflex.js';
import { NoiseLevel } from './noise-level.js';
import type { LightResponse } from './profile.js';
import type { Showing } from './showing.js';

/** Cognitive effects are 0.1 to 0.5 mm. This sets the scale on which a clear favourite is 1. */
const MM_PER_INTEREST = 0.2;
const UNREST_SD_MM = 0.28;
const UNREST_S = 1.8;
const SWELL = { sdMm: 0.24, memoryS: 30 };
const DRIFT = { sdMm: 0.27, memoryS: 600 };
const TRACKER_SD_MM = 0.09;
/** A pupil in pixels is scaled so that its first seconds average this. */
const TYPICAL_PUPIL_MM = 4;
const SCALING_STEPS = 2 * STEPS_PER_S;
/** Interest reaches the pupil through two lags of this length: about a second in all (Hoeks and Levelt 1993). */
const INTEREST_LAG_RATE = lagRate(0.6);
/** After a spell of unknown light, the pupil still answers to that for a while. */
const SETTLING_STEPS = 2 * STEPS_PER_S;
/** A returning viewer sits in other light, so what was saved is trusted only so far. */
const LEAST_SAVED_SD_SHARE = 0.4;

/** The pupil as light response + drift + noise + interest, all learnt together. It works in mm. */
export class PupilCue {
  mmPerUnit = 1;
  private readonly reflex = new LightReflex();
  private readonly lightWeights: Unknown[];
  private readonly resting = new Unknown(TYPICAL_PUPIL_MM, 1.5);
  // Three speeds of wander, about as large as in the CEAP-360VR recordings.
  private readonly drift = new Unknown(0, DRIFT.sdMm, DRIFT.memoryS);
  private readonly swell = new Unknown(0, SWELL.sdMm, SWELL.memoryS);
  private readonly unrest = new Unknown(0, UNREST_SD_MM, UNREST_S);
  /** Colour and contrast move the pupil too, and the same way at each showing. */
  private readonly clipBias = new Lazy(() => new Unknown(0, 0.025));
  private readonly noise = new NoiseLevel(0.4);
  private readonly firstPixels: number[] = [];
  private lagged: { showing: Showing; early: number; felt: number; total: number }[] = [];
  private unsettledSteps = 0;
  private readonly second = { weight: 0, pupilMm: 0, shapes: LIGHT_TERMS.map(() => 0) };

  constructor(
    private readonly filter: Kalman,
    readonly unit: PupilUnit,
    private readonly correctsLight: boolean,
    saved: LightResponse | null,
  ) {
    this.lightWeights = LIGHT_TERMS.map(({ name, mean, sd }) => {
      const known = saved?.[name];
      return new Unknown(known?.mean ?? mean, known ? Math.max(known.sd, LEAST_SAVED_SD_SHARE * sd) : sd);
    });
  }

  /** Takes one step. Returns what light and drift alone predict, in the stream's unit, if that is known. */
  step(eyes: EyeStep, light: Light | null, showing: Showing | null, cut: boolean): number | null {
    if (light) this.reflex.step(light, cut, eyes.blinked);
    this.unsettledSteps = light ? Math.max(0, this.unsettledSteps - 1) : SETTLING_STEPS;
    if (showing && this.lagged.at(-1)?.showing !== showing) {
      this.lagged.push({ showing, early: 0, felt: 0, total: 0 });
    }
    const scaled = this.isScaled(eyes.pupil);
    const weight = eyes.pupil !== null && scaled && this.unsettledSteps === 0 ? eyes.pupilQuality : 0;
    for (const lag of this.lagged) {
      lag.early += (Number(lag.showing === showing) - lag.early) * INTEREST_LAG_RATE;
      lag.felt += (lag.early - lag.felt) * INTEREST_LAG_RATE;
      lag.total += weight * lag.felt;
    }
    if (weight > 0) {
      const { second } = this;
      second.weight += weight;
      second.pupilMm += weight * eyes.pupil! * this.mmPerUnit;
      for (let term = 0; term < LIGHT_TERMS.length; term++) {
        second.shapes[term]! += weight * this.reflex.shapes[term]!;
      }
    }
    const known = this.unsettledSteps === 0 && this.resting.slot >= 0;
    return known ? this.withoutInterestMm(this.reflex) / this.mmPerUnit : null;
  }

  /** Learns from the last second. False if it held too little. */
  update(): boolean {
    const { second } = this;
    const measured = second.weight >= 2;
    if (measured) {
      const sum = new Sum().add(this.resting).add(this.drift).add(this.swell).add(this.unrest);
      if (this.correctsLight) {
        this.lightWeights.forEach((weight, term) => sum.add(weight, second.shapes[term]! / second.weight));
      }
      for (const { showing, total } of this.lagged.slice(-3)) {
        sum.addSum(showing.interest(), (MM_PER_INTEREST * total) / second.weight);
        sum.add(this.clipBias.get(showing.clipId), total / second.weight);
      }
      const variance = ((TRACKER_SD_MM * this.noise.multiple) ** 2 * STEPS_PER_S) / second.weight;
      this.noise.learn(this.filter.observe(sum, second.pupilMm / second.weight, variance));
      this.unrest.priorSd = UNREST_SD_MM * this.noise.multiple;
    }
    second.weight = second.pupilMm = 0;
    second.shapes.fill(0);
    this.lagged = this.lagged.filter(({ early, felt }) => early + felt > 0.03);
    for (const lag of this.lagged) lag.total = 0;
    return measured;
  }

  /** A pupil beyond light and drift, in the stream's unit, on the scale of interest. */
  asInterest(correctedPupil: number): number {
    return (correctedPupil * this.mmPerUnit) / MM_PER_INTEREST;
  }

  /** The spread of one moment's reading, on the scale of interest. */
  readingSd(): number {
    return Math.hypot(this.unrest.priorSd, this.swell.priorSd) / MM_PER_INTEREST;
  }

  /** What light and drift alone predict for each coming step, in the stream's unit. */
  lookAhead(coming: readonly { light: Light; cut: boolean }[]): number[] {
    const reflex = this.reflex.fork();
    return coming.map(({ light, cut }) => {
      reflex.step(light, cut);
      return this.withoutInterestMm(reflex) / this.mmPerUnit;
    });
  }

  /** Per tenfold rise in light, in the stream's unit. */
  slope(): Estimate {
    const { mean, sd } = this.filter.estimate(new Sum().add(this.lightWeights[0]!));
    return { mean: mean / this.mmPerUnit, sd: sd / this.mmPerUnit };
  }

  /** Null until the pupil has been measured. */
  save(): LightResponse | null {
    if (this.lightWeights[0]!.slot < 0) return null;
    const estimates = this.lightWeights.map((weight) => this.filter.estimate(new Sum().add(weight)));
    return Object.fromEntries(LIGHT_TERMS.map(({ name }, term) => [name, estimates[term]!]));
  }

  private withoutInterestMm({ shapes }: LightReflex): number {
    let pupilMm = this.resting.mean + this.drift.mean;
    if (!this.correctsLight) return pupilMm;
    for (let term = 0; term < shapes.length; term++) pupilMm += this.lightWeights[term]!.mean * shapes[term]!;
    return pupilMm;
  }

  private isScaled(pupil: number | null): boolean {
    if (this.unit === 'mm' || this.firstPixels.length === SCALING_STEPS) return true;
    if (pupil !== null && this.firstPixels.push(pupil) === SCALING_STEPS) {
      this.mmPerUnit = (TYPICAL_PUPIL_MM * SCALING_STEPS) / this.firstPixels.reduce((a, b) => a + b);
    }
    return false;
  }
}
