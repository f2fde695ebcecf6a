import { Path2D } from '@napi-rs/canvas';
import { type LegBuild, type Stance } from './gait.js';
import {
  type Brush,
  curve,
  downwards,
  fill,
  type Light,
  limb,
  oval,
  type Paint,
  placed,
  sliver,
  type Spot,
  spots,
  TURN,
  within,
} from './paint.js';

const [SUNLIT, FUR, WARM, SHADOW, INK] = ['#fffdf2', '#f8efd6', '#e6d6b4', '#b4ab9f', '#1a1c26'];
const HIND: LegBuild = { top: [-78, -116], upper: 52, lower: 46, ankle: [-3, -15], bend: 1 };
const FORE: LegBuild = { top: [56, -114], upper: 49, lower: 48, ankle: [-1, -14], bend: -1 };

const BODY = curve(
  spots(
    '-128,-118 -112,-158 -68,-176 -10,-170 40,-170 84,-158 128,-148 146,-128 128,-102 92,-84 56,-64 30,-58 22,-52 22,-52 14,-57 0,-51 0,-51 -8,-57 -22,-52 -22,-52 -30,-58 -70,-66 -112,-84',
  ),
);
const HEAD = curve(spots('-26,-18 -2,-26 20,-23 35,-12 52,-5 62,0 61,11 50,19 26,23 2,27 -24,22'));
// Rows of shaggy fur, from the rump to the neck.
const TUFTS = [-112, -84, -56, -28, 0, 28, 56, 84, 108].reduce((path, x, column) => {
  for (const y of [-158, -132, -106]) {
    const top = y + (column % 2) * 13 + Math.max(0, x - 40) / 4;
    sliver([x + 3, top], [x - 12, top + 19], 3.4, 5, path);
    sliver([x + 11, top + 4], [x + 2, top + 18], 2.4, 3, path);
  }
  return path;
}, new Path2D());

/** A polar bear with its feet at the origin. A cub has a larger head. */
export function drawPolarBear(brush: Brush, lit: Light, stance: Stance, isCub: boolean): void {
  const coat = downwards(brush, -176, 0, [SUNLIT, SUNLIT, FUR, WARM, WARM, '#d8c7a6'].map(lit));
  const shade = downwards(brush, -90, 0, ['#9b9590', SHADOW].map(lit));
  const body = { x: 0, y: stance.rise, tilt: stance.tilt };
  drawLeg(brush, lit, stance.leg(HIND, 0, 18), [38, 26, 17, 13, 10], shade);
  drawLeg(brush, lit, stance.leg(FORE, 1, 16), [30, 22, 17, 13, 10], shade);
  placed(brush, body, () => {
    oval(brush, [-127, -126], 9, 14, lit(FUR), 0.5);
    fill(brush, BODY, coat);
    within(brush, BODY, () => {
      fill(
        brush,
        curve(spots('-90,-80 -10,-84 70,-100 140,-116 120,-60 -20,-30')),
        downwards(brush, -116, -50, ['#a89c8a00', '#a89c8a90'].map(lit)),
      );
    });
  });
  drawLeg(brush, lit, stance.leg(HIND, 2, 18), [44, 29, 18, 13, 10], coat);
  drawLeg(brush, lit, stance.leg(FORE, 3, 16), [33, 24, 18, 13, 10], coat);
  placed(brush, body, () => fill(brush, TUFTS, lit('#bfac8458')));
  const sway = Math.sin(TURN * stance.cycle);
  placed(brush, body, () =>
    placed(
      brush,
      { x: isCub ? 128 : 140, y: -125 + 2 * sway, scale: isCub ? 1.3 : 1, tilt: 0.12 + 0.05 * sway },
      () => drawHead(brush, lit),
    ),
  );
}

function drawLeg(brush: Brush, lit: Light, joints: Spot[], radii: number[], paint: Paint): void {
  fill(brush, limb(joints, radii), paint);
  const [[heelX, heelY], [x, y]] = [joints[3]!, joints[4]!];
  placed(brush, { x, y, tilt: Math.atan2(y - heelY, x - heelX) }, () => {
    for (const toe of [0, 5])
      fill(brush, sliver([7 - toe, 1 + toe / 3], [13 - toe, 9], 1.8, 3), lit('#4c4648'));
  });
}

function drawHead(brush: Brush, lit: Light): void {
  oval(brush, [6, -26], 7, 8, lit(WARM));
  fill(brush, HEAD, downwards(brush, -26, 28, [SUNLIT, SUNLIT, FUR, WARM].map(lit)));
  oval(brush, [-8, -23], 9.5, 10.5, lit(WARM));
  oval(brush, [-8, -23], 8.3, 9.4, lit(SUNLIT));
  oval(brush, [-7, -22], 4.2, 5.6, lit(SHADOW));
  fill(brush, curve(spots('52,-4 61,-3 65,2 61,8 54,5')), INK);
  fill(brush, sliver([58, 12], [29, 12], 1.5, 5), lit('#4c4648'));
  oval(brush, [25, -8], 3.3, 3, INK);
  oval(brush, [26, -9], 0.9, 0.9, '#ffffff');
}
