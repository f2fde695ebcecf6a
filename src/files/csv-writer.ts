import Papa from 'papaparse';
import { writeStreamAtomically } from './atomic.js';

/** Null and NaN are written as empty cells. */
export type CsvCell = string | number | boolean | null;
type Rows = readonly (readonly CsvCell[])[];

/** Writes batches of rows atomically. Text that a spreadsheet would run as a formula gets a leading `'`. */
export function writeCsv(
  path: string,
  columns: readonly string[],
  batches: Iterable<Rows> | AsyncIterable<Rows>,
): Promise<void> {
  async function* pieces(): AsyncGenerator<string> {
    yield csvLines([columns]);
    for await (const rows of batches) yield csvLines(rows);
  }
  return writeStreamAtomically(path, pieces());
}

export function csvLines(rows: Rows): string {
  let lines = '';
  for (const row of rows) {
    for (let index = 0; index < row.length; index++) lines += (index > 0 ? ',' : '') + csvCell(row[index]!);
    lines += '\n';
  }
  return lines;
}

function csvCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return cell === null || Number.isNaN(cell) ? '' : String(cell);
  return /^\w*$/.test(cell) ? cell : Papa.unparse([[cell]], { escapeFormulae: /^[=+\-@\t\r]/ });
}
