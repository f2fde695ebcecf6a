// The six pictures of Choi et al., "Evaluating Visual Prompts with Eye-Tracking Data" (PacificVis 2026).
import { pairs, sum } from 'd3-array';
import type { Point } from '../gaze/sample.js';
import type { LayeredCanvas, MakeLayer } from './canvas.js';
import { type Axis, Figure, INK, type LineStyle, PLOT_AREA, shareOf } from './figure.js';
import { type GazePath, isGap } from './gaze-path.js';
import { drawHeatmap, Heat, heatColour } from './heatmap.js';

export const PICTURE_TITLES = {
  'timeline-raw': 'Timeline of gaze samples',
  'timeline-fixations': 'Timeline of fixations and saccades',
  'heatmap-raw': 'Heatmap of viewing time',
  'heatmap-fixations': 'Heatmap of fixations',
  'scanpath-raw': 'Scanpath of gaze samples',
  'scanpath-fixations': 'Scanpath of fixations',
};
export type GazePicture = keyof typeof PICTURE_TITLES;

/** Okabe-Ito blue and vermilion. */
const AXIS_COLOURS = { x: '#0072b2', y: '#d55e00' };
const FIXATION_LINE = { widthPx: 5 };
const SACCADE_LINE = { widthPx: 1.3, dashPx: [5, 3] };
const [EARLY_BLUE, LATE_BLUE] = [
  [158, 202, 240],
  [8, 40, 105],
] as const;
const HEAT_GROUND = '#14257a';
export const CELL_PX = 50;
/** A cell is smoothed on a finer grid, by a Gaussian of half a cell as in Matplotlib. */
const POINTS_PER_CELL = 5;
const CELL_KERNEL_SUM = (1 + 2 * Math.exp(-2)) ** 2;
/** Long paths are slow to stroke, and a scanpath changes colour from piece to piece. */
const PIECES = 60;
/** A circle's radius grows with the fixation up to this, so that one stare does not cover the rest. */
const [RADIUS_PX_PER_S, MOST_RADIUS_PX] = [22, 55];

/** Paints one picture over a canvas of `FIGURE_SIZE`. It shows nothing but the gaze, so it gives no label away. */
export function drawGazePicture<Layer>(
  canvas: LayeredCanvas<Layer>,
  makeLayer: MakeLayer<Layer>,
  picture: GazePicture,
  path: GazePath,
): void {
  const isRaw = picture.endsWith('-raw');
  const isTimeline = picture.startsWith('timeline');
  const [across, down] = isTimeline ? timelineAxes(path) : planeAxes(path);
  const figure = new Figure(canvas, across, down);
  const draw = (plot: () => void): void => figure.draw(PICTURE_TITLES[picture], noteOn(path, isRaw), plot);

  if (isTimeline) {
    draw(() => (isRaw ? sampleTimeline : fixationTimeline)(figure, path));
    figure.legend(timelineLegend(isRaw));
  } else if (picture.startsWith('scanpath')) {
    draw(() => (isRaw ? sampleScanpath : fixationScanpath)(figure, path));
    figure.colourBar('Time (s)', path.durationS, timeColour);
  } else {
    const density = heatOf(path, isRaw).density(CELL_PX / 2 / PLOT_AREA.width);
    draw(() => {
      canvas.fillStyle = HEAT_GROUND;
      canvas.fillRect(PLOT_AREA.left, PLOT_AREA.top, PLOT_AREA.width, PLOT_AREA.height);
      drawHeatmap(canvas, makeLayer, density, PLOT_AREA);
    });
    const label = `${isRaw ? 'Seconds' : 'Fixations'} per cell, smoothed`;
    figure.colourBar(label, density.peak / CELL_KERNEL_SUM || 1, heatColour, HEAT_GROUND);
  }
}

function planeAxes({ unit, frame }: GazePath): [Axis, Axis] {
  const [x, y] =
    unit === 'deg'
      ? ['x (degrees right of the median gaze)', 'y (degrees above the median gaze)']
      : ['x (picture widths from the left)', 'y (picture heights from the top)'];
  return [
    { label: x, from: frame.left, to: frame.right },
    { label: y, from: frame.top, to: frame.bottom },
  ];
}

function timelineAxes({ unit, frame, durationS }: GazePath): [Axis, Axis] {
  const label = unit === 'deg' ? 'Degrees from the median gaze' : 'Share of the picture, from its top left';
  const edges = Object.values(frame);
  return [
    { label: 'Time (s)', from: 0, to: durationS },
    { label, from: Math.max(...edges), to: Math.min(...edges) },
  ];
}

function noteOn(path: GazePath, isRaw: boolean): string {
  const points: Point[] = isRaw ? path.samples : path.fixations;
  const outside = sum(points, (point) => {
    const { x, y } = inFrame(point, path);
    return Number(Math.min(x, y) < 0 || Math.max(x, y) > 1);
  });
  const count = `${points.length} ${isRaw ? 'sample' : 'fixation'}${points.length === 1 ? '' : 's'}`;
  return `${+path.durationS.toFixed(1)} s, ${count}${outside > 0 ? `, ${outside} outside` : ''}`;
}

function inFrame({ x, y }: Point, { frame }: GazePath): Point {
  return {
    x: shareOf(x, { from: frame.left, to: frame.right }),
    y: shareOf(y, { from: frame.top, to: frame.bottom }),
  };
}

function timelineLegend(isRaw: boolean): [string, LineStyle][] {
  const axes = Object.entries(AXIS_COLOURS).map(([axis, colour]): [string, LineStyle] => [
    axis,
    { colour, widthPx: 3 },
  ]);
  if (isRaw) return axes;
  return [
    ...axes,
    ['fixation', { colour: INK, ...FIXATION_LINE }],
    ['saccade', { colour: INK, ...SACCADE_LINE }],
  ];
}

function sampleTimeline(figure: Figure, path: GazePath): void {
  for (const axis of ['y', 'x'] as const)
    strokeSamples(
      figure,
      path,
      ({ timeS, x, y }) => ({ x: timeS, y: axis === 'x' ? x : y }),
      () => AXIS_COLOURS[axis],
    );
}

function sampleScanpath(figure: Figure, path: GazePath): void {
  strokeSamples(figure, path, (sample) => sample, timeColour);
}

/** The line breaks where gaze was lost. */
function strokeSamples(
  figure: Figure,
  path: GazePath,
  placeOf: (sample: GazePath['samples'][number]) => Point,
  colourAt: (shareOfTime: number) => string,
): void {
  const { samples, durationS } = path;
  const size = Math.ceil(samples.length / PIECES);
  for (let first = 0; first < samples.length; first += size) {
    figure.stroke({ colour: colourAt(samples[first]!.timeS / durationS), widthPx: 2 }, () => {
      for (let at = first; at <= first + size && at < samples.length; at++) {
        const { x, y } = placeOf(samples[at]!);
        if (at === first || isGap(samples[at - 1]!.timeS, samples[at]!.timeS, path))
          figure.canvas.moveTo(figure.xPx(x), figure.yPx(y));
        else figure.canvas.lineTo(figure.xPx(x), figure.yPx(y));
      }
    });
  }
}

function fixationTimeline(figure: Figure, { fixations }: GazePath): void {
  for (const axis of ['y', 'x'] as const) {
    const colour = AXIS_COLOURS[axis];
    for (const [from, to] of pairs(fixations))
      line(
        figure,
        { colour, ...SACCADE_LINE },
        { x: from.endS, y: from[axis] },
        { x: to.startS, y: to[axis] },
      );
    for (const { startS, endS, [axis]: y } of fixations)
      line(figure, { colour, ...FIXATION_LINE }, { x: startS, y }, { x: endS, y });
  }
}

function fixationScanpath(figure: Figure, { fixations, durationS }: GazePath): void {
  const { canvas } = figure;
  for (const [from, to] of pairs(fixations))
    line(figure, { colour: timeColour(from.endS / durationS), widthPx: 2 }, from, to);
  canvas.globalAlpha = 0.8;
  for (const { x, y, startS, endS } of fixations) {
    const radiusPx = Math.min(MOST_RADIUS_PX, RADIUS_PX_PER_S * (endS - startS));
    canvas.fillStyle = timeColour((startS + endS) / 2 / durationS);
    canvas.beginPath();
    canvas.arc(figure.xPx(x), figure.yPx(y), radiusPx, 0, 2 * Math.PI);
    canvas.fill();
    canvas.strokeStyle = '#fff';
    canvas.lineWidth = 1;
    canvas.stroke();
  }
}

function line(figure: Figure, style: LineStyle, from: Point, to: Point): void {
  figure.stroke(style, () => {
    figure.canvas.moveTo(figure.xPx(from.x), figure.yPx(from.y));
    figure.canvas.lineTo(figure.xPx(to.x), figure.yPx(to.y));
  });
}

function timeColour(shareOfTime: number): string {
  const channels = EARLY_BLUE.map((early, at) => Math.round(early + shareOfTime * (LATE_BLUE[at]! - early)));
  return `rgb(${channels.join(',')})`;
}

/** Seconds or fixations, counted at the centres of their cells. */
function heatOf(path: GazePath, isRaw: boolean): Heat {
  const [columns, rows] = [PLOT_AREA.width / CELL_PX, PLOT_AREA.height / CELL_PX];
  const heat = new Heat(POINTS_PER_CELL * columns, POINTS_PER_CELL * rows);
  for (const point of isRaw ? path.samples : path.fixations) {
    const { x, y } = inFrame(point, path);
    const centre = { x: (Math.floor(x * columns) + 0.5) / columns, y: (Math.floor(y * rows) + 0.5) / rows };
    heat.add(centre, isRaw ? path.intervalS : 1);
  }
  return heat;
}
