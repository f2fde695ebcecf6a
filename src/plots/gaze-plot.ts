import { groups, mean, quantile, ticks } from 'd3-array';
import type { GazeSummary } from '../gaze/summary.js';
import { MOVEMENTS } from '../gaze/trace.js';
import { clamp } from '../math/scalar.js';
import { percent } from '../text/numbers.js';
import type { Canvas2d } from './canvas.js';
import type { Envelope, GazeSeries } from './gaze-series.js';
import { MOVEMENT_COLOURS } from './movement-colours.js';

export const GAZE_PLOT_SIZE = { width: 1600, height: 1000 };

const LEFT = 90;
const WIDTH = GAZE_PLOT_SIZE.width - LEFT - 30;
const INK = '#222';
const [BLUE, ORANGE] = ['#0072b2', '#e69f00'];
const EYE_COLOURS = ['#f0a58a', '#8fc3e8'] as const;

type Legend = [name: string, colour: string][];

/** The raw and cleaned pupil, the gaze, the eye movements and the quality, on one time axis. */
export function drawGazePlot(
  canvas: Canvas2d,
  series: GazeSeries,
  summary: GazeSummary,
  title: string,
): void {
  const plot = new GazePlot(canvas, series, summary);
  canvas.textBaseline = 'middle';
  canvas.font = 'bold 20px sans-serif';
  plot.text(title, LEFT, 26, 'left');
  canvas.font = '15px sans-serif';
  plot.pupil(84, 320);
  plot.gaze(450, 190);
  plot.movements(686, 120);
  plot.quality(852, 90);
  plot.timeAxis(942);
}

class GazePlot {
  constructor(
    private readonly canvas: Canvas2d,
    private readonly series: GazeSeries,
    private readonly summary: GazeSummary,
  ) {}

  pupil(top: number, height: number): void {
    const { series, summary } = this;
    if (summary.eyes.length === 0) return this.frame(top, height, 'Pupil: none in this recording', []);
    const legend: Legend = summary.eyes.map(({ eye }) => [`raw, eye ${eye}`, EYE_COLOURS[eye]]);
    this.frame(top, height, `Pupil (${series.info.pupilUnit})`, [...legend, ['cleaned', INK]]);
    // Raw values run to thousands, so the cleaned ones and the medians set the scale.
    const typical = [
      ...series.steps.flatMap(({ pupil }) => pupil ?? []),
      ...summary.eyes.map((eye) => eye.medianPupil),
    ];
    const medians = summary.eyes.map((eye) => eye.medianPupil).filter((median) => median > 0);
    const low = Math.min(quantile(typical, 0.005)!, ...medians);
    const high = Math.max(quantile(typical, 0.995)!, ...medians);
    const margin = Math.max(0.4 * (high - low), 0.05 * high, 0.1);
    const yOf = this.valueAxis(top + height, top, Math.max(0, low - margin), high + margin);
    for (const { eye } of summary.eyes) this.envelope(series.rawPupil[eye], EYE_COLOURS[eye], yOf);
    this.line((step) => step.pupil, INK, yOf);
  }

  gaze(top: number, height: number): void {
    const { gazeX, gazeY, info } = this.series;
    if (!this.summary.gaze) return this.frame(top, height, 'Gaze: none in this recording', []);
    this.frame(top, height, `Gaze in the ${info.gazeSpace}, from its top left`, [
      ['x', BLUE],
      ['y', ORANGE],
    ]);
    const values = [...gazeX.low, ...gazeY.low].filter(Number.isFinite);
    const [low = 0, high = 1] = [quantile(values, 0.02), quantile(values, 0.98)];
    const margin = Math.max(0.2 * (high - low), 0.02);
    const yOf = this.valueAxis(top, top + height, low - margin, high + margin);
    this.envelope(gazeX, BLUE, yOf);
    this.envelope(gazeY, ORANGE, yOf);
  }

  /** A row per label, darker where it takes more of the time. */
  movements(top: number, height: number): void {
    const { canvas } = this;
    const { labels, originS, binS } = this.series;
    const rowHeight = height / MOVEMENTS.length;
    this.frame(top, height, 'Events', []);
    MOVEMENTS.forEach((name, row) => this.text(name, LEFT - 8, top + (row + 0.5) * rowHeight, 'right'));
    const filled = [...labels[0]!.keys()].filter((bin) => labels.some((counts) => counts[bin]! > 0));
    const columns = groups(filled, (bin) => Math.round(this.xOf(originS + bin * binS)));
    // Where samples are further apart than pixels, each fills the space up to the next.
    const maxWidth = Math.max(1, (0.1 * WIDTH) / this.summary.durationS);
    columns.forEach(([x, bins], index) => {
      const totals = labels.map((counts) => bins.reduce((sum, bin) => sum + counts[bin]!, 0));
      const all = totals.reduce((sum, count) => sum + count);
      const width = Math.min((columns[index + 1]?.[0] ?? x + 1) - x, maxWidth);
      totals.forEach((count, row) => {
        // With no gaze to lose, only blinks are events.
        canvas.globalAlpha = this.summary.gaze || MOVEMENTS[row] === 'blink' ? count / all : 0;
        canvas.fillStyle = MOVEMENT_COLOURS[MOVEMENTS[row]!];
        canvas.fillRect(x, top + row * rowHeight + 2, width, rowHeight - 4);
      });
    });
    canvas.globalAlpha = 1;
  }

  quality(top: number, height: number): void {
    const { pupil, gaze } = this.summary.quality;
    const named = (name: string, share: number | null, colour: string): Legend =>
      share === null ? [] : [[`${name}, ${percent(share)} overall`, colour]];
    this.frame(top, height, 'Quality: the share measured well', [
      ...named('pupil', pupil, INK),
      ...named('gaze', gaze, BLUE),
    ]);
    const yOf = this.valueAxis(top + height, top, -0.05, 1.05);
    if (gaze !== null) this.line((step) => step.gazeQuality, BLUE, yOf);
    if (pupil !== null) this.line((step) => step.pupilQuality, INK, yOf);
  }

  timeAxis(top: number): void {
    const { startS, durationS } = this.summary;
    for (const tick of ticks(0, durationS, 12)) {
      this.text(String(tick), this.xOf(startS + tick), top + 18, 'center');
      this.canvas.fillRect(this.xOf(startS + tick), top, 1, 6);
    }
    this.text(`seconds after ${startS.toFixed(3)}`, LEFT + WIDTH / 2, top + 42, 'center');
  }

  text(text: string, x: number, y: number, align: string): void {
    this.canvas.fillStyle = INK;
    this.canvas.textAlign = align;
    this.canvas.fillText(text, x, y, WIDTH);
  }

  private frame(top: number, height: number, title: string, legend: Legend): void {
    const { canvas } = this;
    canvas.strokeStyle = '#999';
    canvas.lineWidth = 1;
    canvas.strokeRect(LEFT, top, WIDTH, height);
    this.text(title, LEFT, top - 14, 'left');
    let x = LEFT + WIDTH;
    for (const [name, colour] of legend.toReversed()) {
      this.text(name, x, top - 14, 'right');
      x -= canvas.measureText(name).width + 44;
      canvas.fillStyle = colour;
      canvas.fillRect(x + 20, top - 16, 18, 4);
    }
  }

  /** Draws the grid, and returns the scale. Values off the scale lie on its edge. */
  private valueAxis(lowY: number, highY: number, low: number, high: number): (value: number) => number {
    const yOf = (value: number): number => lowY + (highY - lowY) * clamp((value - low) / (high - low), 0, 1);
    for (const tick of ticks(low, high, Math.abs(highY - lowY) / 45)) {
      this.text(String(tick), LEFT - 8, yOf(tick), 'right');
      this.canvas.fillStyle = '#e8e8e8';
      this.canvas.fillRect(LEFT + 1, yOf(tick), WIDTH - 2, 1);
    }
    return yOf;
  }

  private envelope({ low, high }: Envelope, colour: string, yOf: (value: number) => number): void {
    const { originS, binS } = this.series;
    this.canvas.fillStyle = colour;
    low.forEach((lowest, bin) => {
      if (lowest === Infinity) return;
      const [a, b] = [yOf(lowest), yOf(high[bin]!)];
      this.canvas.fillRect(this.xOf(originS + bin * binS) - 1, Math.min(a, b) - 1, 2, Math.abs(a - b) + 2);
    });
  }

  /** Steps that share a pixel are averaged. The line breaks where nothing is known. */
  private line(
    valueOf: (step: GazeSeries['steps'][number]) => number | null,
    colour: string,
    yOf: (value: number) => number,
  ): void {
    const { canvas } = this;
    canvas.strokeStyle = colour;
    canvas.lineWidth = 1.6;
    canvas.beginPath();
    let isBroken = true;
    for (const [x, steps] of groups(this.series.steps, ({ timeS }) => Math.round(this.xOf(timeS - 0.05)))) {
      const value = mean(steps, valueOf);
      if (value !== undefined && isBroken) canvas.moveTo(x - 1, yOf(value));
      if (value !== undefined) canvas.lineTo(x, yOf(value));
      isBroken = value === undefined;
    }
    canvas.stroke();
  }

  private xOf(timeS: number): number {
    const { startS, durationS } = this.summary;
    return LEFT + WIDTH * clamp((timeS - startS) / (durationS || 1), 0, 1);
  }
}
