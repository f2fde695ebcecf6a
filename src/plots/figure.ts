// The frame that the six gaze pictures share: title, axes and keys.
import { ticks } from 'd3-array';
import type { Area, Canvas2d } from './canvas.js';

export const FIGURE_SIZE = { width: 1024, height: 512 };
/** Whole cells of 50 px fill it. */
export const PLOT_AREA: Area = { left: 84, top: 50, width: 800, height: 400 };

export const INK = '#1c1c1c';
const { left: LEFT, top: TOP, width: WIDTH, height: HEIGHT } = PLOT_AREA;
const KEY_LEFT = LEFT + WIDTH + 22;
const BAR_WIDTH = 20;
const BAR_STEP_PX = 4;
const FAMILY = 'Helvetica, Arial, "Liberation Sans", "DejaVu Sans", sans-serif';

export interface Axis {
  label: string;
  /** The values at the left and right, or at the top and bottom. */
  from: number;
  to: number;
}

export interface LineStyle {
  colour: string;
  widthPx: number;
  dashPx?: number[];
}

export class Figure {
  constructor(
    readonly canvas: Canvas2d,
    private readonly across: Axis,
    private readonly down: Axis,
  ) {}

  xPx(value: number): number {
    return LEFT + WIDTH * shareOf(value, this.across);
  }

  yPx(value: number): number {
    return TOP + HEIGHT * shareOf(value, this.down);
  }

  /** Paints the whole figure. What `plot` draws is kept inside the axes. */
  draw(title: string, note: string, plot: () => void): void {
    const { canvas } = this;
    canvas.fillStyle = '#fff';
    canvas.fillRect(0, 0, FIGURE_SIZE.width, FIGURE_SIZE.height);
    canvas.textBaseline = 'middle';
    canvas.lineJoin = 'bevel';
    canvas.font = `bold 19px ${FAMILY}`;
    this.text(title, LEFT, TOP - 22, 'left');
    canvas.font = `16px ${FAMILY}`;
    this.text(note, LEFT + WIDTH, TOP - 21, 'right');
    this.axes();
    canvas.save();
    canvas.beginPath();
    canvas.rect(LEFT, TOP, WIDTH, HEIGHT);
    canvas.clip();
    plot();
    canvas.restore();
    this.outline(LEFT, WIDTH);
  }

  /** Strokes the path that `trace` lays out. */
  stroke({ colour, widthPx, dashPx }: LineStyle, trace: () => void): void {
    const { canvas } = this;
    canvas.strokeStyle = colour;
    canvas.lineWidth = widthPx;
    if (dashPx) canvas.setLineDash(dashPx);
    canvas.beginPath();
    trace();
    canvas.stroke();
    // Skia would also dash the edges of whatever is filled next.
    if (dashPx) canvas.setLineDash([]);
  }

  legend(entries: [name: string, style: LineStyle][]): void {
    entries.forEach(([name, style], row) => {
      const y = TOP + 12 + 26 * row;
      this.stroke(style, () => {
        this.canvas.moveTo(KEY_LEFT - 6, y);
        this.canvas.lineTo(KEY_LEFT + 24, y);
      });
      this.text(name, KEY_LEFT + 32, y, 'left');
    });
  }

  /** A scale from 0 to `most`. Colours that are partly clear show `ground`. */
  colourBar(label: string, most: number, colourOf: (share: number) => string, ground = '#fff'): void {
    const { canvas } = this;
    canvas.fillStyle = ground;
    canvas.fillRect(KEY_LEFT, TOP, BAR_WIDTH, HEIGHT);
    for (let y = 0; y < HEIGHT; y += BAR_STEP_PX) {
      canvas.fillStyle = colourOf(1 - (y + BAR_STEP_PX / 2) / HEIGHT);
      canvas.fillRect(KEY_LEFT, TOP + y, BAR_WIDTH, BAR_STEP_PX);
    }
    this.outline(KEY_LEFT, BAR_WIDTH);
    for (const tick of ticks(0, most, 5)) {
      const y = Math.round(TOP + HEIGHT * (1 - tick / most));
      this.text(String(tick), KEY_LEFT + BAR_WIDTH + 9, y, 'left');
      canvas.fillRect(KEY_LEFT + BAR_WIDTH, y, 5, 1);
    }
    this.upright(label, FIGURE_SIZE.width - 26);
  }

  private axes(): void {
    const { canvas, across, down } = this;
    const mark = (tick: number): string => String(tick).replace('-', '−');
    for (const tick of ticks(across.from, across.to, 10)) {
      const x = Math.round(this.xPx(tick));
      this.text(mark(tick), x, TOP + HEIGHT + 18, 'center');
      canvas.fillRect(x, TOP + HEIGHT, 1, 6);
      canvas.fillStyle = '#ebebeb';
      canvas.fillRect(x, TOP, 1, HEIGHT);
    }
    for (const tick of ticks(down.from, down.to, 6)) {
      const y = Math.round(this.yPx(tick));
      this.text(mark(tick), LEFT - 10, y, 'right');
      canvas.fillRect(LEFT - 5, y, 5, 1);
      canvas.fillStyle = '#ebebeb';
      canvas.fillRect(LEFT, y, WIDTH, 1);
    }
    this.text(across.label, LEFT + WIDTH / 2, TOP + HEIGHT + 43, 'center');
    this.upright(down.label, 22);
  }

  private outline(left: number, width: number): void {
    this.stroke({ colour: INK, widthPx: 1 }, () => this.canvas.rect(left + 0.5, TOP + 0.5, width, HEIGHT));
  }

  private upright(text: string, x: number): void {
    this.canvas.save();
    this.canvas.translate(x, TOP + HEIGHT / 2);
    this.canvas.rotate(-Math.PI / 2);
    this.text(text, 0, 0, 'center');
    this.canvas.restore();
  }

  private text(text: string, x: number, y: number, align: string): void {
    this.canvas.fillStyle = INK;
    this.canvas.textAlign = align;
    this.canvas.fillText(text, x, y);
  }
}

export function shareOf(value: number, { from, to }: Pick<Axis, 'from' | 'to'>): number {
  return (value - from) / (to - from);
}
