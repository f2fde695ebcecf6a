import { ForecastCorrection } from '../interest/forecast-correction.js';
import { STEPS_PER_S } from '../gaze/step.js';
import type { History } from '../interest/forecast-history.js';
import { type ForecastRequest, ForecastWindow } from '../interest/forecast-window.js';
import type { Forecast } from '../interest/forecast.js';
import type { Audience } from './audience.js';
import type { Forecaster } from './forecaster.js';
import { contextAlong, type ContextAt } from './recorded-context.js';
import { byViewer, type Viewing, visitSteps } from './viewing.js';

export interface ForecastOptions {
  /** Other viewers' responses to the same clips. */
  audience?: Audience;
  /**
   * What is learnt of the viewer as they watch. `means` keeps the long-run means but makes no correction, and
   * `nothing` forecasts from the last 10 s alone.
   */
  learn?: 'all' | 'means' | 'nothing';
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
  { audience, learn = 'all' }: ForecastOptions = {},
): AsyncGenerator<ViewingForecast> {
  for (const own of byViewer(viewings)) {
    const correction = new ForecastCorrection();
    let contextAt!: ContextAt;
    for (const { viewing, index, step, request } of visitSteps(own)) {
      if (index === 0) {
        correction.restart();
        contextAt = contextAlong(viewing, audience?.traceFor(viewing) ?? null, forecaster.card.films);
      }
      correction.observe(step);
      if (!request) continue;
      if (learn === 'nothing') request.history = historyOfWindow(request);
      const forecast = await forecaster.forecast(request, contextAt(index));
      yield { viewing, index, forecast: learn === 'all' ? correction.correct(forecast) : forecast };
    }
  }
}

function historyOfWindow(request: ForecastRequest): History {
  const window = new ForecastWindow(request.unit);
  request.pupil.forEach((pupil, step) =>
    window.push({ timeS: step / STEPS_PER_S, pupil, endedFixation: null }, null),
  );
  return window.request(null)!.history;
}
