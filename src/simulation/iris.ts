import { around } from '../math/draws.js';
import type { Random } from '../math/random.js';
import { clamp } from '../math/scalar.js';
import { LOOKS_PER_S } from './viewer.js';
import { Wander } from './wander.js';

/** How much wider a fresh favourite makes the pupil than an ordinary clip. */
const INTEREST_MM = 0.2;

// Together these have the variogram of CEAP-360VR's pupil, less its light response, from 0.1 s to 40 s.
const NOISE = [
  { sdMm: 0.14, memoryS: 0.15 },
  { sdMm: 0.26, memoryS: 1.2 },
  { sdMm: 0.185, memoryS: 4 },
  { sdMm: 0.32, memoryS: 100 },
];
const TRACKER_JITTER_MM = 0.028;
const DROWSINESS_MM = 0.3;
const DROWSINESS_HALF_S = 600;

const REFLEX_DELAY_LOOKS = 15;
const CONSTRICT_S = 0.35;
const DILATE_S = 1.5;
const AROUSAL_STAGE_S = 0.5;
const FLINCH_STAGE_S = 0.55;
const CUT_FLINCH_MM = 0.15;
const BLINK_FLINCH_MM = 0.08;

const MID_GREY = 0.18;

/** The settled pupil by Moon and Spencer's formula (1944), for a screen that fills part of a dim room. */
export function settledPupilMm(luminance: number): number {
  return 4.9 - 3 * Math.tanh(0.4 * Math.log10(0.3 + 40 * luminance));
}

/** One person's pupil: a light reflex that closes faster than it opens, arousal, drowsiness and noise. */
export class Iris {
  private readonly greyMm: number;
  private readonly lightGain: number;
  private readonly noise: Wander[];
  private readonly reflexDelay = new Float64Array(REFLEX_DELAY_LOOKS);
  private readonly arousal = new TwoStageLag(AROUSAL_STAGE_S);
  private readonly flinch = new TwoStageLag(FLINCH_STAGE_S);
  private looks = 0;
  private luminance = NaN;
  private settledMm = 0;
  private lightMm = 0;
  private flinchMm = 0;

  /** `lightGain` scales the light reflex. Left out, it is drawn, as it differs between people. */
  constructor(
    private readonly random: Random,
    lightGain?: number,
  ) {
    const drawnGain = around(random, 1.1, 0.15);
    this.lightGain = lightGain ?? drawnGain;
    this.greyMm = around(random, 3.9, 0.11);
    const noisiness = around(random, 0.98, 0.16);
    this.noise = NOISE.map(({ sdMm, memoryS }) => new Wander(random, sdMm * noisiness, memoryS));
  }

  /** Any sudden change of picture constricts briefly, even one to a darker shot. */
  noticeCut(): void {
    this.flinchMm += CUT_FLINCH_MM;
  }

  noticeBlink(): void {
    this.flinchMm += BLINK_FLINCH_MM;
  }

  /** The measured diameter one look later. */
  next(luminance: number, enjoyment: number): number {
    const elapsedS = this.looks / LOOKS_PER_S;
    // This scale makes a single impulse peak at its own size.
    const impulse = this.flinchMm * Math.E * FLINCH_STAGE_S * LOOKS_PER_S;
    this.flinchMm = 0;
    let diameterMm =
      this.greyMm +
      this.reflexMm(luminance) +
      this.arousal.next(INTEREST_MM * enjoyment) -
      this.flinch.next(impulse) -
      (DROWSINESS_MM * elapsedS) / (elapsedS + DROWSINESS_HALF_S) +
      TRACKER_JITTER_MM * this.random.normal();
    for (const part of this.noise) diameterMm += part.next();
    this.looks++;
    return clamp(diameterMm, 1.6, 8.5);
  }

  private reflexMm(luminance: number): number {
    if (luminance !== this.luminance) {
      this.luminance = luminance;
      this.settledMm = this.lightGain * (settledPupilMm(luminance) - settledPupilMm(MID_GREY));
    }
    if (this.looks === 0) this.reflexDelay.fill((this.lightMm = this.settledMm));
    const slot = this.looks % REFLEX_DELAY_LOOKS;
    const gapMm = this.reflexDelay[slot]! - this.lightMm;
    this.reflexDelay[slot] = this.settledMm;
    return (this.lightMm += gapMm / (LOOKS_PER_S * (gapMm < 0 ? CONSTRICT_S : DILATE_S)));
  }
}

class TwoStageLag {
  private first = 0;
  private second = 0;

  constructor(private readonly stageS: number) {}

  next(input: number): number {
    const share = 1 / (LOOKS_PER_S * this.stageS);
    this.first += share * (input - this.first);
    return (this.second += share * (this.first - this.second));
  }
}
