import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import { band, type Brush, faded, fill, limb, sliver, type Spot, WIDTH } from './paint.js';

/** Open water from `top` to `bottom`, with ripples, and a path of glitter under `glitterX`. */
export function water(
  brush: Brush,
  random: Random,
  [top, bottom]: Spot,
  colours: string[],
  glitter: string,
  glitterX: number,
): void {
  band(brush, top, bottom, colours);
  for (let ripple = 0; ripple < 300; ripple++) {
    const nearness = random.uniform() ** 1.7;
    const isGlitter = ripple % 3 === 0;
    const x = isGlitter ? glitterX + (14 + 50 * nearness) * random.normal() : between(random, 0, WIDTH);
    const [y, length] = [top + 2 + nearness * (bottom - top), between(random, 6, 20) * (1 + 2.5 * nearness)];
    fill(
      brush,
      sliver([x - length, y], [x + length, y], 0.8 + 2 * nearness),
      faded(glitter, isGlitter ? 0.55 : 0.13),
    );
  }
}

export function kelp(brush: Brush, random: Random, [x, y]: Spot, height: number, colour: string): void {
  const phase = between(random, 0, 7);
  const stem = Array.from({ length: Math.round(height / 16) }, (_, step): Spot => [
    x + 11 * Math.sin(step / 2.6 + phase),
    y - 16 * step,
  ]);
  fill(
    brush,
    limb(
      stem,
      stem.map(() => 1.6),
    ),
    colour,
  );
  stem.forEach(([leafX, leafY], step) => {
    const side = step % 2 ? 1 : -1;
    fill(
      brush,
      sliver([leafX, leafY], [leafX + side * between(random, 14, 30), leafY - 42], 9, -side * 11),
      colour,
    );
  });
}

export function coral(
  brush: Brush,
  random: Random,
  [x, y]: Spot,
  size: number,
  colour: string,
  heading = -Math.PI / 2,
): void {
  const tip: Spot = [x + size * Math.cos(heading), y + size * Math.sin(heading)];
  fill(brush, limb([[x, y], tip], [size / 5, size / 6]), colour);
  if (size < 8) return;
  for (const side of [-1, 1])
    coral(
      brush,
      random,
      tip,
      size * between(random, 0.72, 0.88),
      colour,
      heading + side * between(random, 0.3, 0.6),
    );
}

/** A far-off school of small fish. */
export function school(brush: Brush, random: Random, [x, y]: Spot, colour: string): void {
  for (let fish = 0; fish < 36; fish++) {
    const along = 55 * random.normal();
    const [fishX, fishY] = [x + along, y - along / 5 + 15 * random.normal()];
    fill(
      brush,
      sliver(
        [fishX - 7, fishY + 1],
        [fishX + 7, fishY - 1],
        4,
        0,
        sliver([fishX - 7, fishY - 2], [fishX - 6, fishY + 4], 2),
      ),
      colour,
    );
  }
}
