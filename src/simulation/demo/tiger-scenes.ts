import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import type { SceneName } from './contents.js';
import { bamboo, fern, grass, hills, palm, peaks } from './land.js';
import { motes } from './motes.js';
import { band, type Brush, glow, HEIGHT, lightOf, mix, spots, WIDTH } from './paint.js';
import type { Scene } from './scene.js';
import { clouds, moon, rays, stars, sun } from './sky.js';
import { drawTiger } from './tiger.js';
import { chase, stroll } from './walkers.js';

function grove(brush: Brush, random: Random, haze: string, leaf: string, ground: string): void {
  [0.16, 0.34, 0.6].forEach((nearness, row) => {
    const colour = mix(haze, leaf, nearness);
    const count = 17 - 5 * row;
    const xs = Array.from(
      { length: count },
      (_, index) => (WIDTH * (index + between(random, 0.1, 0.9))) / count,
    );
    bamboo(brush, random, xs, 440, 6 + 4 * row, colour);
    const skyline = hills(brush, random, 362 + 26 * row, 9, colour);
    for (const x of xs) fern(brush, [x + 30, skyline(x) + 8], 40 + 16 * row, colour);
  });
  grass(brush, random, hills(brush, random, 432, 3, ground, mix(ground, leaf, 0.7)), 15, ground);
}

function plain(brush: Brush, random: Random, haze: string, leaf: string, ground: string): void {
  peaks(brush, random, spots('120,215 800,190 610,238 330,250'), 370, {
    lit: mix(haze, leaf, 0.2),
    shade: mix(haze, leaf, 0.32),
    mist: haze,
  });
  const far = mix(haze, leaf, 0.45);
  const skyline = hills(brush, random, 358, 12, far, mix(haze, leaf, 0.25));
  for (const x of [210, 250, 560, 690, 725])
    palm(brush, [x, skyline(x) + 4], between(random, 50, 85), between(random, -0.2, 0.2), far);
  const near = mix(haze, leaf, 0.75);
  palm(brush, [70, 420], 280, 0.16, near);
  palm(brush, [900, 420], 215, -0.2, near);
  grass(brush, random, hills(brush, random, 404, 6, near), 22, near);
  grass(brush, random, hills(brush, random, 420, 3, ground, mix(ground, leaf, 0.55)), 14, ground);
}

function undergrowth(colour: string): Scene['front'] {
  return (brush, random) => {
    grass(brush, random, hills(brush, random, 528, 5, colour), 36, colour);
    fern(brush, [20, 560], 190, colour);
    fern(brush, [945, 565], 165, colour);
  };
}

export const TIGER_SCENES: Record<SceneName<'tiger'>, Scene> = {
  'morning in the bamboo': {
    ambience: 'jungle',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#6fae7c', '#bcd88e', '#d9e29a', '#7fae62']);
      glow(brush, [640, 110], 460, '#fff6c4', 0.9);
      grove(brush, random, '#b4d490', '#0f4a38', '#5c9040');
      rays(brush, random, [700, -160], 500, '#fff8cc', 0.14);
    },
    act: [stroll(drawTiger, lightOf('#ffffff'), 474, 1), motes(24, '#fffbd0', [8, 5])],
    front: undergrowth('#0c3328'),
  },
  'moonlit chase': {
    ambience: 'jungle',
    back(brush, random) {
      band(brush, 0, 400, ['#0d1438', '#23306a', '#585c98']);
      stars(brush, random, 300);
      moon(brush, [430, 120], 36);
      plain(brush, random, '#4d5690', '#0b1430', '#27405a');
    },
    act: [chase(drawTiger, lightOf('#c8bcd8'), 480, -1), motes(26, '#e6ff8c', [10, -6])],
    front: undergrowth('#070d20'),
  },
  'golden chase': {
    ambience: 'jungle',
    back(brush, random) {
      band(brush, 0, 400, ['#b8605e', '#eb9660', '#fbd484']);
      sun(brush, [460, 215], 42, '#ffe9a8');
      clouds(brush, random, spots('250,105 720,80'), '#ffd2a0');
      plain(brush, random, '#f0b070', '#3a2a38', '#6f6a30');
    },
    act: [chase(drawTiger, lightOf('#fff4e4'), 480, 1), motes(22, '#fff0c0', [24, -4])],
    front: undergrowth('#261c20'),
  },
  fireflies: {
    ambience: 'jungle',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#0b2234', '#1b4c5c', '#2f6e70', '#12343c']);
      moon(brush, [300, 120], 32);
      grove(brush, random, '#2a6470', '#04141e', '#17443f');
      rays(brush, random, [260, -120], 500, '#a8dcff', 0.06);
    },
    act: [stroll(drawTiger, lightOf('#c4c4d0'), 474, -1), motes(44, '#e6ff8c', [5, -7])],
    front: undergrowth('#030f16'),
  },
};
