import uPlot from 'uplot';
import type { Moment } from '../../engine/messages.js';
import { STEPS_PER_S } from '../../gaze/step.js';
import type { Forecast } from '../../interest/forecast.js';
import { MOVEMENT_COLOURS } from '../../plots/movement-colours.js';
import { find, make } from '../dom.js';
import { dotted } from '../words.js';

const PAST_S = 30;
const AHEAD_S = 5;
const HEIGHT_PX = 220;
const STRIP_PX = 7;
const FORECAST_LASTS_S = 2;
/** In the pupil's unit. A session's first value spans nothing, and uPlot would list ticks for ever. */
const LEAST_SPAN = 0.1;

/** The last half minute of the pupil, and its forecast. */
export class PupilChart {
  private readonly host = find('pupil-chart');
  private readonly plot = new uPlot(
    plotOptions((plot) => this.drawMovements(plot)),
    undefined,
    this.host,
  );
  private moments: Moment[] = [];
  private forecast: Forecast | null = null;
  private unit = '';

  constructor() {
    const swatches = Object.entries(MOVEMENT_COLOURS).map(([movement, colour]) => {
      const swatch = make('i');
      swatch.style.background = colour;
      return make('span', {}, swatch, movement);
    });
    find('movement-key').append(...swatches);
    new ResizeObserver(() => this.plot.setSize({ width: this.host.clientWidth, height: HEIGHT_PX })).observe(
      this.host,
    );
  }

  clear(unit: string): void {
    this.moments = [];
    this.forecast = null;
    this.unit = unit;
    this.host.hidden = find('movement-key').hidden = unit === 'none';
    find('pupil-none').hidden = unit !== 'none';
    this.draw();
  }

  addMoments(moments: readonly Moment[]): void {
    // After a dropped socket, the station sends its recent moments again.
    const earlier = this.moments.filter(({ eyes }) => eyes.timeS < moments[0]!.eyes.timeS);
    this.moments = [...earlier, ...moments].slice(-PAST_S * STEPS_PER_S);
    this.draw();
  }

  setForecast(forecast: Forecast): void {
    this.forecast = forecast;
  }

  private drawMovements(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const nowS = this.moments.at(-1)?.eyes.timeS ?? 0;
    const heightPx = STRIP_PX * devicePixelRatio;
    const widthPx = Math.ceil(bbox.width / (PAST_S + AHEAD_S) / STEPS_PER_S);
    ctx.save();
    for (const { eyes } of this.moments) {
      ctx.fillStyle = MOVEMENT_COLOURS[eyes.movement];
      ctx.fillRect(
        Math.round(plot.valToPos(eyes.timeS - nowS, 'x', true)) - widthPx,
        bbox.top + bbox.height - heightPx,
        widthPx,
        heightPx,
      );
    }
    ctx.restore();
  }

  private draw(): void {
    const nowS = this.moments.at(-1)?.eyes.timeS ?? 0;
    const forecast = this.forecast && nowS - this.forecast.originS < FORECAST_LASTS_S ? this.forecast : null;
    const past = this.moments.map(({ eyes, lightPupil, correctedPupil }) => [
      eyes.timeS - nowS,
      eyes.rawPupil,
      eyes.pupil,
      lightPupil,
      correctedPupil,
      null,
      null,
      null,
    ]);
    const ahead = (forecast?.horizonsS ?? [])
      .map((horizonS, at) => [
        forecast!.originS + horizonS - nowS,
        null,
        null,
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
    find('pupil-now').textContent = dotted(
      typeof pupil === 'number' && `${pupil.toFixed(2)} ${this.unit} now`,
      forecast && `${forecast.pupil.at(-1)!.toFixed(2)} ${this.unit} forecast in ${AHEAD_S} s`,
    );
  }
}

/** The data's range, with room below and above it as shares of its span. */
function padded(below: number, above: number): uPlot.Range.Function {
  return (_plot, low, high) => {
    const span = Math.max(high - low, LEAST_SPAN);
    return [low - below * span, low + (1 + above) * span];
  };
}

function plotOptions(drawMovements: (plot: uPlot) => void): uPlot.Options {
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
    scales: {
      x: { time: false, range: [-PAST_S, AHEAD_S] },
      // The measured traces keep the upper part of the plot, and the corrected one the lower.
      y: { range: padded(1, 0.05) },
      corrected: { range: padded(0.3, 1.6) },
    },
    axes: [
      {
        ...axis,
        size: 28,
        values: (_plot, ticks) => ticks.map((tick) => (tick === 0 ? 'now' : `${tick} s`)),
      },
      {
        ...axis,
        size: 44,
        filter: (plot, ticks) =>
          ticks.map((tick) => (plot.valToPos(tick, 'y') < 0.5 * HEIGHT_PX ? tick : null)),
      },
      {
        ...axis,
        scale: 'corrected',
        side: 1,
        space: 16,
        size: 44,
        stroke: colour('good'),
        grid: { show: false },
        filter: (plot, ticks) =>
          ticks.map((tick) => (plot.valToPos(tick, 'corrected') > 0.4 * HEIGHT_PX ? tick : null)),
      },
    ],
    series: [
      {},
      // A glitch of 30 mm must not flatten the rest.
      { label: 'Raw', stroke: '#8794a680', width: 1, auto: false, points },
      { label: 'Cleaned', stroke: colour('pupil'), width: 2, points },
      { label: 'From light and drift', stroke: colour('light'), width: 1.5, dash: [5, 4], points },
      { label: 'Corrected', scale: 'corrected', stroke: colour('good'), width: 1.5, points },
      { label: 'Forecast, 80% interval', stroke: colour('forecast'), width: 2, points },
      bound,
      bound,
    ],
    bands: [{ series: [7, 6], fill: '#ff9a2e33' }],
    hooks: { draw: [drawMovements] },
  };
}
