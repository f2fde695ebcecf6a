import {
  type Brush,
  curve,
  downwards,
  fill,
  type Light,
  oval,
  sliver,
  type Spot,
  spots,
  TURN,
  within,
} from './paint.js';

const BODY = spots(
  '146,10 141,4 126,1 126,1 117,-15 92,-28 50,-35 0,-35 -50,-25 -95,-11 -130,-4 -130,4 -95,9 -50,21 0,31 50,32 95,24 124,17 141,15',
);
const BELLY = spots('150,11 122,10 96,9 55,12 0,16 -45,15 -80,18 -40,40 60,44 140,26');
const CAPE = spots('124,-4 90,-10 50,-9 0,-6 -50,-7 -100,-4 -134,0 -120,-30 0,-50 110,-36');
const DORSAL_FIN = spots('32,-32 10,-52 -14,-67 -28,-68 -28,-68 -20,-54 -22,-40 -36,-26');
const FLIPPER = spots('72,16 64,36 44,54 30,58 30,58 38,42 46,20');
const FLUKES = spots(
  '-116,-5 -138,-15 -158,-28 -172,-30 -172,-30 -163,-14 -153,0 -153,0 -163,14 -172,29 -172,29 -156,26 -136,13 -116,5',
);

/** A bottlenose dolphin centred on the origin. `cycle` counts tail beats, and `arch` curves it into a leap. */
export function drawDolphin(brush: Brush, lit: Light, cycle: number, arch: number): void {
  const bent = ([x, y]: Spot): Spot => {
    const tailward = (146 - x) / 300;
    return [
      x,
      y + (2.5 + 25 * tailward ** 2.6) * Math.sin(TURN * (cycle - 0.6 * tailward)) + arch * (x / 140) ** 2,
    ];
  };
  const body = curve(BODY.map(bent));
  const back = lit('#6488aa');
  fill(brush, curve(FLIPPER.map(([x, y]) => bent([x + 20 - y / 8, y - 7]))), lit('#4a6c90'));
  fill(brush, curve(DORSAL_FIN.map(bent)), back);
  fill(brush, curve(FLUKES.map(([x, y]) => bent([x, y * (0.72 + 0.2 * Math.cos(TURN * cycle))]))), back);
  fill(brush, body, lit('#adc8dc'));
  within(brush, body, () => {
    fill(brush, curve(CAPE.map(bent)), downwards(brush, -38, 4, [back, lit('#7fa3c0')]));
    fill(brush, curve(BELLY.map(bent)), downwards(brush, 8, 36, ['#f2f8fa', '#c2d8e4'].map(lit)));
    fill(brush, sliver(bent([112, -14]), bent([30, -29]), 2.6, -10), lit('#d8f0ff90'));
  });
  fill(
    brush,
    curve(FLIPPER.map(([x, y]) => bent([x + (y - 16) * 0.15 * Math.sin(TURN * cycle), y]))),
    lit('#6f94b4'),
  );
  fill(brush, sliver(bent([145, 10]), bent([106, 6]), 1.2, 7), lit('#2c4460'));
  oval(brush, bent([98, 0]), 3.4, 2.9, '#101c2c');
  oval(brush, bent([99, -1]), 1, 1, '#ffffff');
}
