import fc from 'fast-check';
import { expect, it } from 'vitest';
import { clock, finePercent, fixed, percent, signed } from '../../src/text/numbers.js';
import { oneLine } from '../../src/text/one-line.js';

it('makes any text one whole line within its limit, and then leaves it alone', () => {
  expect(oneLine(' a\r\n\u001bb\u202ec ')).toBe('a b c');
  expect(oneLine('ab😀😀', 4)).toBe('ab…');
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 12 }), (text, most) => {
      const line = oneLine(text, most);
      expect(line).not.toMatch(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u);
      expect(line.length).toBeLessThanOrEqual(most);
      expect(oneLine(line, most)).toBe(line);
    }),
    { seed: 1 },
  );
});

it('writes numbers with no sign on a rounded zero', () => {
  expect([1.25, 0.01, -0.01, -2].map(signed(fixed(1, ' mm')))).toEqual([
    '+1.3 mm',
    '0.0 mm',
    '0.0 mm',
    '−2.0 mm',
  ]);
  expect([fixed(2, '', '-')(-1), percent(0.126), finePercent(0.126), clock(725.9)]).toEqual([
    '-1.00',
    '13%',
    '12.6%',
    '12:05',
  ]);
});
