import type { Warn } from '../gaze/chunks.js';
import { parseNumber } from './number-text.js';
import type { Table, TableRow } from './table.js';

export type TimedRow = TableRow & { timeS: number };

/** The rows that have a time. A line of units under the header, or of notes under the data, is left out. */
export async function* timedRows(table: Table, timeColumn: number, warn: Warn): AsyncGenerator<TimedRow[]> {
  let hasStarted = false;
  let note: TableRow | null = null;
  let firstUntimedLine = 0;
  let untimedCount = 0;
  for await (const rows of table.rows()) {
    const timed: TimedRow[] = [];
    for (const row of rows) {
      const text = row.cells[timeColumn] ?? '';
      const isNote = !/^\W*\d/.test(text) && parseNumber(text) === null;
      const timeS = isNote ? NaN : table.number(row, timeColumn);
      if (Number.isNaN(timeS)) {
        if (isNote && hasStarted) note ??= row;
        firstUntimedLine ||= row.line;
        untimedCount++;
        continue;
      }
      // Text amid the data is a fault, and reading it as a number says where.
      if (note) table.number(note, timeColumn);
      hasStarted = true;
      timed.push({ line: row.line, cells: row.cells, timeS });
    }
    yield timed;
  }
  if (untimedCount > 0) {
    warn(
      `Left out ${untimedCount} row(s) of ${table.path} with no time, the first at line ${firstUntimedLine}.`,
    );
  }
}
