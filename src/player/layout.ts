import { screenLayout, TAG_CELLS, tagCells } from '../gaze/tags.js';
import { byId } from './elements.js';

/** Fits the picture to the window, with or without the tags. Returns its width in CSS pixels. */
export function layOut(showTags: boolean): number {
  const { picture } = screenLayout(innerWidth, innerHeight);
  byId('picture').style.inset = `${picture.y}px ${picture.x}px`;

  const canvas = byId<HTMLCanvasElement>('tags');
  canvas.hidden = !showTags;
  if (showTags) drawTags(canvas);
  return picture.width;
}

function drawTags(canvas: HTMLCanvasElement): void {
  canvas.width = Math.round(innerWidth * devicePixelRatio);
  canvas.height = Math.round(innerHeight * devicePixelRatio);
  const context = canvas.getContext('2d')!;
  for (const { id, x, y, width } of screenLayout(canvas.width, canvas.height).tags) {
    // Whole device pixels, or grey seams would run between the cells.
    const edge = (start: number, cell: number): number => Math.round(start + (cell * width) / TAG_CELLS);
    tagCells(id).forEach((cells, row) =>
      cells.forEach((isWhite, column) => {
        const [left, top] = [edge(x, column), edge(y, row)];
        context.fillStyle = isWhite ? '#fff' : '#000';
        context.fillRect(left, top, edge(x, column + 1) - left, edge(y, row + 1) - top);
      }),
    );
  }
}
