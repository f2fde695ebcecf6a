// DIEM, as downloaded: <clip>/event_data/<viewer>.asc_<order>_<clip>.txt, with a row per video frame.
import { basename } from 'node:path';
import { openTable } from '../files/table.js';
import type { DataCredit } from '../lstm/card.js';
import { isNumberRow, type PublishedFile, publishedEyes } from './published.js';

const FILE_NAME = /^(?<viewer>.+?)\.asc_(?<order>\d+)_(?<clip>.+_(?<width>\d+)x(?<height>\d+))\.txt(\.gz)?$/i;
const FPS = 30;
const SCREEN = { widthPx: 1280, heightPx: 960, pxPerDeg: 50 };
const [FIXATION, SACCADE] = [1, 2];

const CREDIT: DataCredit = {
  name: 'DIEM',
  licence: 'CC BY-NC-SA 3.0',
  credit: 'The DIEM Project; Mital, Smith, Hill and Henderson, Cognitive Computation 3:5-24, 2011',
};

/** Null unless the file is named like DIEM's. It reads the left eye. */
export function diemFile(path: string): PublishedFile | null {
  const name = FILE_NAME.exec(basename(path))?.groups;
  if (!name) return null;
  const [widthPx, heightPx] = [Number(name.width), Number(name.height)];
  return {
    // The same person is diem2s1 in one place and diem2s01 in another.
    viewer: name.viewer!.toLowerCase().replace(/(?<=\D)0+(?=\d)/g, ''),
    order: Number(name.order),
    credit: CREDIT,
    async open() {
      const table = await openTable(path, {
        expected: 'DIEM event data, which has nine numbers in a row',
        isFirstRow: (cells) => isNumberRow(cells, 9, 9),
      });
      const angles = { widthDeg: widthPx / SCREEN.pxPerDeg, heightDeg: heightPx / SCREEN.pxPerDeg };
      return publishedEyes(table, name.clip!, angles, (row) => {
        const event = table.number(row, 4);
        return {
          timeS: (table.number(row, 0) - 1) / FPS,
          // The video is centred on the screen, unscaled.
          x: 0.5 + (table.number(row, 1) - SCREEN.widthPx / 2) / widthPx,
          y: 0.5 + (table.number(row, 2) - SCREEN.heightPx / 2) / heightPx,
          // The tracker reports an area. Blink rows can hold junk, so the event decides.
          diameter: Math.sqrt(table.number(row, 3)),
          isSeen: event === FIXATION || event === SACCADE,
        };
      });
    },
  };
}
