// What the readers of published data sets share: a file is one eye of one viewer on one clip, with no header.
import { parseNumber } from '../files/number-text.js';
import type { Table, TableRow } from '../files/table.js';
import { type Entry, readerOf, warningList } from '../gaze/chunks.js';
import type { Point, StreamInfo } from '../gaze/sample.js';
import type { DataCredit } from '../lstm/card.js';
import type { RecordedEyes } from './viewings.js';

export interface PublishedFile {
  viewer: string;
  /** Where the clip came in this viewer's session. */
  order: number;
  credit: DataCredit;
  open(): Promise<RecordedEyes>;
}

interface Reading extends Point {
  timeS: number;
  diameter: number;
  isSeen: boolean;
}

/** Whether the row has `width` cells and starts with this many numbers. */
export function isNumberRow(cells: string[], numbers: number, width: number): boolean {
  const filled = cells.filter((cell) => cell !== '');
  return filled.length === width && filled.slice(0, numbers).every((cell) => parseNumber(cell) !== null);
}

export function publishedEyes(
  table: Table,
  clip: string,
  angles: Pick<StreamInfo, 'widthDeg' | 'heightDeg'>,
  read: (row: TableRow) => Reading,
): RecordedEyes {
  const toEntry = ({ timeS, x, y, diameter, isSeen }: Reading): Entry => {
    const confidence = isSeen && diameter > 0 && !Number.isNaN(x + y) ? 1 : 0;
    return {
      timeS,
      clip,
      stray: false,
      samples: [
        { kind: 'gaze', timeS, x: x || 0, y: y || 0, confidence },
        { kind: 'pupil', timeS, eye: 0, diameter: diameter || 0, confidence },
      ],
    };
  };
  async function* entries(): AsyncGenerator<Entry[]> {
    for await (const rows of table.rows()) {
      yield rows
        .map(read)
        .filter(({ timeS }) => !Number.isNaN(timeS))
        .map(toEntry);
    }
  }
  const { warnings, warn } = warningList();
  return {
    format: 'gaze table',
    info: { source: 'recording', pupilUnit: 'px', gazeSpace: 'picture', ...angles },
    warnings,
    chunks: readerOf(() => [{ batches: entries() }], warn).chunks,
  };
}
