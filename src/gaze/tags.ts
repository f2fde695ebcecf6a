// The AprilTags by which Pupil's surface tracker finds the picture. "Add surface" in Capture makes a
// surface that spans the tags' outer black corners, so it is one white cell smaller than the picture.
import type { Point } from './sample.js';

/** In pixels; x and y are the top left corner. */
export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ScreenLayout {
  picture: Rectangle;
  /** Each rectangle includes the tag's white border, and is filled by `tagCells(id)`. */
  tags: (Rectangle & { id: number })[];
}

/** Cells along a side: six of data, inside a black ring, inside a white one. */
export const TAG_CELLS = 10;

/** Family tag36h11: the data cells row by row from the top left, most significant bit first, 1 for white. */
const CODES = [0xd5d628584n, 0xd97f18b49n, 0xdd280910en, 0xe479e9c98n];
const ASPECT = 16 / 9;
/** About 3.5 pixels a cell in the scene camera, for a laptop at arm's length. */
const TAG_SHARE_OF_HEIGHT = 0.16;
const INSET_Y = TAG_SHARE_OF_HEIGHT / TAG_CELLS;
const INSET_X = INSET_Y / ASPECT;

/** Rows of cells from the top left, borders included. True is white. */
export function tagCells(id: number): boolean[][] {
  const code = CODES[id];
  if (code === undefined) throw new RangeError(`Tag ids run from 0 to ${CODES.length - 1}, not ${id}.`);
  const cells = [...Array(TAG_CELLS).keys()];
  return cells.map((row) =>
    cells.map((column) => {
      const ring = Math.min(row, column, TAG_CELLS - 1 - row, TAG_CELLS - 1 - column);
      if (ring < 2) return ring === 0;
      return ((code >> BigInt(35 - (row - 2) * 6 - (column - 2))) & 1n) === 1n;
    }),
  );
}

/** The largest 16:9 picture in a window, with a tag in each corner, clockwise from the top left. */
export function screenLayout(widthPx: number, heightPx: number): ScreenLayout {
  const height = Math.min(heightPx, widthPx / ASPECT);
  const width = height * ASPECT;
  const picture = { x: (widthPx - width) / 2, y: (heightPx - height) / 2, width, height };
  const side = height * TAG_SHARE_OF_HEIGHT;
  const tags = CODES.map((_, id) => ({
    id,
    x: picture.x + (id === 1 || id === 2 ? width - side : 0),
    y: picture.y + (id >= 2 ? height - side : 0),
    width: side,
    height: side,
  }));
  return { picture, tags };
}

/** From Pupil's `norm_pos` on the surface, whose origin is bottom left, to the picture. */
export function surfaceToPicture([u, v]: readonly [number, number]): Point {
  return { x: INSET_X + u * (1 - 2 * INSET_X), y: INSET_Y + (1 - v) * (1 - 2 * INSET_Y) };
}

export function pictureToSurface({ x, y }: Point): [number, number] {
  return [(x - INSET_X) / (1 - 2 * INSET_X), 1 - (y - INSET_Y) / (1 - 2 * INSET_Y)];
}
