// A window of gaze as the paper shows it to a model: six pictures and two texts.
import { pairs } from 'd3-array';
import { idtFixations } from '../../gaze/idt.js';
import type { Point } from '../../gaze/sample.js';
import { PLOT_AREA } from '../../plots/figure.js';
import type { GazePath } from '../../plots/gaze-path.js';
import { CELL_PX } from '../../plots/gaze-pictures.js';
import type { GazeForm } from './names.js';
import { medianOf } from './quantiles.js';
import type { GazeWindow } from './windows.js';

export type GazeText = Extract<GazeForm, `text${string}`>;

export interface FormOptions {
  /** I-DT: a fixation's widest horizontal plus vertical range. 2 by default. */
  maxDispersionDeg?: number;
}

const SHORTEST_FIXATION_S = 0.2;
/** The paper keeps every tenth sample of 1000 Hz. */
const MOST_RATE_HZ = 100;

export const isText = (form: GazeForm): form is GazeText => form.startsWith('text');

export function pathOf(window: GazeWindow, { maxDispersionDeg }: FormOptions = {}): GazePath {
  const { trace, startS, durationS, intervalS } = window;
  const { place, ...frame } = framing(window);
  const every = Math.max(1, Math.round(1 / intervalS / MOST_RATE_HZ));
  // Times are often rounded to a millisecond, which must not cost a fixation of exactly the shortest length.
  const fixations = idtFixations(trace, { maxDispersionDeg, minDurationS: SHORTEST_FIXATION_S - 0.001 });
  const samples: GazePath['samples'] = [];
  for (let at = 0; at < trace.length; at += every) {
    const { x, y } = place(trace.xDeg[at]!, trace.yDeg[at]!);
    samples.push({ timeS: trace.timeS[at]! - startS, x, y });
  }
  return {
    ...frame,
    durationS,
    intervalS: every * intervalS,
    samples,
    fixations: fixations.map((fixation) => ({
      startS: fixation.startS - startS,
      endS: fixation.endS - startS,
      ...place(fixation.xDeg, fixation.yDeg),
    })),
  };
}

/** The scale is the same for every window, so that small and large movements look so. */
function framing({ trace, info }: GazeWindow): Pick<GazePath, 'unit' | 'frame'> & {
  place(xDeg: number, yDeg: number): Point;
} {
  const { widthDeg, heightDeg } = info;
  const [middleX, middleY] = [medianOf(trace.xDeg), medianOf(trace.yDeg)];
  const isOnPicture = Math.abs(middleX) <= widthDeg / 2 && Math.abs(middleY) <= heightDeg / 2;
  if (info.gazeSpace === 'picture' && isOnPicture) {
    return {
      unit: 'picture',
      frame: { left: 0, right: 1, top: 0, bottom: 1 },
      place: (xDeg, yDeg) => ({ x: 0.5 + xDeg / widthDeg, y: 0.5 + yDeg / heightDeg }),
    };
  }
  // Without a picture, the direction that someone faces says nothing about what they do.
  // Half a cell off centre, the median lies inside a heatmap's cell, and is not split among four.
  const left = -widthDeg * (0.5 + CELL_PX / 2 / PLOT_AREA.width);
  const top = heightDeg * (0.5 + CELL_PX / 2 / PLOT_AREA.height);
  return {
    unit: 'deg',
    frame: { left, right: left + widthDeg, top, bottom: top - heightDeg },
    place: (xDeg, yDeg) => ({ x: xDeg - middleX, y: middleY - yDeg }),
  };
}

/** `(x,y),(x,y),…`, or fixations as `F((x,y),t)` with saccades as `S((x1,y1)→(x2,y2),t)` between them. */
export function textOf(form: GazeText, { samples, fixations, unit }: GazePath): string {
  const digits = unit === 'deg' ? 1 : 3;
  const at = ({ x, y }: Point): string => `(${+x.toFixed(digits)},${+y.toFixed(digits)})`;
  if (form === 'text-raw') return samples.map(at).join(',');
  const saccades = pairs(
    fixations,
    (from, to) => `S(${at(from)}→${at(to)},${(to.startS - from.endS).toFixed(3)})`,
  );
  return fixations
    .flatMap((fixation, index) => [
      `F(${at(fixation)},${(fixation.endS - fixation.startS).toFixed(3)})`,
      ...saccades.slice(index, index + 1),
    ])
    .join(',');
}
