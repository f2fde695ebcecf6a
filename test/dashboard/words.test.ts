import { expect, test } from 'vitest';
import { matcher } from '../../src/dashboard/words.js';
import { clock } from '../../src/text/numbers.js';

test.each([
  [5.9, 0, '0:05'],
  [59.999, 2, '0:59.99'],
  [61.1, 1, '1:01.1'],
  [7265, 0, '2:01:05'],
])('%f s with %i decimals reads %s', (timeS, decimals, text) => expect(clock(timeS, decimals)).toBe(text));

test('a search needs every word, in any order, case and accent', () => {
  expect(matcher(' OURS  ete ')('Été', null, 'ours blanc')).toBe(true);
  expect(matcher('ours hiver')('Été', 'ours blanc')).toBe(false);
  expect(matcher('.*')('anything')).toBe(false);
});
