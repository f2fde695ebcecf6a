// The brushes that every scene uses. Scenes are laid out on a 960×540 stage.
import { type CanvasGradient, Path2D, type SKRSContext2D } from '@napi-rs/canvas';

export const WIDTH = 960;
export const HEIGHT = 540;
export const TURN = 2 * Math.PI;

export type Brush = SKRSContext2D;
export type Spot = readonly [x: number, y: number];
export type Paint = string | CanvasGradient;

/** Gives a colour as the scene's light shows it. */
export type Light = (colour: string) => string;

/** Colours are `#rrggbb`, with or without two more digits of opacity. */
export function mix(from: string, to: string, share: number): string {
  return combine(from, to, (a, b) => a + (b - a) * share);
}

export function lightOf(tint: string): Light {
  return (colour) => combine(colour, tint, (a, b) => (a * b) / 255);
}

export function faded(colour: string, opacity: number): string {
  return colour.slice(0, 7) + hex(255 * opacity);
}

function combine(first: string, second: string, blend: (a: number, b: number) => number): string {
  const channel = (colour: string, at: number): number => parseInt(colour.slice(at, at + 2), 16);
  const channels = [1, 3, 5].map((at) => hex(blend(channel(first, at), channel(second, at))));
  return `#${channels.join('')}${first.slice(7)}`;
}

function hex(value: number): string {
  return Math.round(value).toString(16).padStart(2, '0');
}

/** Colours spread evenly from `top` to `bottom`. */
export function downwards(brush: Brush, top: number, bottom: number, colours: string[]): CanvasGradient {
  const gradient = brush.createLinearGradient(0, top, 0, bottom);
  colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
  return gradient;
}

/** Reads `x,y x,y …`, the compact way that outlines are written. */
export function spots(text: string): Spot[] {
  return text
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split(',').map(Number) as [number, number]);
}

/** A closed curve through the spots. A spot given twice makes a corner. */
export function curve(outline: readonly Spot[], path = new Path2D()): Path2D {
  const at = (index: number): Spot => outline[(index + outline.length) % outline.length]!;
  path.moveTo(...at(0));
  outline.forEach(([x, y], index) => {
    const [before, next, after] = [at(index - 1), at(index + 1), at(index + 2)];
    if (x === next[0] && y === next[1]) return;
    path.bezierCurveTo(
      x + (next[0] - before[0]) / 6,
      y + (next[1] - before[1]) / 6,
      next[0] - (after[0] - x) / 6,
      next[1] - (after[1] - y) / 6,
      ...next,
    );
  });
  return path;
}

export function polygon(outline: readonly Spot[]): Path2D {
  const path = new Path2D();
  outline.forEach((spot, index) => (index ? path.lineTo(...spot) : path.moveTo(...spot)));
  path.closePath();
  return path;
}

/** A bent shape that is pointed at both ends: a stripe, a leaf or a blade of grass. */
export function sliver([x0, y0]: Spot, [x1, y1]: Spot, width: number, bend = 0, path = new Path2D()): Path2D {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const bulge = (by: number): Spot => [
    (x0 + x1) / 2 + ((y1 - y0) / length) * by,
    (y0 + y1) / 2 - ((x1 - x0) / length) * by,
  ];
  path.moveTo(x0, y0);
  path.quadraticCurveTo(...bulge(bend + width), x1, y1);
  path.quadraticCurveTo(...bulge(bend - width), x0, y0);
  return path;
}

/** A rounded shape along a line of joints, each with its own radius: a leg or a tail. */
export function limb(joints: readonly Spot[], radii: readonly number[]): Path2D {
  const path = new Path2D();
  joints.slice(1).forEach(([x, y], index) => {
    const [fromX, fromY] = joints[index]!;
    const [fromRadius, radius] = [radii[index]!, radii[index + 1]!];
    const heading = Math.atan2(y - fromY, x - fromX);
    const side = Math.acos(Math.min(1, (fromRadius - radius) / Math.hypot(x - fromX, y - fromY)));
    path.moveTo(fromX + fromRadius * Math.cos(heading + side), fromY + fromRadius * Math.sin(heading + side));
    path.arc(fromX, fromY, fromRadius, heading + side, heading + TURN - side);
    path.arc(x, y, radius, heading - side, heading + side);
    path.closePath();
  });
  return path;
}

export function fill(brush: Brush, path: Path2D, paint: Paint): void {
  brush.fillStyle = paint;
  brush.fill(path);
}

export function oval(
  brush: Brush,
  [x, y]: Spot,
  width: number,
  height: number,
  paint: Paint,
  tilt = 0,
): void {
  brush.beginPath();
  brush.ellipse(x, y, width, height, tilt, 0, TURN);
  brush.fillStyle = paint;
  brush.fill();
}

/** Fills the stage's whole width. */
export function band(brush: Brush, top: number, bottom: number, colours: string[]): void {
  brush.fillStyle = downwards(brush, top, bottom, colours);
  brush.fillRect(0, top, WIDTH, bottom - top);
}

export function glow(brush: Brush, [x, y]: Spot, radius: number, colour: string, opacity: number): void {
  const gradient = brush.createRadialGradient(x, y, 0, x, y, radius);
  for (const stop of [0, 0.15, 0.3, 0.5, 0.75, 1]) {
    gradient.addColorStop(stop, faded(colour, opacity * (1 - stop) ** 2.2));
  }
  oval(brush, [x, y], radius, radius, gradient);
}

export function within(brush: Brush, path: Path2D, draw: () => void): void {
  brush.save();
  brush.clip(path);
  draw();
  brush.restore();
}

/** Where something stands on the stage. Everything is drawn facing right. */
export interface Place {
  x: number;
  y: number;
  scale?: number;
  facing?: number;
  /** Clockwise when facing right, in radians. */
  tilt?: number;
}

export function placed(
  brush: Brush,
  { x, y, scale = 1, facing = 1, tilt = 0 }: Place,
  draw: () => void,
): void {
  brush.save();
  brush.translate(x, y);
  brush.scale(scale * facing, scale);
  brush.rotate(tilt);
  draw();
  brush.restore();
}
