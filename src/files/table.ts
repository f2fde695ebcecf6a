// Delimited text as people save it: any usual separator or line end, a title above the header, empty rows,
// names in another case, decimal commas, gzip.
import Papa from 'papaparse';
import { parseNumber } from './number-text.js';
import { streamText } from './text-file.js';

const SEPARATORS = ['\t', ';', ',', '|', ' '];
const MAX_LINES_ABOVE_HEADER = 200;
const MAX_ROW_CHARACTERS = 4_000_000;

export interface TableRow {
  /** From 1, as an editor or spreadsheet counts. */
  line: number;
  cells: string[];
}

export type TableShape = {
  /** Completes "<file> is not …", such as "a gaze table, which needs a t_s column". */
  expected: string;
} & (
  | { /** Given a line's names in lower case, with `_` for spaces. */ isHeader(names: string[]): boolean }
  | { /** For a table without a header. */ isFirstRow(cells: string[]): boolean }
);

interface Layout {
  separator: string;
  columns: string[];
  firstDataLine: number;
}

/** Finds where the table starts and how it is separated. It reads only the file's beginning. */
export async function openTable(path: string, shape: TableShape): Promise<Table> {
  let head = '';
  for await (const text of streamText(path)) {
    head += text;
    if (head.length > 60_000) break;
  }
  for (const [index, line] of head.split('\n', MAX_LINES_ABOVE_HEADER).entries()) {
    for (const separator of bySplitCount(line)) {
      const cells = splitRows(line, separator, true).rows[0] ?? [];
      if ('isFirstRow' in shape) {
        const isFirst = shape.isFirstRow(cells.map((cell) => cell.trim()));
        if (isFirst) return new Table(path, { separator, columns: [], firstDataLine: index + 1 });
      } else {
        const columns = cells.map(columnName);
        if (shape.isHeader(columns)) return new Table(path, { separator, columns, firstDataLine: index + 2 });
      }
    }
  }
  const hint = head.includes('\0')
    ? ' It is not UTF-8 text; from a spreadsheet, save it as "CSV UTF-8".'
    : '';
  throw new NotATableError(`${path} is not ${shape.expected}.${hint}`);
}

/** No line of the file's beginning has the expected shape. */
export class NotATableError extends Error {}

export class Table {
  /** Lower case, with `_` for spaces. Empty without a header. */
  readonly columns: string[];

  constructor(
    readonly path: string,
    private readonly layout: Layout,
  ) {
    this.columns = layout.columns;
  }

  /** The index of the first of these names that the table has, or -1. */
  column(...names: string[]): number {
    const name = names.find((candidate) => this.columns.includes(candidate));
    if (name === undefined) return -1;
    const index = this.columns.indexOf(name);
    if (index === this.columns.lastIndexOf(name)) return index;
    throw new Error(`${this.path} has two columns named ${name}. Remove or rename one.`);
  }

  /** Batches of data rows, without empty rows, comments or repeats of the header. Each call starts again. */
  async *rows(): AsyncGenerator<TableRow[]> {
    let line = 0;
    let rest = '';
    const take = (text: string, isLast: boolean): TableRow[] => {
      rest += text;
      // A title can hold a stray quote, so the lines above the data are cut off and never parsed.
      for (; line < this.layout.firstDataLine - 1; line++) {
        const end = rest.indexOf('\n');
        if (end < 0) return [];
        rest = rest.slice(end + 1);
      }
      const split = splitRows(rest, this.layout.separator, isLast);
      rest = split.rest;
      const rows = split.rows.map((cells) => ({ line: ++line, cells }));
      if (split.hasOpenQuote) throw new Error(`${this.path}, line ${line}: a quote is never closed.`);
      if (rest.length > MAX_ROW_CHARACTERS) {
        throw new Error(`${this.path}, line ${line + 1}: a row is over 4 MB long. Is a quote left open?`);
      }
      return rows.filter((row) => this.holdsData(row));
    };
    for await (const text of streamText(this.path)) {
      const rows = take(text, false);
      if (rows.length > 0) yield rows;
    }
    const rows = take('', true);
    if (rows.length > 0) yield rows;
  }

  /** The cell, trimmed. Empty if the row or the table lacks it. */
  text(row: TableRow, column: number): string {
    return column < 0 ? '' : (row.cells[column]?.trim() ?? '');
  }

  /** NaN for a missing value. Throws, naming the line, for text that is not a number. */
  number(row: TableRow, column: number): number {
    const cell = column < 0 ? undefined : row.cells[column];
    if (!cell) return NaN;
    const value = parseNumber(cell, this.layout.separator === ',');
    if (value !== null) return value;
    const name = this.columns[column] ?? `column ${column + 1}`;
    throw this.error(row, `${name} is "${cell.slice(0, 40)}", which is not a plain number such as 1234.5.`);
  }

  error(row: TableRow, problem: string): Error {
    return new Error(`${this.path}, line ${row.line}: ${problem}`);
  }

  private holdsData(row: TableRow): boolean {
    const { cells } = row;
    const width = this.columns.length;
    const startsWithDigit = /^-?\d/.test(cells[0]!);
    if (!startsWithDigit) {
      const filled = cells.filter((cell) => cell.trim() !== '');
      if (filled.length === 0 || (/^\s*#(?!N\/A)/.test(cells[0]!) && filled.length < Math.max(2, width)))
        return false;
      // A table that was copied from Markdown ends in its fence.
      if (filled.length === 1 && cells[0]!.trim() === '```') return false;
      if (width > 0 && this.columns.every((name, index) => columnName(cells[index] ?? '') === name))
        return false;
    }
    if (width > 0 && cells.length > width && cells.slice(width).some((cell) => cell.trim() !== '')) {
      throw this.error(
        row,
        `${cells.length} cells, but the header has ${width}. Is a separator inside a value?`,
      );
    }
    return true;
  }
}

function columnName(cell: string): string {
  return cell
    .trim()
    .toLowerCase()
    .replace(/^#\s*/, '')
    .replace(/[\s-]+/g, '_');
}

/** Separators that occur in the line come first, so that a one-column reading is the last resort. */
function bySplitCount(line: string): string[] {
  const present = SEPARATORS.filter(
    (separator) => line.trim().includes(separator) || (line.includes(separator) && separator !== ' '),
  );
  return [...present, ','];
}

function splitRows(
  text: string,
  separator: string,
  isLast: boolean,
): { rows: string[][]; rest: string; hasOpenQuote: boolean } {
  const end = isLast ? text.length : text.lastIndexOf('\n') + 1;
  let whole = text.slice(0, end);
  if (separator === ' ') whole = whole.replace(/ {2,}/g, ' ').replace(/^ | $/gm, '');
  const { data, errors, meta } = new Papa.Parser({ delimiter: separator, newline: '\n' }).parse(
    whole,
    0,
    !isLast,
  ) as Papa.ParseResult<string[]>;
  const unread = whole.includes('"') && !isLast ? whole.slice(meta.cursor) : '';
  return {
    rows: data,
    rest: unread + text.slice(end),
    hasOpenQuote: isLast && errors.some((error) => error.code === 'MissingQuotes'),
  };
}
