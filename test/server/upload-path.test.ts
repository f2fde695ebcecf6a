import { join, relative, sep } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uploadPath } from '../../src/server/api/upload-path.js';

const folder = join(sep, 'home', 'uploads');

test.each([
  ['polar bear', 'Été 1.MP4', 1, 'polar bear/Été 1.MP4'],
  ['', 'cut.mov', 2, 'cut (2).mov'],
  ['..', '../x.mp4', 1, '__/_._x.mp4'],
  ['con', 'C:\\nul.mp4', 1, '_con/C__nul.mp4'],
])('topic %j and name %j', (topic, name, copy, expected) => {
  expect(uploadPath(folder, topic, name, copy)).toBe(join(folder, expected));
});

test('no topic or name leaves the folder, hides, or is too long for a file system', () => {
  const piece = fc.oneof(
    fc.constantFrom('..', '.', '/', '\\', '\0', ' ', '🐬'.repeat(90)),
    fc.string({ unit: 'binary' }),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, (topic, name) => {
      const steps = relative(folder, uploadPath(folder, topic, name)).split(sep);
      expect(steps).toHaveLength(topic ? 2 : 1);
      for (const step of steps) {
        expect(step).toMatch(/^[^.\\\0][^\\\0]*$/);
        expect(Buffer.byteLength(step)).toBeLessThan(200);
      }
    }),
    { numRuns: 500 },
  );
});
