// Actions in the Eye, as downloaded: samples/<viewer>_<clip>.avi.txt, beside geometry.txt and resolution.txt.
// Its licence forbids passing samples on, so this follows descriptions of the layout, not real files.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { openTable } from '../files/table.js';
import type { DataCredit } from '../lstm/card.js';
import { isNumberRow, type PublishedFile, publishedEyes } from './published.js';

const FILE_NAME = /^(?<viewer>\d{3})_(?<clip>.+\.avi)\.txt(\.gz)?$/i;
/** The published set-up: 47.5 cm wide, from 60 cm. */
const SCREEN = { widthPx: 1280, heightPx: 1024, widthDeg: 43 };

const CREDIT: DataCredit = {
  name: 'Actions in the Eye',
  licence: 'academic use only; not to be passed on',
  credit: 'Mathe and Sminchisescu, IEEE TPAMI 37, 2015',
};

/** Null unless the file is named like this data set's. */
export function actionsFile(path: string): PublishedFile | null {
  const name = FILE_NAME.exec(basename(path))?.groups;
  if (!name) return null;
  const root = dirname(dirname(path));
  return {
    viewer: `actions-${name.viewer}`,
    order: 0,
    credit: CREDIT,
    async open() {
      const table = await openTable(path, {
        expected: 'Actions in the Eye samples, which have five numbers and a letter in a row',
        isFirstRow: (cells) => isNumberRow(cells, 5, 6),
      });
      const geometry = await wordsOf(join(root, 'geometry.txt'));
      const [widthPx, heightPx] = [
        Number(geometry[3]) || SCREEN.widthPx,
        Number(geometry[4]) || SCREEN.heightPx,
      ];
      const resolutions = await wordsOf(join(root, 'resolution.txt'));
      const at = resolutions.indexOf(name.clip!);
      const tallness =
        (at >= 0 && Number(resolutions[at + 2]) / Number(resolutions[at + 1])) || heightPx / widthPx;
      const angles = { widthDeg: SCREEN.widthDeg, heightDeg: SCREEN.widthDeg * tallness };
      return publishedEyes(table, name.clip!, angles, (row) => ({
        timeS: table.number(row, 0) / 1e6,
        // The video fills the screen's width, and is centred.
        x: table.number(row, 3) / widthPx,
        y: 0.5 + (table.number(row, 4) - heightPx / 2) / (widthPx * tallness),
        diameter: table.number(row, 1),
        isSeen: table.text(row, 5).toUpperCase() !== 'B',
      }));
    },
  };
}

async function wordsOf(path: string): Promise<string[]> {
  return existsSync(path) ? (await readFile(path, 'utf8')).trim().split(/\s+/) : [];
}
