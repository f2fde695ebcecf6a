import { between } from '../../math/draws.js';
import type { Random } from '../../math/random.js';
import type { SceneName } from './contents.js';
import { drawDolphin } from './dolphin.js';
import { hills, palm, peaks } from './land.js';
import { motes } from './motes.js';
import {
  band,
  type Brush,
  faded,
  fill,
  glow,
  HEIGHT,
  type Light,
  lightOf,
  mix,
  oval,
  placed,
  polygon,
  sliver,
  type Spot,
  spots,
  TURN,
  WIDTH,
} from './paint.js';
import { type Act, type Scene, SCENE_S } from './scene.js';
import { coral, kelp, school, water } from './sea.js';
import { moon, rays, stars } from './sky.js';

function reef(brush: Brush, random: Random, depths: string[], sunlight: string, corals: string[]): void {
  const [haze, floor] = [depths.at(-2)!, '#03142c'];
  band(brush, 0, HEIGHT, depths);
  glow(brush, [560, -30], 430, sunlight, 0.7);
  rays(brush, random, [580, -220], 500, sunlight, 0.11);
  for (let wave = 0; wave < 70; wave++) {
    const [x, y] = [560 + 260 * random.normal(), 60 * random.uniform() ** 2];
    fill(
      brush,
      sliver([x - 45, y], [x + 45, y + between(random, -4, 4)], 3.5 - y / 22, -5),
      faded(sunlight, 0.22),
    );
  }
  for (const centre of spots('190,150 770,345')) school(brush, random, centre, faded(floor, 0.22));
  [0.2, 0.45].forEach((nearness, row) => {
    const colour = mix(haze, floor, nearness);
    const skyline = hills(brush, random, 440 + 44 * row, 24 - 8 * row, colour, mix(colour, floor, 0.3));
    for (const x of [40, 105, 860, 915])
      kelp(brush, random, [x + 25 * row, skyline(x) + 20], between(random, 130, 290), colour);
    for (let x = 170; x < 840; x += between(random, 50, 130)) {
      const paint = mix(colour, corals[Math.floor(x) % corals.length]!, 0.1 + 0.5 * row);
      const foot = skyline(x) + 10;
      for (const heading of [-2.25, -1.57, -0.9])
        coral(brush, random, [x, foot], between(random, 11, 19), paint, heading);
      for (const side of [-12, 14])
        oval(
          brush,
          [x + side, foot + 3],
          between(random, 18, 30),
          between(random, 7, 13),
          mix(colour, floor, 0.45),
        );
    }
  });
}

const seabed: Scene['front'] = (brush, random) => {
  hills(brush, random, 530, 12, '#020e22');
  for (const x of [14, 950]) kelp(brush, random, [x, 550], 260, '#020e22');
};

function swim(
  brush: Brush,
  lit: Light,
  along: number,
  depth: number,
  scale: number,
  facing: number,
  swell: number,
): void {
  const phase = along / 150 + depth;
  const place = {
    x: facing > 0 ? along : WIDTH - along,
    y: depth + swell * Math.sin(phase),
    scale,
    facing,
    tilt: Math.atan((swell / 150) * Math.cos(phase)),
  };
  placed(brush, place, () =>
    drawDolphin(brush, lit, along / (60 + 2 * swell) / scale, (-swell / 4) * Math.sin(phase)),
  );
}

/** A mother and her calf glide across. */
function glide(lit: Light, facing: number): Act {
  return (brush, timeS) => {
    const along = 190 + (600 * timeS) / SCENE_S;
    swim(brush, lit, along, 235, 1.08, facing, 24);
    swim(brush, lit, along - 70, 345, 0.55, facing, 18);
  };
}

/** One dolphin after another races through. */
function race(lit: Light): Act {
  return (brush, timeS) => {
    for (let index = 0; index < 8; index++) {
      const along = 620 + 250 * timeS - 480 * index;
      if (along > -200 && along < WIDTH + 200)
        swim(brush, lit, along, [200, 320, 250][index % 3]!, [0.95, 0.72, 0.85][index % 3]!, 1, 62);
    }
  };
}

const SURFACE_Y = 420;
const LEAP_S = 2.6;

/** Dolphins leap in turn, each with a splash where it leaves the water and where it returns. */
function leaps(lit: Light): Act {
  return (brush, timeS) => {
    for (let index = 0; index < 10; index++) {
      const [middle, scale] = [[400, 640, 540, 440, 660][index % 5]!, index % 2 ? 0.72 : 0.9];
      const progress = (2 * (timeS - index * 1.4)) / LEAP_S;
      if (Math.abs(progress) > 1.7) continue;
      const surfaceY = SURFACE_Y + 200 * (scale - 0.8);
      const place = {
        x: middle - 260 * scale * progress,
        y: surfaceY - 230 * scale * (1 - 1.5 * progress ** 2),
        scale,
        facing: -1,
        tilt: Math.atan(2.4 * progress),
      };
      brush.save();
      brush.clip(
        polygon([
          [0, 0],
          [WIDTH, 0],
          [WIDTH, surfaceY],
          [0, surfaceY],
        ]),
      );
      placed(brush, place, () => drawDolphin(brush, lit, 0.2 + progress / 5, 30));
      brush.restore();
      for (const side of [-1, 1])
        splash(brush, [middle - side * 212 * scale, surfaceY], (progress - side * 0.82 + 0.25) / 1.1);
    }
  };
}

function splash(brush: Brush, [x, y]: Spot, age: number): void {
  if (age < 0 || age > 1) return;
  const foam = faded('#dcecff', 0.8 * (1 - age) * Math.min(1, 10 * age));
  oval(brush, [x, y], 30 + 50 * age, 4 + 5 * age, foam);
  for (let drop = 0; drop < 22; drop++) {
    const [spread, height] = [Math.sin(drop * 12.9), 0.6 + 0.4 * Math.sin(drop * 7.3)];
    oval(brush, [x + spread * (16 + 60 * age), y - 75 * height * Math.sin((TURN / 2) * age)], 2.4, 2.8, foam);
  }
}

export const DOLPHIN_SCENES: Record<SceneName<'dolphin'>, Scene> = {
  'over the reef': {
    ambience: 'deep',
    back: (brush, random) =>
      reef(brush, random, ['#22a4c4', '#0f76ac', '#0a508c', '#08366c'], '#ccfff6', [
        '#ff7f8c',
        '#ffb060',
        '#c486f0',
      ]),
    act: [glide(lightOf('#f4ffff'), 1), motes(40, '#d8f8ff', [3, -26])],
    front: seabed,
  },
  'leaping by moonlight': {
    ambience: 'surf',
    back(brush, random) {
      band(brush, 0, 332, ['#070c2c', '#14245a', '#3a4c8c']);
      stars(brush, random, 320);
      moon(brush, [470, 130], 44);
      peaks(brush, random, spots('90,270 190,296 880,300'), 332, {
        lit: '#1b2858',
        shade: '#131c46',
        mist: '#22326a',
      });
      for (const x of [770, 800]) palm(brush, [x + 50, 332], x - 715, (785 - x) / 80, '#131c46');
      water(brush, random, [330, HEIGHT], ['#24407c', '#0e2452', '#061230'], '#d4e6ff', 470);
    },
    act: [leaps(lightOf('#d0dcf8'))],
  },
  'the pod races by': {
    ambience: 'deep',
    back: (brush, random) =>
      reef(brush, random, ['#24a8ac', '#0e7c98', '#095478', '#06385c'], '#e4ffe4', [
        '#ffc860',
        '#ff8a70',
        '#70e0b8',
      ]),
    act: [race(lightOf('#f4fff8')), motes(56, '#e0fff8', [-20, -48])],
    front: seabed,
  },
  'deep blue': {
    ambience: 'deep',
    back: (brush, random) =>
      reef(brush, random, ['#123c7c', '#0b2860', '#081a48', '#050f30'], '#78b4ff', [
        '#38d8e0',
        '#8a6cf0',
        '#3c90f0',
      ]),
    act: [glide(lightOf('#b0ccf4'), -1), motes(60, '#7cf0ff', [4, -10])],
    front: seabed,
  },
};
