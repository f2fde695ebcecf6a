import type { PupilUnit } from '../gaze/sample.js';
import { type EyeStep, STEPS_PER_S } from '../gaze/step.js';
import type { Belief } from '../interest/belief.js';
import type { ForecastCorrection } from '../interest/forecast-correction.js';
import { type ForecastRequest, ForecastWindow } from '../interest/forecast-window.js';
import type { Forecast } from '../interest/forecast.js';
import type { Light } from '../interest/light-reflex.js';

/** Answers that take longer than this many requests are no longer news. */
const AWAITED_REQUESTS = 3;
/** The pupil that a forecast is compared with is the mean over about this long. */
const RECENT_S = 2;

export type ComingLight = { light: Light; cut: boolean }[];

/** Asks for forecasts of one stream's pupil, and reads the answers for a fall in attention. */
export class Forecasting {
  private readonly window: ForecastWindow;
  private readonly awaited: { originS: number; recent: number; lightPupil: number[] }[] = [];
  private recentCorrected = 0;

  constructor(
    private readonly unit: PupilUnit,
    private readonly belief: Belief,
    private readonly correction: ForecastCorrection,
  ) {
    this.window = new ForecastWindow(unit);
    correction.restart();
  }

  step(eyes: EyeStep, light: Light | null, correctedPupil: number | null): void {
    this.window.push(eyes, light?.aroundGaze ?? null);
    this.correction.observe(eyes);
    if (correctedPupil === null) return;
    this.recentCorrected += (correctedPupil - this.recentCorrected) / (RECENT_S * STEPS_PER_S);
  }

  request(coming: ComingLight | null): ForecastRequest | null {
    const request = this.window.request(coming && coming.map(({ light }) => light.aroundGaze));
    if (request && coming) {
      const lightPupil = this.belief.pupil!.lookAhead(coming);
      if (
        this.awaited.push({ originS: request.originS, recent: this.recentCorrected, lightPupil }) >
        AWAITED_REQUESTS
      ) {
        this.awaited.shift();
      }
    }
    return request;
  }

  /** The forecast, corrected for this viewer. Null if it answers an earlier stream. */
  receive(answer: Forecast): Forecast | null {
    if (answer.unit !== this.unit) return null;
    const forecast = this.correction.correct(answer);
    const asked = this.awaited.find(({ originS }) => originS === forecast.originS);
    if (asked) {
      const pupil = this.belief.pupil!;
      this.belief.watch.foresee(forecast, pupil.asInterest(asked.recent), (value, steps) =>
        pupil.asInterest(value - asked.lightPupil[Math.min(steps, asked.lightPupil.length) - 1]!),
      );
    }
    return forecast;
  }
}
