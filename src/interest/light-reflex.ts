import { lagRate } from '../gaze/step.js';

/** Linear luminance, 0..1. */
export interface Light {
  mean: number;
  aroundGaze: number;
}

/**
 * The shapes whose weighted sum is the pupil's response to light, with each weight's population prior in mm.
 * The first is the usual response per tenfold rise in light. The others let a viewer depart from it.
 */
export const LIGHT_TERMS = [
  { name: 'slope', mean: -0.95, sd: 0.45 },
  { name: 'curvature', mean: 0.15, sd: 0.2 },
  { name: 'quicker', mean: 0, sd: 0.3 },
  { name: 'slower', mean: 0, sd: 0.3 },
  { name: 'adaptation', mean: 0, sd: 0.15 },
  { name: 'aroundGaze', mean: -0.3, sd: 0.5 },
  { name: 'afterCut', mean: -0.05, sd: 0.15 },
  { name: 'longAfterCut', mean: 0, sd: 0.15 },
  { name: 'afterChange', mean: 0, sd: 0.2 },
  { name: 'afterBlink', mean: -0.03, sd: 0.1 },
] as const;

const MID_GREY = 0.18;
/** The room's light and the screen's own black, as a share of the screen's white. */
const BLACK = 0.02;
// The pupil narrows within a second and widens over several (Mathôt 2018).
const USUAL = { brightening: lagRate(0.4), darkening: lagRate(1.6) };
const SLOW = { brightening: lagRate(0.9), darkening: lagRate(4) };
const QUICK_RATE = lagRate(0.35);
const ADAPTATION_RATE = lagRate(15);
const TRANSIENT_RATE = lagRate(0.6);
const LONG_TRANSIENT_RATE = lagRate(1.6);

/** Turns the light on screen, a tenth of a second at a time, into the shapes of `LIGHT_TERMS`. */
export class LightReflex {
  readonly shapes: number[] = LIGHT_TERMS.map(() => 0);
  private started = false;
  // The reflex starts about 0.2 s late.
  private newest = 0;
  private waiting = 0;
  private usual = 0;
  private quick = 0;
  private slow = 0;
  private adapted = 0;
  private aroundGaze = 0;
  private cutPulse = 0;
  private longCutPulse = 0;
  private changePulse = 0;
  private blinkPulse = 0;

  step(light: Light, cut: boolean, blinked = false): void {
    const level = logLight(light.mean);
    if (!this.started) {
      this.newest = this.waiting = this.usual = this.quick = this.slow = this.adapted = level;
      this.started = true;
    }
    const felt = this.waiting;
    this.changePulse +=
      Math.E * Math.abs(level - this.newest) * Number(cut) - TRANSIENT_RATE * this.changePulse;
    this.cutPulse += Math.E * Number(cut) - TRANSIENT_RATE * this.cutPulse;
    this.blinkPulse += Math.E * Number(blinked) - TRANSIENT_RATE * this.blinkPulse;
    this.longCutPulse += Math.E * Number(cut) - LONG_TRANSIENT_RATE * this.longCutPulse;
    this.waiting = this.newest;
    this.newest = level;
    this.usual += (felt - this.usual) * (felt > this.usual ? USUAL.brightening : USUAL.darkening);
    this.slow += (felt - this.slow) * (felt > this.slow ? SLOW.brightening : SLOW.darkening);
    this.quick += (felt - this.quick) * QUICK_RATE;
    this.adapted += (this.usual - this.adapted) * ADAPTATION_RATE;
    this.aroundGaze += (logLight(light.aroundGaze) - level - this.aroundGaze) * TRANSIENT_RATE;

    const { shapes } = this;
    shapes[0] = this.usual;
    shapes[1] = this.usual ** 2;
    shapes[2] = this.quick - this.usual;
    shapes[3] = this.slow - this.usual;
    shapes[4] = this.adapted - this.usual;
    shapes[5] = this.aroundGaze;
    shapes[6]! += (this.cutPulse - shapes[6]!) * TRANSIENT_RATE;
    shapes[7]! += (this.longCutPulse - shapes[7]!) * LONG_TRANSIENT_RATE;
    shapes[8]! += (this.changePulse - shapes[8]!) * TRANSIENT_RATE;
    shapes[9]! += (this.blinkPulse - shapes[9]!) * TRANSIENT_RATE;
  }

  /** A copy, to run ahead on frames not yet shown. */
  fork(): LightReflex {
    return Object.assign(new LightReflex(), this, { shapes: [...this.shapes] });
  }
}

/** In tenfold steps from mid grey. */
function logLight(luminance: number): number {
  return Math.log10((luminance + BLACK) / (MID_GREY + BLACK));
}
