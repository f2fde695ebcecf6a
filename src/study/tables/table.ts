import type { CsvCell } from '../../files/csv-writer.js';
import type { Home } from '../../files/home.js';
import { roundedTo } from '../../math/scalar.js';
import type { Digest } from '../digest.js';
import type { Chosen, Selection } from '../selection.js';

/** A column carries its own entry in the dictionary, so that the two cannot part. */
export type Column<Row> = [
  name: string,
  type: 'text' | 'number' | 'integer' | 'boolean',
  unit: string,
  meaning: string,
  read: (row: Row) => CsvCell | undefined,
];

export interface TableSource {
  home: Home;
  session: Chosen;
  study: Selection['study'];
  digest(): Digest;
}

/** Each table also starts with `session` and `participant`. */
export interface Table<Row> {
  name: string;
  /** Completes "One row per …". */
  row: string;
  columns: Column<Row>[];
  rows(source: TableSource): Iterable<Row>;
}

/** Six decimals are finer than any tracker, and a third of the text. */
export function rounded(value: number | null | undefined): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? roundedTo(value, 1e6) : null;
}
