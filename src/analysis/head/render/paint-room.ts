// The room, painted on a map of directions: x is yaw and y is minus pitch, in degrees.
import type { SKRSContext2D } from '@napi-rs/canvas';
import { between } from '../../../math/draws.js';
import type { Random } from '../../../math/random.js';
import { ellipse } from './paint-person.js';
import type { Direction, Scene } from './scene.js';

export const ROOM_REACH = { yawDeg: 140, pitchDeg: 80 };
const TABLE_EDGE_DEG = 22;

function rectangle(
  context: SKRSContext2D,
  fill: string,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  context.fillStyle = fill;
  context.fillRect(x - width / 2, y - height / 2, width, height);
}

function anyColour(random: Random, saturation: number, lightness: number): string {
  return `hsl(${Math.round(between(random, 0, 360))},${saturation}%,${Math.round(lightness)}%)`;
}

/** Marks of several sizes, which give a tracker something to hold everywhere. */
function mottle(
  context: SKRSContext2D,
  random: Random,
  topDeg: number,
  count: number,
  stretch: number,
): void {
  for (let mark = 0; mark < count; mark++) {
    const [x, y] = [
      between(random, -ROOM_REACH.yawDeg, ROOM_REACH.yawDeg),
      between(random, topDeg, ROOM_REACH.pitchDeg),
    ];
    const sizeDeg = 0.6 + 4 * random.uniform() ** 3;
    rectangle(context, random.uniform() < 0.5 ? '#00000014' : '#ffffff18', x, y, sizeDeg * stretch, sizeDeg);
  }
}

function at(context: SKRSContext2D, { yawDeg, pitchDeg }: Direction, paint: () => void): void {
  context.save();
  context.translate(yawDeg, -pitchDeg);
  paint();
  context.restore();
}

export function paintWalls(context: SKRSContext2D, { things }: Scene, random: Random): void {
  rectangle(
    context,
    anyColour(random, 16, between(random, 58, 76)),
    0,
    0,
    2 * ROOM_REACH.yawDeg,
    2 * ROOM_REACH.pitchDeg,
  );
  mottle(context, random, -ROOM_REACH.pitchDeg, 9000, 1);
  for (let yawDeg = -130; yawDeg < 130; yawDeg += between(random, 16, 26)) {
    at(context, { yawDeg, pitchDeg: between(random, 13, 45) }, () => {
      const [width, height] = [between(random, 8, 14), between(random, 6, 10)];
      rectangle(context, '#3b2c20', 0, 0, width + 1.2, height + 1.2);
      for (let x = 0.6 - width / 2; x < width / 2 - 0.5; x += 1.2) {
        const bookDeg = height * between(random, 0.55, 1);
        rectangle(
          context,
          anyColour(random, 35, between(random, 30, 75)),
          x,
          (height - bookDeg) / 2,
          1.1,
          bookDeg,
        );
      }
    });
  }
  at(context, things.window, () => {
    rectangle(context, '#f2efe8', 0, 0, 19, 25);
    for (const x of [-4.4, 4.4])
      for (const y of [-5.9, 5.9]) rectangle(context, y < 0 ? '#9cc6ee' : '#8fb58a', x, y, 7.8, 10.8);
  });
  at(context, things.door, () => {
    rectangle(context, '#6d4a2c', 0, 3, 17, 46);
    for (const y of [-9, 11]) rectangle(context, '#57391f', 0, y, 11, 15);
    ellipse(context, '#d9c27a', -6.8, 2, 0.9, 0.9);
  });
  at(context, things.lamp, () => {
    rectangle(context, '#222', 0, -30, 0.5, 60);
    ellipse(context, '#fff3b8', 0, 2, 2, 2);
    ellipse(context, '#24484a', 0, 0, 6, 2.4);
  });
  at(context, things.clock, () => {
    ellipse(context, '#222', 0, 0, 4.2, 4.2);
    ellipse(context, '#f6f4ee', 0, 0, 3.6, 3.6);
    rectangle(context, '#222', 0, -1.4, 0.4, 3);
    rectangle(context, '#222', 1, 0, 2.2, 0.4);
  });
}

export function paintTable(context: SKRSContext2D, { things }: Scene, random: Random): void {
  const depthDeg = ROOM_REACH.pitchDeg - TABLE_EDGE_DEG;
  rectangle(
    context,
    `hsl(28,38%,${Math.round(between(random, 26, 42))}%)`,
    0,
    TABLE_EDGE_DEG + depthDeg / 2,
    2 * ROOM_REACH.yawDeg,
    depthDeg,
  );
  mottle(context, random, TABLE_EDGE_DEG + 2, 3500, 3);
  at(context, things.map, () => {
    rectangle(context, '#e9e2c9', 0, 0, 16, 9);
    for (let mark = 0; mark < 14; mark++) {
      rectangle(
        context,
        anyColour(random, 40, 55),
        between(random, -6, 6),
        between(random, -3, 3),
        between(random, 1, 3),
        1,
      );
    }
  });
  at(context, things.cup, () => {
    ellipse(context, '#d8d8d8', 2.6, 0, 1.4, 1.5);
    rectangle(context, '#f0f0f0', 0, 0, 4.6, 5);
    ellipse(context, '#3c2414', 0, -2.5, 2.3, 0.8);
  });
}
