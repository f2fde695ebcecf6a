import {
  type Brush,
  curve,
  downwards,
  fill,
  type Light,
  mix,
  oval,
  sliver,
  type Spot,
  spots,
  TURN,
} from './paint.js';

const [DARK, BROWN, TAWNY, WHITE, YELLOW] = ['#2b1a14', '#53331f', '#7d5230', '#fffcf2', '#f7b91e'];
const BODY = curve(spots('62,-14 25,-20 -25,-16 -62,-6 -62,8 -25,21 25,23 62,11'));
const HEAD = curve(
  spots(
    '90,-9 80,-17 64,-18 42,-18 42,-18 48,-11 37,-7 37,-7 46,-2 37,5 37,5 48,8 42,17 42,17 62,14 78,6 89,2',
  ),
);
const BEAK = curve(spots('86,-10 98,-9 106,-3 106,6 103,9 103,9 100,3 90,3 80,0 80,0 86,-4'));
const TAIL = curve(
  spots('-52,-7 -104,-19 -104,-19 -113,-9 -112,-5 -116,2 -113,8 -113,14 -104,23 -104,23 -52,10'),
);

// A wing is laid out as forwards and outwards from the shoulder, and bends at the wrist.
const WRIST = 78;
const COVERTS = spots('30,0 38,40 46,78 40,112 24,132 6,112 -8,78 -16,40 -18,0');
const LEADING_EDGE = spots('30,0 38,40 46,78 40,112 28,108 20,76 10,40 6,0');
const FEATHERS = [
  ...Array.from({ length: 9 }, (_, index) => ({
    root: [12, 4 + index * 10.5],
    heading: 3.1 - index * 0.055,
    length: 56 + index * 0.9,
    width: 9,
  })),
  ...Array.from({ length: 7 }, (_, index) => ({
    root: [16 + index * 3.2, 94 + index * 2],
    heading: 2.56 - index * 0.175,
    length: 70 + 22 * Math.sin(index / 2.6),
    width: 6.5,
  })),
].map(({ root: [x, y], heading, length, width }) =>
  spots('0,-1 0.75,-1 1,0 0.75,1 0,1').map(([along, across]): Spot => [
    x! + along * length * Math.cos(heading) - across * width * Math.sin(heading),
    y! + along * length * Math.sin(heading) + across * width * Math.cos(heading),
  ]),
);

export interface Wingbeat {
  cycle: number;
  /** 0 soars, and 1 flaps fully. */
  effort: number;
  /** How far it rolls its back towards the viewer, in radians. */
  bank: number;
}

/** A bald eagle centred on the origin. */
export function drawEagle(brush: Brush, lit: Light, beat: Wingbeat): void {
  drawWing(brush, (colour) => lit(mix(colour, DARK, 0.25)), beat, -1);
  fill(brush, TAIL, downwards(brush, -18, 24, [WHITE, '#d9d6d4'].map(lit)));
  for (const y of [-7, 2, 11]) fill(brush, sliver([-66, y / 3], [-112, y], 0.7), lit('#b8b4b8'));
  oval(brush, [-50, 18], 13, 4.5, lit(YELLOW), -0.1);
  fill(brush, BODY, downwards(brush, -20, 22, [TAWNY, BROWN, DARK].map(lit)));
  fill(brush, HEAD, downwards(brush, -16, 18, [WHITE, WHITE, '#d9d6d4'].map(lit)));
  fill(brush, BEAK, lit(YELLOW));
  oval(brush, [78, -8], 3, 2.7, lit(YELLOW));
  oval(brush, [78.4, -8], 1.7, 1.7, DARK);
  fill(brush, sliver([71, -12.5], [85, -8.5], 1.6), lit('#77706c'));
  drawWing(brush, lit, beat, 1);
}

function drawWing(brush: Brush, lit: Light, { cycle, effort, bank }: Wingbeat, side: 1 | -1): void {
  const raised = (lag: number): number => 0.14 + 0.85 * effort * Math.sin(TURN * (cycle - lag));
  const [inner, outer] = [raised(0), raised(0.13) + 0.1 * (1 - effort)];
  const project = ([forward, outward]: Spot): Spot => {
    const [arm, hand] = [Math.min(outward, WRIST), Math.max(0, outward - WRIST)];
    const up = arm * Math.sin(inner) + hand * Math.sin(outer);
    const near = side * (arm * Math.cos(inner) + hand * Math.cos(outer));
    return [forward - 4 - 0.2 * near, -6 - up * Math.cos(bank) + near * Math.sin(bank)];
  };
  FEATHERS.forEach((feather, index) =>
    fill(brush, curve(feather.map(project)), lit(mix(DARK, BROWN, index % 2 ? 0.25 : 0.6))),
  );
  fill(brush, curve(COVERTS.map(project)), lit(mix(BROWN, TAWNY, 0.25)));
  fill(brush, curve(LEADING_EDGE.map(project)), lit(TAWNY));
}
