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

const [RUST, ORANGE, GOLD, CREAM, INK] = ['#cf5a14', '#f08421', '#f7a940', '#fdf1dc', '#241410'];
const HIND: LegBuild = { top: [-90, -113], upper: 47, lower: 41, ankle: [-9, -27], bend: 1 };
const FORE: LegBuild = { top: [66, -112], upper: 45, lower: 46, ankle: [-1, -17], bend: -1 };

const BODY = curve(
  spots(
    '-122,-122 -98,-144 -40,-140 20,-141 62,-151 100,-146 128,-140 130,-104 102,-80 62,-65 10,-63 -42,-70 -84,-80 -116,-96',
  ),
);
const BELLY = curve(spots('-80,-78 -30,-84 20,-80 70,-84 104,-104 134,-118 130,-70 20,-50'));
const STRIPES = [-112, -94, -74, -55, -37, -18, 0, 18, 36, 54, 72, 90].reduce((path, x, index) => {
  const isLong = index % 2 === 0;
  sliver([x + 5, -164], [x - 5 + index / 2, isLong ? -84 : -108], isLong ? 7.5 : 6.5, 9, path);
  return isLong ? path : sliver([x, -108 + (index % 3) * 4], [x - 4, -52], 5, 6, path);
}, new Path2D());

// The face is drawn as its right half, and mirrored.
const HALF_HEAD = spots('0,-37 20,-35 35,-22 42,-2 47,14 37,30 18,38 0,43');
const RUFF = curve(
  spots('36,-12 47,0 54,12 54,12 47,14 51,25 51,25 42,25 42,36 42,36 32,34 26,43 26,43 0,40 0,0'),
);
const CHEEK = curve(spots('12,16 26,13 38,2 50,4 46,30 20,44 4,40'));
const FACE_STRIPES = [
  sliver([-2, -31], [17, -30], 2.6, 3),
  sliver([-2, -24], [13, -24], 2.4, 3),
  sliver([3, -17], [22, -22], 2.2, 4),
  sliver([25, -28], [39, -8], 3.6, 4),
  sliver([25, -7], [33, 22], 3.8, 13),
  sliver([39, -4], [32, 32], 3.6, 13),
  sliver([20, 6], [24, 20], 2.2, 6),
];
const NOSE = curve(spots('-7.5,12 0,11.5 7.5,12 4,17 0,20 0,20 -4,17'));
const HEAD = curve([
  ...HALF_HEAD,
  ...HALF_HEAD.slice(1, -1)
    .reverse()
    .map(([x, y]): Spot => [-x * 0.95, y]),
]);

/** A tiger with its feet at the origin, looking at the viewer. A cub has a larger head. */
export function drawTiger(brush: Brush, lit: Light, stance: Stance, isCub: boolean): void {
  const coat = downwards(brush, -150, 0, [RUST, ORANGE, ORANGE, GOLD, GOLD, CREAM].map(lit));
  const shade = downwards(brush, -110, 0, ['#8f3f12', '#b9661f', '#d3b48e'].map(lit));
  const body = { x: 0, y: stance.rise, tilt: stance.tilt };
  drawLeg(brush, lit, stance.leg(HIND, 0, 13), [29, 18, 10, 10, 9], shade);
  drawLeg(brush, lit, stance.leg(FORE, 1, 12), [24, 16, 11, 11, 9], shade);
  placed(brush, body, () => {
    drawTail(brush, lit, stance);
    fill(brush, BODY, coat);
    within(brush, BODY, () => fill(brush, BELLY, lit(CREAM)));
    within(brush, BODY, () => fill(brush, STRIPES, lit(INK)));
  });
  drawLeg(brush, lit, stance.leg(HIND, 2, 13), [27, 20, 10.5, 10, 9], coat);
  drawLeg(brush, lit, stance.leg(FORE, 3, 12), [23, 17, 12, 11, 9], coat);
  const nod = 2.5 * Math.sin(2 * TURN * stance.cycle);
  placed(brush, body, () =>
    placed(brush, { x: 130, y: -130 + nod, scale: isCub ? 1.3 : 1, tilt: -stance.tilt }, () =>
      drawHead(brush, lit),
    ),
  );
}

function drawLeg(brush: Brush, lit: Light, joints: Spot[], radii: number[], paint: Paint): void {
  const leg = limb(joints, radii);
  const stripes = new Path2D();
  for (const along of [-0.25, 0.15, 0.55, 0.95, 1.35, 1.7]) {
    const bone = Math.max(0, Math.floor(along));
    const [[x0, y0], [x1, y1]] = [joints[bone]!, joints[bone + 1]!];
    const [x, y] = [x0 + (x1 - x0) * (along - bone), y0 + (y1 - y0) * (along - bone)];
    const across = Math.atan2(y1 - y0, x1 - x0) + (bone ? 1.5 : 2.1);
    const [dx, dy] = [radii[bone]! * Math.cos(across), radii[bone]! * Math.sin(across)];
    sliver([x + 1.35 * dx, y + 1.35 * dy], [x - 0.45 * dx, y - 0.45 * dy], bone ? 3.2 : 5, -5, stripes);
  }
  fill(brush, leg, paint);
  within(brush, leg, () => fill(brush, stripes, lit(INK)));
}

function drawTail(brush: Brush, lit: Light, { cycle, tilt }: Stance): void {
  let [x, y] = [-110, -128];
  const curl = 0.13 + 0.035 * Math.sin(Math.PI * cycle) + 0.3 * tilt;
  const joints = Array.from({ length: 17 }, (_, index): Spot => {
    const heading =
      2.55 - 0.75 * Math.sin(index / 3.2) * Number(index < 10) + curl * 0.085 * index ** 2 * 0.6;
    return [(x += 8 * Math.cos(heading)), (y += 8 * Math.sin(heading))];
  });
  const trace = (paint: string, dashes: number[]): void => {
    brush.beginPath();
    joints.forEach((joint) => brush.lineTo(...joint));
    brush.setLineDash(dashes);
    brush.lineCap = dashes.length ? 'butt' : 'round';
    brush.strokeStyle = lit(paint);
    brush.stroke();
  };
  brush.lineWidth = 12;
  brush.lineJoin = 'round';
  trace(ORANGE, []);
  trace(INK, [0, 12, 6, 0]);
  oval(brush, joints.at(-1)!, 6.3, 6.3, lit(INK));
}

function drawHead(brush: Brush, lit: Light): void {
  // The features sit a little towards where it is going, which turns the head.
  const bothSides = (x: number, draw: () => void): void =>
    [1, -1].forEach((facing) => placed(brush, { x, y: 0, facing: facing * (facing > 0 ? 0.92 : 1) }, draw));
  oval(brush, [-12, 8], 44, 40, '#40180030');
  bothSides(1, () => {
    oval(brush, [30, -32], 13, 14, lit(INK), 0.5);
    oval(brush, [29.5, -31], 10.5, 11.5, lit(ORANGE), 0.5);
    oval(brush, [29, -30], 6.5, 8, lit(CREAM), 0.5);
    fill(brush, RUFF, lit(CREAM));
  });
  fill(brush, HEAD, downwards(brush, -38, 20, [ORANGE, ORANGE, GOLD].map(lit)));
  bothSides(3, () => {
    fill(brush, CHEEK, lit(CREAM));
    oval(brush, [17, -10], 10, 8.5, lit(CREAM), -0.4);
    FACE_STRIPES.forEach((stripe) => fill(brush, stripe, lit(INK)));
    fill(brush, sliver([8, -2.5], [27, -10], 10, 2), lit(INK));
    oval(brush, [17, -7], 4.3, 3.7, '#f2cf4e');
    oval(brush, [17, -7.3], 2.1, 2.5, INK);
    oval(brush, [18, -8.4], 0.9, 0.9, '#ffffff');
  });
  oval(brush, [6, 34], 12, 10, lit('#ecdcc4'));
  oval(brush, [6, 28], 13, 4.5, lit(INK));
  bothSides(6, () => oval(brush, [9, 21.5], 11.5, 9.5, lit('#ffffff'), -0.15));
  oval(brush, [6, 5], 8, 11, lit(GOLD));
  placed(brush, { x: 6, y: 0 }, () => {
    fill(brush, sliver([0, 16], [0, 30], 1.5), lit(INK));
    fill(brush, NOSE, lit('#c4605a'));
  });
  bothSides(6, () =>
    [14, 22, 30].forEach((y) => fill(brush, sliver([13, 18 + y / 6], [44, y + 3], 0.6, 4), lit('#ffffffc0'))),
  );
}
