import type { Random } from '../../math/random.js';
import type { SceneName } from './contents.js';
import { drawEagle } from './eagle.js';
import { hills, peaks, pines } from './land.js';
import { band, type Brush, HEIGHT, type Light, lightOf, mix, placed, spots, WIDTH } from './paint.js';
import { type Act, type Scene, SCENE_S } from './scene.js';
import { clouds, moon, stars, sun } from './sky.js';

function valley(
  brush: Brush,
  random: Random,
  tips: string,
  haze: string,
  forest: string,
  snow: string,
): void {
  peaks(brush, random, spots(tips), 450, {
    lit: mix(haze, forest, 0.25),
    shade: mix(haze, forest, 0.48),
    mist: haze,
    snow,
  });
  [0.3, 0.52, 0.76].forEach((nearness, row) => {
    const colour = mix(haze, forest, nearness);
    pines(
      brush,
      random,
      hills(brush, random, 420 + 42 * row, 17, colour, mix(colour, haze, 0.45)),
      20 + 13 * row,
      colour,
    );
  });
  const skyline = hills(brush, random, 540, 8, forest);
  pines(brush, random, skyline, 170, forest, [-10, 130]);
  pines(brush, random, skyline, 130, forest, [860, WIDTH + 20]);
}

/** It crosses on spread wings, with a few slow beats now and then. */
function soar(lit: Light, facing: number): Act {
  return (brush, timeS) => {
    const along = 160 + (650 * timeS) / SCENE_S;
    const place = {
      x: facing > 0 ? along : WIDTH - along,
      y: 232 + 30 * Math.sin(timeS / 1.9),
      scale: 0.92 + timeS / 80,
      facing,
      tilt: 0.15 * Math.cos(timeS / 1.9) - 0.04,
    };
    const effort = 0.06 + 0.4 * Math.sin(timeS / 2.2) ** 6;
    placed(brush, place, () =>
      drawEagle(brush, lit, { cycle: timeS * 0.8, effort, bank: 1.2 + 0.14 * Math.sin(timeS / 1.3) }),
    );
  };
}

/** One eagle after another swoops through, beating hard. */
function swoop(lit: Light, facing: number): Act {
  return (brush, timeS) => {
    for (let index = 0; index < 6; index++) {
      const along = 260 + 235 * timeS - 620 * index;
      if (along < -160 || along > WIDTH + 160) continue;
      const [phase, cycle] = [along / 190 + 2 * index, timeS * 1.5 + index / 3];
      const y = 215 + 66 * Math.sin(phase) + 6 * Math.sin(2 * Math.PI * cycle);
      const place = {
        x: facing > 0 ? along : WIDTH - along,
        y,
        scale: index % 2 ? 0.82 : 1.05,
        facing,
        tilt: 0.3 * Math.cos(phase),
      };
      placed(brush, place, () => drawEagle(brush, lit, { cycle, effort: 1, bank: 0.42 }));
    }
  };
}

export const EAGLE_SCENES: Record<SceneName<'eagle'>, Scene> = {
  'above the peaks': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#3f8cd8', '#84c0ee', '#d4ecf8', '#d4ecf8']);
      sun(brush, [120, 70], 26, '#ffffff');
      clouds(brush, random, spots('380,85 820,130 130,230'), '#ffffff');
      valley(brush, random, '620,215 830,275 400,280 150,300', '#b4d6ea', '#12404c', '#ffffff');
    },
    act: [soar(lightOf('#ffffff'), -1)],
  },
  'hunting at dusk': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#34306c', '#8c5488', '#ec8c6c', '#ec8c6c']);
      stars(brush, random, 150);
      sun(brush, [520, 335], 36, '#ffb070');
      clouds(brush, random, spots('200,175 790,140'), '#d8849a');
      valley(brush, random, '220,250 40,300 790,270 940,310', '#9c5c80', '#140f30', '#e8a8b0');
    },
    act: [swoop(lightOf('#ffdcd0'), 1)],
  },
  'sunrise flight': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#5ca4c4', '#b8d0c4', '#fcdca0', '#fcdca0']);
      sun(brush, [250, 280], 36, '#fff0b8');
      clouds(brush, random, spots('170,100 560,140 850,75'), '#fff2dc');
      valley(brush, random, '720,230 520,295 900,290 60,320', '#e4c8a0', '#24403c', '#fff4e0');
    },
    act: [swoop(lightOf('#fff8ec'), -1)],
  },
  'under the moon': {
    ambience: 'wind',
    back(brush, random) {
      band(brush, 0, HEIGHT, ['#1c2c60', '#40609c', '#7c9cc4', '#7c9cc4']);
      stars(brush, random, 300);
      moon(brush, [610, 150], 62);
      clouds(brush, random, spots('200,130 800,230'), '#8ca6d4');
      valley(brush, random, '330,255 120,300 560,315 860,285', '#54749f', '#08142c', '#c8daf2');
    },
    act: [soar(lightOf('#dce4fc'), 1)],
  },
};
