// Directions and rotations in a camera's axes: x to the right, y down, z forward.
// Plain tuples, since these run for every tracked point of every frame.

export type Vector = readonly [number, number, number];
/** Where the x, y and z axes end up. */
export type Rotation = readonly [Vector, Vector, Vector];

export const DEGREE = Math.PI / 180;
export const ZERO: Vector = [0, 0, 0];
export const FORWARD: Vector = [0, 0, 1];
export const NO_ROTATION: Rotation = [[1, 0, 0], [0, 1, 0], FORWARD];

export const inner = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const lengthOf = (a: Vector): number => Math.sqrt(inner(a, a));
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const unit = (a: Vector): Vector => unitOf(a[0], a[1], a[2]);

export function unitOf(x: number, y: number, z: number): Vector {
  const shrink = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
  return [x * shrink, y * shrink, z * shrink];
}

/** a + b × `times` */
export function plus(a: Vector, b: Vector, times = 1): Vector {
  return [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function rotate(rotation: Rotation, a: Vector): Vector {
  const x = rotation[0];
  const y = rotation[1];
  const z = rotation[2];
  return [
    x[0] * a[0] + y[0] * a[1] + z[0] * a[2],
    x[1] * a[0] + y[1] * a[1] + z[1] * a[2],
    x[2] * a[0] + y[2] * a[1] + z[2] * a[2],
  ];
}

/** `first`, then `second`. */
export function compose(second: Rotation, first: Rotation): Rotation {
  return [rotate(second, first[0]), rotate(second, first[1]), rotate(second, first[2])];
}

export function inverse([x, y, z]: Rotation): Rotation {
  return [
    [x[0], y[0], z[0]],
    [x[1], y[1], z[1]],
    [x[2], y[2], z[2]],
  ];
}

/** About `turn`, by its length in radians (Rodrigues). */
export function rotationBy(turn: Vector): Rotation {
  const [angle, axis] = [lengthOf(turn), unit(turn)];
  const turned = (a: Vector): Vector => {
    const aside = cross(axis, a);
    return plus(plus(a, aside, Math.sin(angle)), cross(axis, aside), 1 - Math.cos(angle));
  };
  return [turned(NO_ROTATION[0]), turned(NO_ROTATION[1]), turned(NO_ROTATION[2])];
}

/** The inverse of `rotationBy`, for less than half a turn. */
export function turnOf([x, y, z]: Rotation): Vector {
  const twiceSine: Vector = [y[2] - z[1], z[0] - x[2], x[1] - y[0]];
  return scaled(unit(twiceSine), Math.atan2(lengthOf(twiceSine), x[0] + y[1] + z[2] - 1));
}

/** The turn from one pose of the camera to another, about its own axes. */
export function turnBetween(from: Rotation, to: Rotation): Vector {
  return turnOf(compose(inverse(from), to));
}

/** The rotation that takes one pair of unit directions as near as it can to another. */
export function rotationBetween(from: [Vector, Vector], to: [Vector, Vector]): Rotation {
  const axesOf = ([a, b]: [Vector, Vector]): Rotation => {
    const [middle, apart] = [unit(plus(a, b)), unit(plus(a, b, -1))];
    return [middle, apart, cross(middle, apart)];
  };
  return compose(axesOf(to), inverse(axesOf(from)));
}

export interface Angles {
  yawDeg: number;
  pitchDeg: number;
  rollDeg: number;
}

/** Yaw to the right, then pitch upwards, then roll to the right, each about the camera's axes as they then lie. */
export function rotationOf({ yawDeg, pitchDeg, rollDeg }: Angles): Rotation {
  const aimed = compose(rotationBy([0, yawDeg * DEGREE, 0]), rotationBy([pitchDeg * DEGREE, 0, 0]));
  return compose(aimed, rotationBy([0, 0, rollDeg * DEGREE]));
}

export function anglesOf([x, y, z]: Rotation): Angles {
  return {
    yawDeg: Math.atan2(z[0], z[2]) / DEGREE,
    pitchDeg: Math.atan2(-z[1], Math.hypot(z[0], z[2])) / DEGREE,
    rollDeg: Math.atan2(x[1], y[1]) / DEGREE,
  };
}
