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
  return rows.length === 0
    ? ''
    : `${rows.map((row) => (row.every(isPlain) ? row : row.map(escaped)).join(',')).join('\n')}\n`;
}

/** Whether `join` writes it correctly as it is. */
function isPlain(cell: CsvCell): boolean {
  return typeof cell === 'string' ? /^\w*$/.test(cell) : !Number.isNaN(cell);
}

function escaped(cell: CsvCell): CsvCell {
  if (isPlain(cell)) return cell;
  return typeof cell === 'string' ? Papa.unparse([[cell]], { escapeFormulae: /^[=+\-@\t\r]/ }) : null;
}
