import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { issueCode } from '../../src/study/codes.js';
import { scratchFolder } from '../support/folders.js';

test('a code is not given again once its sessions have gone, nor one that was typed', () => {
  const home = locateHome(scratchFolder());
  expect(issueCode(home, [])).toBe('P01');
  expect(issueCode(home, [])).toBe('P02');
  expect(issueCode(home, [{ participant: 'p7' }, { participant: 'pilot' }, { participant: null }])).toBe(
    'P08',
  );
});
