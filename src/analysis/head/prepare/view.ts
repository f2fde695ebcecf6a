// Between the picture and the room. A person is remembered as directions in the room, which a head turn leaves alone.
import type { Box } from '../../../fvid/footage.js';
import type { Point } from '../../../gaze/sample.js';
import { boxFromEdges, edgesOf } from '../../../vision/boxes.js';
import { type Lens, offAxis, offAxisOfRay } from '../label/lens.js';
import {
  cross,
  DEGREE,
  inner,
  inverse,
  lengthOf,
  rotate,
  type Rotation,
  type Vector,
} from '../label/rotation.js';

/** The middles of a box's left, top, right and bottom edges, as directions in the room. */
export type Outline = Vector[];

const NEWTON_STEPS = 5;
const NUDGE = 1e-3;

export function angleBetweenDeg(a: Vector, b: Vector): number {
  return Math.atan2(lengthOf(cross(a, b)), inner(a, b)) / DEGREE;
}

export class View {
  private readonly fromRoom: Rotation;

  constructor(
    private readonly lens: Lens,
    readonly toRoom: Rotation,
  ) {
    this.fromRoom = inverse(toRoom);
  }

  directionOf(point: Point): Vector {
    const { x, y } = offAxis(this.lens, point);
    const angle = Math.hypot(x, y) || Number.EPSILON;
    return rotate(this.toRoom, [
      (x * Math.sin(angle)) / angle,
      (y * Math.sin(angle)) / angle,
      Math.cos(angle),
    ]);
  }

  /** The inverse of `directionOf`. Directions that are out of view lie outside 0..1. */
  pointOf(direction: Vector): Point {
    const wanted = offAxisOfRay(rotate(this.fromRoom, direction));
    const point = { x: 0.5, y: 0.5 };
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const here = offAxis(this.lens, point);
      const right = offAxis(this.lens, { x: point.x + NUDGE, y: point.y });
      const below = offAxis(this.lens, { x: point.x, y: point.y + NUDGE });
      const [a, b, c, d] = [right.x - here.x, below.x - here.x, right.y - here.y, below.y - here.y];
      const scale = NUDGE / (a * d - b * c);
      point.x += scale * (d * (wanted.x - here.x) - b * (wanted.y - here.y));
      point.y += scale * (a * (wanted.y - here.y) - c * (wanted.x - here.x));
    }
    return point;
  }

  outlineOf(box: Box): Outline {
    const [left, top, right, bottom] = edgesOf(box);
    const { x, y } = box;
    return [
      { x: left, y },
      { x, y: top },
      { x: right, y },
      { x, y: bottom },
    ].map((point) => this.directionOf(point));
  }

  /** Null for an outline that lies behind the camera. */
  boxOf(outline: Outline): Box | null {
    if (outline.every((direction) => rotate(this.fromRoom, direction)[2] < 0)) return null;
    const [left, top, right, bottom] = outline.map((direction) => this.pointOf(direction));
    const box = boxFromEdges(left!.x, top!.y, right!.x, bottom!.y);
    return box.width > 0 && box.height > 0 ? box : null;
  }
}
