import { ForecastCorrection } from '../interest/forecast-correction.js';
import type { Forecast } from '../interest/forecast.js';
import { type Audience, audienceAround, type AudienceTrace } from './audience.js';
import type { Forecaster } from './forecaster.js';
import { byViewer, type Viewing, visitSteps } from './viewing.js';

export interface ForecastOptions {
  /** Other viewers' responses to the same clips. */
  audience?: Audience;
  /** False gives the network's own forecast, with no correction for the viewer. */
  learnViewer?: boolean;
}

export interface ViewingForecast {
  viewing: Viewing;
  /** Of the step at the forecast's origin. */
  index: number;
  forecast: Forecast;
}

/** A forecast every half second, each from no later pupil than its origin, as in a live session. */
export async function* forecastViewings(
  forecaster: Forecaster,
  viewings: readonly Viewing[],
  { audience, learnViewer = true }: ForecastOptions = {},
): AsyncGenerator<ViewingForecast> {
  for (const own of byViewer(viewings)) {
    const correction = new ForecastCorrection();
    let trace: AudienceTrace | null = null;
    for (const { viewing, index, step, request } of visitSteps(own)) {
      if (index === 0) {
        correction.restart();
        trace = audience?.traceFor(viewing) ?? null;
      }
      correction.observe(step);
      if (!request) continue;
      const forecast = await forecaster.forecast(request, audienceAround(trace, index));
      yield { viewing, index, forecast: learnViewer ? correction.correct(forecast) : forecast };
    }
  }
}
