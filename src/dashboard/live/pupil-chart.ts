import uPlot from 'uplot';
import type { Moment } from '../../engine/messages.js';
import { STEPS_PER_S } from '../../gaze/step.js';
import type { Forecast } from '../../interest/forecast.js';
import { find } from '../dom.js';

const PAST_S = 30;
const AHEAD_S = 5;
const HEIGHT_PX = 190;
const FORECAST_LASTS_S = 2;

/** The last half minute of the pupil, and its forecast. */
export class PupilChart {
  private readonly host = find('pupil-chart');
  private readonly plot = new uPlot(plotOptions(), [[], [], [], [], [], []], this.host);
  private moments: Moment[] = [];
  private forecast: Forecast | null = null;
  private unit = '';

  constructor() {
    new ResizeObserver(() => this.plot.setSize({ width: this.host.clientWidth, height: HEIGHT_PX })).observe(
      this.host,
    );
  }

  clear(unit: string): void {
    this.moments = [];
    this.forecast = null;
    this.unit = unit;
    this.host.hidden = unit === 'none';
    find('pupil-none').hidden = unit !== 'none';
    this.draw();
  }

  addMoments(moments: readonly Moment[]): void {
    this.moments = [...this.moments, ...moments].slice(-PAST_S * STEPS_PER_S);
    this.draw();
  }

  setForecast(forecast: Forecast): void {
    this.forecast = forecast;
  }

  private draw(): void {
    const nowS = this.moments.at(-1)?.eyes.timeS ?? 0;
    const forecast = this.forecast && nowS - this.forecast.originS < FORECAST_LASTS_S ? this.forecast : null;
    const past = this.moments.map(({ eyes, lightPupil }) => [
      eyes.timeS - nowS,
      eyes.pupil,
      lightPupil,
      null,
      null,
      null,
    ]);
    const ahead = (forecast?.horizonsS ?? [])
      .map((horizonS, at) => [
        forecast!.originS + horizonS - nowS,
        null,
        null,
        forecast!.pupil[at],
        forecast!.low[at],
        forecast!.high[at],
      ])
      .filter(([untilS]) => untilS! > 0);
    const rows = [...past, ...ahead];
    this.plot.setData(
      this.plot.series.map((_, column) => rows.map((row) => row[column])) as uPlot.AlignedData,
    );

    const pupil = this.moments.slice(-STEPS_PER_S).findLast(({ eyes }) => eyes.pupil !== null)?.eyes.pupil;
    find('pupil-now').textContent = [
      pupil && `${pupil.toFixed(2)} ${this.unit} now`,
      forecast && `${forecast.pupil.at(-1)!.toFixed(2)} ${this.unit} forecast in ${AHEAD_S} s`,
    ]
      .filter(Boolean)
      .join(' · ');
  }
}

function plotOptions(): uPlot.Options {
  const colour = (name: string) => (): string =>
    getComputedStyle(document.body).getPropertyValue(`--${name}`);
  const axis = {
    stroke: colour('quiet'),
    grid: { stroke: colour('line'), width: 1 },
    ticks: { show: false },
  };
  const points = { show: false };
  const bound = { class: 'bound', width: 0, stroke: 'transparent', points };
  return {
    width: 400,
    height: HEIGHT_PX,
    cursor: { show: false },
    legend: { live: false },
    scales: { x: { time: false, range: [-PAST_S, AHEAD_S] } },
    axes: [
      {
        ...axis,
        size: 28,
        values: (_plot, ticks) => ticks.map((tick) => (tick === 0 ? 'now' : `${tick} s`)),
      },
      { ...axis, size: 44 },
    ],
    series: [
      {},
      { label: 'Measured', stroke: colour('pupil'), width: 2, points },
      { label: 'From light and drift alone', stroke: colour('light'), width: 1.5, dash: [5, 4], points },
      { label: 'Forecast, with its 80% interval', stroke: colour('forecast'), width: 2, points },
      bound,
      bound,
    ],
    bands: [{ series: [5, 4], fill: '#ff9a2e33' }],
  };
}
