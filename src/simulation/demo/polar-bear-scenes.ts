import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import type { SceneName } from './contents.js';
import { hills, peaks } from './land.js';
import { motes } from './motes.js';
import {
  band,
  type Brush,
  faded,
  fill,
  type Light,
  lightOf,
  polygon,
  sliver,
  spots,
  WIDTH,
} from './paint.js';
import { drawPolarBear } from './polar-bear.js';
import type { Scene } from './scene.js';
import { water } from './sea.js';
import { aurora, clouds, moon, stars, sun } from './sky.js';
import { chase, stroll } from './walkers.js';

/** Mountains, a sound with floes, and a snowfield. The water lies behind the bear, so that white shows on white. */
function arctic(
  brush: Brush,
  random: Random,
  lit: Light,
  mist: string,
  tips: string,
  glitterX: number,
): void {
  peaks(brush, random, spots(tips), 305, {
    lit: lit('#b4cfe8'),
    shade: lit('#7fa3d0'),
    snow: lit('#ffffff'),
    mist,
  });
  water(
    brush,
    random,
    [304, 450],
    [mist, lit('#4d9cc8'), lit('#2f7cb0'), lit('#256a9e')],
    lit('#ffffff'),
    glitterX,
  );
  for (let floe = 0; floe < 13; floe++) {
    const [x, y, size] = [
      ((floe * 0.382) % 1) * WIDTH + between(random, 0, 50),
      312 + floe ** 2 * 0.55,
      15 + 3.2 * floe,
    ];
    const outline = spots('-1,0 -0.55,-0.11 0.5,-0.13 1,-0.02 0.6,0.1 -0.5,0.11').map(
      ([dx, dy]) => [x + dx * size * between(random, 0.8, 1.2), y + dy * size] as const,
    );
    fill(brush, polygon(outline.map(([edgeX, edgeY]) => [edgeX, edgeY + size / 12])), lit('#8cc8e4'));
    fill(brush, polygon(outline), lit('#eef8ff'));
  }
  hills(brush, random, 424, 5, lit('#ffffff'), lit('#cfe3f6'));
  for (let drift = 0; drift < 26; drift++) {
    const [x, y] = [between(random, -60, WIDTH), between(random, 440, 520)];
    fill(brush, sliver([x, y], [x + between(random, 60, 190), y + 2], 3, 4), faded(lit('#9fc0e6'), 0.35));
  }
}

function snowbank(lit: Light): Scene['front'] {
  return (brush, random) => hills(brush, random, 522, 11, lit('#f4faff'), lit('#a9c6ea'));
}

const [DAY, DAWN, NIGHT, DUSK] = [
  lightOf('#ffffff'),
  lightOf('#ffeaec'),
  lightOf('#7498c0'),
  lightOf('#9c94cc'),
];

export const POLAR_BEAR_SCENES: Record<SceneName<'polar bear'>, Scene> = {
  'run across the ice': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, 306, ['#6db4ec', '#b0dcf8', '#eef8ff']);
      sun(brush, [170, 85], 28, '#ffffff');
      clouds(brush, random, spots('430,90 800,62'), '#ffffff');
      arctic(brush, random, DAY, '#dceefa', '700,130 880,175 520,190 90,205 290,235', 170);
    },
    act: [chase(drawPolarBear, DAY, 480, -1), motes(60, '#ffffff', [70, 34])],
    front: snowbank(DAY),
  },
  'northern lights': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, 306, ['#0a1538', '#14325c', '#2c6a84']);
      stars(brush, random, 280);
      aurora(brush, 150, 3.2, '#58e0d0', '#9a62e8');
      aurora(brush, 205, 0.6, '#6cffb0', '#38b8d0');
      arctic(brush, random, NIGHT, '#3a7490', '110,180 300,222 850,170 680,228', 480);
    },
    act: [stroll(drawPolarBear, lightOf('#c4e0f0'), 476, 1), motes(40, '#ffffff', [-8, 20])],
    front: snowbank(NIGHT),
  },
  'midnight sun': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, 306, ['#a6b8ea', '#f2cfdc', '#ffeccc']);
      sun(brush, [400, 235], 34, '#fff2cc');
      clouds(brush, random, spots('190,110 620,80'), '#fff4ee');
      arctic(brush, random, DAWN, '#fbe2d8', '800,140 640,215 60,175 205,240', 400);
    },
    act: [stroll(drawPolarBear, lightOf('#fffaf4'), 476, -1), motes(36, '#ffffff', [10, 18])],
    front: snowbank(DAWN),
  },
  'polar dusk': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, 306, ['#1c1c52', '#54428c', '#c880a4']);
      stars(brush, random, 220);
      moon(brush, [720, 100], 30);
      arctic(brush, random, DUSK, '#9c74a8', '260,125 90,185 450,200 900,215', 720);
    },
    act: [chase(drawPolarBear, lightOf('#e0d8f4'), 480, 1), motes(70, '#ffffff', [-80, 44])],
    front: snowbank(DUSK),
  },
};
