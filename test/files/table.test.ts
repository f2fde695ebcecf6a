import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeCsv } from '../../src/files/csv-writer.js';
import { parseNumber } from '../../src/files/number-text.js';
import { openTable } from '../../src/files/table.js';
import { scratchFolder } from '../support/folders.js';
import { folderWith } from '../support/pupil.js';

const SHAPE = { expected: 'a test table', isHeader: (names) => names.includes('t_s') };

async function rowsOf(path, read, shape = SHAPE) {
  const table = await openTable(path, shape);
  const rows = [];
  for await (const batch of table.rows()) rows.push(...batch.map((row) => read(table, row)));
  return rows;
}
const numbersIn = (content, name = 'a.csv') =>
  rowsOf(join(folderWith({ [name]: content }), name), (table, row) =>
    ['t_s', 'pupil_mm'].map((column) => table.number(row, table.column(column))),
  );

test.each(
  Object.entries({
    plain: 't_s,pupil_mm\n0.5,4.25\n1,\n',
    'no last line end': 't_s,pupil_mm\n0.5,4.25\n1',
    'Windows, with a byte order mark': '\uFEFFt_s,pupil_mm\r\n0.5,4.25\r\n1,\r\n',
    'CR CR LF': 't_s,pupil_mm\r\r\n0.5,4.25\r\r\n1,\r\r\n',
    'in a Markdown fence': '```csv\nt_s,pupil_mm\n0.5,4.25\n1,\n```\n',
    'CR alone': 't_s,pupil_mm\r0.5,4.25\r1,\r',
    'semicolons and decimal commas': 'sep=;\nT_S;Pupil mm\n0,5;4,25\n1;#N/A\n',
    'tabs, in another order': 'pupil_mm\tnote\tt_s\n4.25\ta, b\t5E-1\n\t\t1\n',
    'aligned with spaces': '  t_s   pupil_mm\n  0.5   4.25\n  1     NaN\n',
    quoted: '"t_s","pupil_mm","note"\n"0,5","4.25","two\nlines"\n"1","",""\n',
    'a title, empty rows and a repeated header':
      'The "first, run\n\n t_s , pupil_mm \n,\n0.5,4.25\n# note\nt_s,pupil_mm\n1,\n\n',
  }),
)('a table reads the same when saved as: %s', async (_, content) => {
  expect(await numbersIn(content)).toEqual([
    [0.5, 4.25],
    [1, NaN],
  ]);
  expect(await numbersIn(gzipSync(content), 'a.csv.gz')).toEqual([
    [0.5, 4.25],
    [1, NaN],
  ]);
});

test.each([
  ['t_s,pupil_mm\n1,4\n2,big\n', /line 3: pupil_mm is "big"/],
  ['t_s,pupil_mm\r\r\n1,4\r\r\n"1,234",4\r\r\n', /line 3: t_s is "1,234"/],
  ['t_s,pupil_mm\n0,5,4,25\n', /line 2: 4 cells, but the header has 2/],
  ['t_s,pupil_mm\n1,"4\n2,4\n', /quote is never closed/],
  ['t_s,pupil_mm,t_s\n1,4,2\n', /two columns named t_s/],
  ['time,size\n1,4\n', /is not a test table/],
  [Buffer.from('t_s,pupil_mm\n1,4\n', 'utf16le'), /CSV UTF-8/],
])('what cannot be read is named: %#', async (content, message) => {
  await expect(numbersIn(content)).rejects.toThrow(message);
});

test('a cut gzip file and an endless row are refused', async () => {
  await expect(numbersIn(gzipSync('t_s,pupil_mm\n1,4\n').subarray(0, 25), 'a.gz')).rejects.toThrow(
    /Cannot read/,
  );
  await expect(numbersIn(`t_s,pupil_mm\n${'1'.repeat(5e6)}`)).rejects.toThrow(/over 4 MB/);
});

test('a table without a header starts at its first row of data', async () => {
  const path = join(folderWith({ 'a.txt': 'boxes\n1 2 3\n4 5 6\n' }), 'a.txt');
  const shape = { expected: 'boxes', isFirstRow: (cells) => cells.length === 3 };
  expect(await rowsOf(path, (table, row) => [row.line, table.number(row, 2)], shape)).toEqual([
    [2, 3],
    [3, 6],
  ]);
});

test.each([
  ['1 234,5', 1234.5],
  ['1.234,5', 1234.5],
  ["1'234.5", 1234.5],
  ['−0,25', -0.25],
  ['50%', 0.5],
  [' ', NaN],
  ['1.2.3', null],
])('the cell "%s" is %f', (cell, value) => {
  expect(parseNumber(cell)).toBe(value);
});

test('any text survives writing and reading, across pieces, and no formula is written', async () => {
  const path = join(scratchFolder(), 'a.csv');
  const text = fc.string({ unit: fc.constantFrom(...'ab ,;"\n=@é👁') });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 5 }), async (texts) => {
      const rows = Array.from({ length: 6000 }, (_, index) => [index, texts[index % texts.length]]);
      await writeCsv(path, ['t_s', 'note'], [rows]);
      const expected = rows.map(([, note]) => (/^[=@]/.test(note) ? `'${note}` : note));
      expect(await rowsOf(path, (_, row) => row.cells[1])).toEqual(expected);
    }),
    { numRuns: 8 },
  );
});

test('a write that fails leaves the older file, and nothing else', async () => {
  const folder = folderWith({ 'a.csv': 'older' });
  function* failing() {
    yield [[1]];
    throw new Error('no more');
  }
  await expect(writeCsv(join(folder, 'a.csv'), ['a'], failing())).rejects.toThrow('no more');
  expect(readdirSync(folder)).toEqual(['a.csv']);
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toBe('older');
});
