import { Path2D } from '@napi-rs/canvas';
import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import {
  type Brush,
  downwards,
  fill,
  HEIGHT,
  mix,
  polygon,
  sliver,
  type Spot,
  WIDTH,
  within,
} from './paint.js';

/** Rolling ground from `y` down, fading from `colour` into `mist`. Gives its skyline. */
export function hills(
  brush: Brush,
  random: Random,
  y: number,
  height: number,
  colour: string,
  mist = colour,
): (x: number) => number {
  const waves = [170, 83, 37].map((length) => ({ length, phase: between(random, 0, 7) }));
  const skyline = (x: number): number =>
    waves.reduce(
      (sum, { length, phase }) => sum + height * (length / 170) ** 1.4 * Math.sin(x / length + phase),
      y,
    );
  const edge = Array.from({ length: WIDTH / 8 + 1 }, (_, step): Spot => [step * 8, skyline(step * 8)]);
  fill(
    brush,
    polygon([...edge, [WIDTH, HEIGHT], [0, HEIGHT]]),
    downwards(brush, y - height, y + height + 70, [colour, mist]),
  );
  return skyline;
}

export interface Rock {
  lit: string;
  shade: string;
  mist: string;
  snow?: string;
}

/** Mountains or icebergs with their tips at `tips`, lit from the left. */
export function peaks(brush: Brush, random: Random, tips: Spot[], foot: number, rock: Rock): void {
  for (const [x, y] of tips) {
    const height = foot - y;
    const slope = (spread: number): Spot[] =>
      Array.from({ length: 7 }, (_, step) => [
        x + height * ((spread * (step + 1)) / 7 + between(random, -0.07, 0.07)),
        y + (height * (step + 1)) / 7,
      ]);
    const [left, right, spine] = [
      slope(-between(random, 1.1, 1.5)),
      slope(between(random, 1.1, 1.5)),
      slope(-0.15),
    ];
    const mountain = polygon([...left.toReversed(), [x, y], ...right]);
    const shaded = polygon([[x, y - 2], ...spine, [x + 2 * height, foot], [x + 2 * height, y - 2]]);
    const snowLine = Array.from({ length: 17 }, (_, step): Spot => [
      x + (height * (step - 8)) / 11,
      y + height * (0.3 + (step % 2) * between(random, 0.04, 0.17)),
    ]);
    const cap = polygon([[x - height, y - 2], ...snowLine, [x + height, y - 2]]);
    const misty = (colour: string): ReturnType<typeof downwards> =>
      downwards(brush, y, foot, [colour, mix(colour, rock.mist, 0.3), rock.mist]);
    within(brush, mountain, () => {
      fill(brush, mountain, misty(rock.lit));
      if (rock.snow) fill(brush, cap, rock.snow);
      within(brush, shaded, () => {
        fill(brush, shaded, misty(rock.shade));
        if (rock.snow) fill(brush, cap, mix(rock.snow, rock.shade, 0.45));
      });
    });
  }
}

export function pines(
  brush: Brush,
  random: Random,
  skyline: (x: number) => number,
  height: number,
  colour: string,
  [from, to] = [0, WIDTH],
): void {
  for (let x = from; x < to; x += height * between(random, 0.12, 0.5)) {
    const [size, foot] = [height * between(random, 0.6, 1.15), skyline(x) + 4];
    const side = (sign: number): Spot[] =>
      [1, 2, 3, 4, 5, 6].flatMap((tier): Spot[] => [
        [x + sign * size * 0.038 * tier * between(random, 0.85, 1.15), foot - size * (1 - tier / 6.5)],
        [x + sign * size * (tier < 6 ? 0.018 * tier : 0.015), foot - size * (1 - tier / 6.6)],
      ]);
    fill(brush, polygon([[x, foot - size], ...side(1), [x, foot + size / 3], ...side(-1).reverse()]), colour);
  }
}

export function grass(
  brush: Brush,
  random: Random,
  skyline: (x: number) => number,
  height: number,
  colour: string,
): void {
  for (let x = -10; x < WIDTH + 10; x += between(random, 0.1, 0.9) * height) {
    const tuft = new Path2D();
    for (let blade = -3; blade <= 3; blade++) {
      const [lean, length] = [blade / 6 + between(random, -0.15, 0.15), height * between(random, 0.5, 1.2)];
      sliver(
        [x + blade, skyline(x) + height / 3],
        [x + lean * length, skyline(x) - length],
        height / 14,
        lean * length * 0.35,
        tuft,
      );
    }
    fill(brush, tuft, colour);
  }
}

/** A palm or fern leaf that grows from `root` towards `heading` and droops. */
function frond(brush: Brush, root: Spot, heading: number, length: number, colour: string): void {
  const leaf = new Path2D();
  let [x, y] = root;
  for (let step = 0; step < 18; step++) {
    const angle = heading + 0.0045 * step ** 2 * Math.sign(Math.cos(heading));
    const leaflet = length * 0.26 * Math.sin(0.5 + step / 7.6);
    const next: Spot = [x + (length / 18) * Math.cos(angle), y + (length / 18) * Math.sin(angle)];
    sliver([2 * x - next[0], 2 * y - next[1]], next, length / 110, 0, leaf);
    for (const side of [-0.95, 0.95]) {
      sliver(
        [x, y],
        [x + leaflet * Math.cos(angle + side), y + leaflet * Math.sin(angle + side)],
        length / 36,
        0,
        leaf,
      );
    }
    [x, y] = next;
  }
  fill(brush, leaf, colour);
}

export function fern(brush: Brush, root: Spot, size: number, colour: string): void {
  for (const heading of [-2.6, -2.15, -1.75, -1.35, -0.95, -0.5]) frond(brush, root, heading, size, colour);
}

export function palm(brush: Brush, [x, y]: Spot, height: number, lean: number, colour: string): void {
  const crown: Spot = [x + lean * height, y - height];
  const trunk = new Path2D();
  trunk.moveTo(x - height / 36, y);
  trunk.quadraticCurveTo(x - height / 50, y - height * 0.6, ...crown);
  trunk.quadraticCurveTo(x + height / 36, y - height * 0.6, x + height / 36, y);
  fill(brush, trunk, colour);
  for (const heading of [2.75, -3, -2.5, -1.95, -1.2, -0.65, -0.1, 0.4])
    frond(brush, crown, heading, height * 0.46, colour);
}

export function bamboo(
  brush: Brush,
  random: Random,
  xs: number[],
  foot: number,
  width: number,
  colour: string,
): void {
  for (const x of xs) {
    const lean = between(random, -0.06, 0.06);
    for (let y = foot; y > -10; y -= width * 6) {
      const [bottomX, topX, top] = [
        x + lean * (foot - y),
        x + lean * (foot - y + width * 6),
        y - width * 5.85,
      ];
      fill(
        brush,
        polygon([
          [bottomX - width / 2, y],
          [topX - width / 2, top],
          [topX + width / 2, top],
          [bottomX + width / 2, y],
        ]),
        colour,
      );
      if (random.uniform() < y / foot) continue;
      const side = random.uniform() < 0.5 ? -1 : 1;
      for (const droop of [-1.6, 0.4, 2.4]) {
        fill(
          brush,
          sliver(
            [topX, top],
            [topX + side * width * between(random, 3.5, 6), top + width * droop],
            width * 0.55,
            side * width,
          ),
          colour,
        );
      }
    }
  }
}
