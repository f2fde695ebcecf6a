import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BlockPacker } from '../../src/fvid/block.js';
import { packFvid } from '../../src/library/fvid-file.js';
import { validateFvid } from '../../src/library/validate.js';
import { scratchFolder } from '../support/folders.js';

const folder = scratchFolder();
const share = fc.integer({ min: 0, max: 256 }).map((steps) => steps / 256);
const object = fc.record(
  { trackId: fc.nat(), label: fc.string(), x: share, y: share, width: share, height: share },
  { noNullPrototype: true },
);
const frameFrom = ({ level = 0, motion = 0, objects = [] }) => ({
  histogram: new Uint16Array(96).map((_, bin) => (bin % 32 === level ? 14400 : 0)),
  luminanceGrid: new Uint16Array(48).fill(level * 2000),
  motion,
  objects,
});

function fvidOf(frames, change = {}) {
  const entry = { frame: 0, histogram: [...frames[0].histogram], luminance: 0, subject: null };
  const shot = { fromFrame: 0, toFrame: frames.length, action: 0, cameraMotion: 0, luminance: 0 };
  const fragments = [{ frame: 0, byteOffset: 10, byteLength: 20 }];
  const header = {
    fps: 30,
    origin: { name: 'a.mp4', sha256: 'a'.repeat(64), topic: null },
    recipe: { revision: 1, maxHeight: 1080, fps: 30, finder: 'motion' },
    credit: null,
    media: {
      mimeType: '',
      width: 2,
      height: 2,
      byteLength: 30,
      sha256: 'b'.repeat(64),
      initByteLength: 10,
      fragments,
    },
    shots: [{ ...shot, labels: [], flashes: false, entries: [entry], ...change }],
  };
  return packFvid(header, new BlockPacker().add(frames)).bytes;
}

function validate(bytes) {
  writeFileSync(join(folder, 'a.fvid'), bytes);
  return validateFvid(join(folder, 'a.fvid'));
}

test('every frame reads back as it was written, in any block', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ level: fc.nat(31), motion: share, objects: fc.array(object, { maxLength: 3 }) }), {
        minLength: 1,
        maxLength: 300,
        size: 'max',
      }),
      async (written) => {
        const { file } = await validate(fvidOf(written.map(frameFrom)));
        written.forEach(({ level, motion, objects }, index) => {
          const frame = file.frame(index);
          expect(frame.objects).toEqual(objects);
          expect(frame.histogram[32 + level]).toBe(1);
          expect(frame.luminance).toBeCloseTo((level * 2000) / 65535, 6);
          expect(frame.motion).toBeCloseTo(motion, 4);
        });
        expect(() => file.frame(written.length)).toThrow(`no frame ${written.length}`);
      },
    ),
    { numRuns: 10 },
  ));

const whole = fvidOf([frameFrom({}), frameFrom({ level: 3 })]);

test('any changed byte, missing end or extra byte is noticed', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), async (at) => {
      await expect(validate(whole.map((byte, index) => (index === at ? byte ^ 4 : byte)))).rejects.toThrow(
        'a.fvid',
      );
      await expect(validate(whole.subarray(0, at))).rejects.toThrow('cut short');
    }),
    { numRuns: 60 },
  );
  await expect(validate(Buffer.concat([whole, Buffer.of(0)]))).rejects.toThrow('checksum');
});

test('a newer version is refused by name', async () => {
  await expect(validate(Buffer.from(whole).fill(2, 4, 5))).rejects.toThrow(/version 2.*update Fovea/);
});

test.each([
  [{ toFrame: 9 }, 'shot 0 is out of order'],
  [{ entries: [] }, 'wrong entry point'],
  [{ action: 7 }, 'shots.0.action'],
])('an intact file that breaks a rule is invalid: %o', async (change, message) => {
  await expect(validate(fvidOf([frameFrom({})], change))).rejects.toThrow(message);
});
