import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import { type Brush, downwards, faded, fill, glow, limb, oval, polygon, type Spot, WIDTH } from './paint.js';

export function sun(brush: Brush, at: Spot, radius: number, colour: string): void {
  glow(brush, at, radius * 9, colour, 0.75);
  oval(brush, at, radius * 1.35, radius * 1.35, faded(colour, 0.3));
  oval(brush, at, radius, radius, '#fffbe8');
}

export function moon(brush: Brush, [x, y]: Spot, radius: number): void {
  glow(brush, [x, y], radius * 7, '#a9c8ff', 0.5);
  oval(brush, [x, y], radius, radius, '#eef3fb');
  for (const [dx, dy, size] of [
    [-0.35, -0.25, 0.24],
    [0.3, 0.3, 0.18],
    [0.25, -0.45, 0.11],
    [-0.2, 0.5, 0.1],
  ] as const) {
    oval(brush, [x + dx * radius, y + dy * radius], size * radius, size * radius, '#d3deef');
  }
}

export function stars(brush: Brush, random: Random, bottom: number): void {
  for (let star = 0; star < 220; star++) {
    const [depth, size] = [random.uniform(), 0.5 + 1.1 * random.uniform() ** 4];
    oval(brush, [between(random, 0, WIDTH), depth * bottom], size, size, faded('#ffffff', 0.9 - 0.8 * depth));
  }
}

/** Long, flat clouds, each a stack of rounded bars. */
export function clouds(brush: Brush, random: Random, centres: Spot[], colour: string): void {
  for (const [x, y] of centres) {
    const size = between(random, 0.7, 1.2);
    const paint = downwards(brush, y - 34 * size, y + 12 * size, [
      faded(colour, 0.9),
      faded(colour, 0.7),
      faded(colour, 0.1),
    ]);
    const cloud = limb(
      [
        [x - 105 * size, y],
        [x + 115 * size, y],
      ],
      [9 * size, 8 * size],
    );
    for (const [offset, radius] of [
      [-58, 17],
      [-22, 28],
      [18, 22],
      [52, 15],
    ] as const) {
      const puff = radius * size * between(random, 0.85, 1.15);
      const centre: Spot = [x + offset * size, y + 8 * size - puff];
      cloud.addPath(limb([centre, [centre[0] + 10, centre[1]]], [puff, puff]));
    }
    fill(brush, cloud, paint);
  }
}

/** A curtain of northern lights whose hem runs near `y`. */
export function aurora(brush: Brush, y: number, phase: number, hem: string, top: string): void {
  for (let x = 0; x < WIDTH; x += 2) {
    const bottom = y + 42 * Math.sin(x / 170 + phase) + 14 * Math.sin(x / 53 + 2 * phase) - x / 22;
    const strength = 0.42 + 0.2 * Math.sin(x / 120 + 3 * phase) + 0.05 * Math.sin(x / 7) * Math.sin(x / 17);
    const colours = [
      faded(top, 0),
      faded(top, strength * 0.25),
      faded(top, strength * 0.45),
      faded(hem, strength * 0.7),
      faded(hem, strength * 1.3),
      faded(hem, 0),
    ];
    brush.fillStyle = downwards(brush, bottom - 150, bottom + 20, colours);
    brush.fillRect(x, bottom - 150, 2, 170);
  }
}

/** Shafts of light that fan down from a point above the stage. */
export function rays(
  brush: Brush,
  random: Random,
  [x, y]: Spot,
  bottom: number,
  colour: string,
  opacity: number,
): void {
  for (let ray = 0; ray < 16; ray++) {
    const [foot, width] = [between(random, -200, WIDTH + 200), between(random, 20, 110)];
    const paint = downwards(brush, y, bottom, [
      faded(colour, opacity),
      faded(colour, opacity / 2),
      faded(colour, 0),
    ]);
    fill(
      brush,
      polygon([
        [x, y],
        [foot, bottom],
        [foot + width, bottom],
      ]),
      paint,
    );
  }
}
