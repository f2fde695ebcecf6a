import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { histogramShares, meanLuminance } from '../../src/fvid/block.js';
import { markCuts } from '../../src/library/cuts.js';
import { FlashScreen } from '../../src/library/flashes.js';
import { measuredSize, measureLook, onScreen } from '../../src/library/look.js';
import { MovementMeter } from '../../src/library/movement.js';
import { paint, scenery, withDisc } from '../support/videos.js';

const lookOf = (colourAt, size = undefined) => measureLook(paint(colourAt, size));
const grey = (level) => lookOf(() => [level, level, level]);
const times = (count, look) => Array(count).fill(look);

describe('light and colour', () => {
  test.each([
    [[255, 255, 255], 1],
    [[128, 128, 128], 0.216],
    [[0, 255, 0], 0.715],
    [[0, 0, 255], 0.072],
  ])('%o has linear luminance %f', (colour, luminance) => {
    expect(meanLuminance(lookOf(() => colour).luminanceGrid)).toBeCloseTo(luminance, 3);
  });

  test('bars count, whatever the shape', () =>
    fc.assert(
      fc.property(
        fc.integer({ min: 100, max: 4000 }),
        fc.integer({ min: 100, max: 4000 }),
        (width, height) => {
          const look = lookOf(() => [255, 255, 255], measuredSize({ width, height }));
          const whole = onScreen({ x: 0.5, y: 0.5, width: 1, height: 1 }, { width, height });
          const covered = Math.min(width / height / (16 / 9), 16 / 9 / (width / height));
          expect(whole.width * whole.height).toBeCloseTo(covered, 6);
          expect(Math.abs(meanLuminance(look.luminanceGrid) - covered)).toBeLessThan(0.01);
          expect(histogramShares(look.histogram)[0]).toBeCloseTo(1 - look.coverage, 5);
        },
      ),
      { numRuns: 20 },
    ));

  test('the grid runs row by row from the top left', () => {
    const { luminanceGrid } = lookOf((x, y) => Array(3).fill(x >= 0.875 && y < 15 / 160 ? 255 : 0));
    expect([...luminanceGrid.keys()].filter((cell) => luminanceGrid[cell] > 0)).toEqual([7]);
  });

  test('a small subject in the dark is not black', () => {
    expect(grey(12).isBlack).toBe(true);
    expect(lookOf((x, y) => Array(3).fill(Math.hypot(x - 0.5, y - 0.3) < 0.02 ? 90 : 0)).isBlack).toBe(false);
  });
});

describe('cuts', () => {
  const cutsOf = (looks, fps = 30) =>
    [...markCuts(looks.map((look, at) => ({ look, fromS: at / fps, toS: (at + 1) / fps })))].flatMap(
      ({ startsShot }, at) => (startsShot && at > 0 ? at : []),
    );
  const scenes = [1, 2, 3, 4, 5].map((seed) => lookOf(scenery(seed)));
  const [first, second] = scenes;

  test('every cut is found to the frame, at any rate', () =>
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 6, max: 20 }), { minLength: 1, maxLength: 5 }),
        fc.constantFrom(5, 24, 60),
        (tenths, fps) => {
          const lengths = tenths.map((length) => Math.ceil((length * fps) / 10));
          const starts = lengths.map((_, at) =>
            lengths.slice(0, at).reduce((sum, length) => sum + length, 0),
          );
          expect(
            cutsOf(
              lengths.flatMap((length, at) => times(length, scenes[at])),
              fps,
            ),
          ).toEqual(starts.slice(1));
        },
      ),
      { numRuns: 25 },
    ));

  const view = scenery(1);
  test.each([
    ['a photo flash', () => [...times(20, first), ...times(2, grey(255)), ...times(20, first)]],
    [
      'a step in exposure',
      () => [
        ...times(20, first),
        ...times(
          20,
          lookOf((x, y) => view(x, y).map((v) => v * 0.6)),
        ),
      ],
    ],
    [
      'a jolt',
      () => [
        ...times(20, first),
        ...times(
          20,
          lookOf((x, y) => view(x + 0.06, y)),
        ),
      ],
    ],
    ['a whip pan', () => Array.from({ length: 20 }, (_, at) => lookOf((x, y) => view(x + 0.15 * at, y)))],
    ['a dropped frame', () => [...times(20, first), grey(0), ...times(20, first)]],
  ])('%s is no cut', (_, looks) => expect(cutsOf(looks())).toEqual([]));

  test('black is set apart at the start, between shots and at the end', () => {
    const black = grey(0);
    const looks = [...times(2, black), ...times(30, first), ...times(20, black), ...times(30, second), black];
    expect(cutsOf(looks)).toEqual([2, 32, 52, 82]);
  });

  test('a cut between two shots of one colour is found, as under water', () => {
    const underwater = (seed) => {
      const view = scenery(seed);
      return lookOf((x, y) => view(x, y).map((level, channel) => level * 0.6 + [-30, 30, 110][channel]));
    };
    expect(cutsOf([...times(20, underwater(1)), ...times(20, underwater(2))])).toEqual([20]);
  });

  test('slides that each stay for seconds are shots', () => {
    expect(cutsOf(scenes, 1 / 3)).toEqual([1, 2, 3, 4]);
  });
});

describe('flashing', () => {
  function flashes({
    hz = 5,
    colours = [
      [40, 40, 40],
      [220, 220, 220],
    ],
    side = 1,
    frames = 60,
  }) {
    const looks = colours.map((colour) =>
      lookOf((x, y) => (x < side && y < side * 0.5625 ? colour : [40, 40, 40])),
    );
    const screen = new FlashScreen();
    return Array.from({ length: frames }, (_, at) =>
      screen.add(looks[Math.floor((at * 2 * hz) / 30 + 1e-9) % 2], at / 30),
    ).some((sinceS) => sinceS !== null);
  }

  test.each([
    ['four flashes a second', { hz: 4 }, true],
    ['every other frame', { hz: 15 }, true],
    ['three flashes a second', { hz: 3 }, false],
    ['three quick flashes in all', { hz: 5, frames: 21 }, false],
    ['over a quarter of a 10° field', { side: 0.22 }, true],
    ['under a quarter of a 10° field', { side: 0.15 }, false],
    [
      'a change of under a tenth',
      {
        colours: [
          [100, 100, 100],
          [125, 125, 125],
        ],
      },
      false,
    ],
    [
      'a change among the brightest fifth',
      {
        colours: [
          [235, 235, 235],
          [255, 255, 255],
        ],
      },
      false,
    ],
    [
      'red against a grey of the same luminance',
      {
        colours: [
          [255, 0, 0],
          [127, 127, 127],
        ],
      },
      true,
    ],
  ])('%s', (_, options, fails) => expect(flashes(options)).toBe(fails));

  test('a smooth flicker over a real-looking picture fails too', () => {
    const [view, screen] = [scenery(2), new FlashScreen()];
    const sinceS = Array.from({ length: 36 }, (_, at) => {
      const gain = 1 + 0.4 * Math.sin((2 * Math.PI * 4 * at) / 30);
      return screen.add(
        lookOf((x, y) => view(x, y).map((value) => value * gain)),
        at / 30,
      );
    });
    expect(sinceS.find((since) => since !== null)).toBeLessThan(0.3);
  });
});

describe('movement', () => {
  const view = scenery(3);
  function movementOf(draw) {
    const meter = new MovementMeter();
    return Array.from({ length: 7 }, (_, at) => meter.add(paint(draw(at / 30)), at / 30, 1)).at(-1);
  }

  test('a still picture has none', () => {
    expect(Object.values(movementOf(() => view)).every((level) => level < 0.001)).toBe(true);
  });

  test("the camera's movement is told from the subject's", () => {
    const pan = movementOf((timeS) => (x, y) => view(x + 0.2 * timeS, y));
    const subject = movementOf((timeS) => withDisc(view, 0.3 + 0.4 * timeS));
    expect(pan.cameraMotion).toBeCloseTo(0.63, 1);
    expect(pan.motion).toBeGreaterThan(0.15);
    expect(pan.action).toBeLessThan(0.03);
    expect(subject.cameraMotion).toBeLessThan(0.03);
    expect(subject.action).toBeGreaterThan(0.15);
  });
});
