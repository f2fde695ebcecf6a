import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { staysInPlace } from '../../../../src/analysis/head/label/head-label.js';
import { HeadLabeller } from '../../../../src/analysis/head/label/head-labeller.js';
import { lensFromFov } from '../../../../src/analysis/head/label/lens.js';
import {
  camera,
  fisheyeRays,
  labelErrors,
  panorama,
  patchwork,
  surfaces,
  texture,
  wander,
} from '../../../support/head-films.js';

const SIZE = { width: 256, height: 144 };
const planes = [1, 2, 3, 4].map((seed) => patchwork(seed));
const [scenery, otherScenery] = [0, 1].map((index) => panorama(planes[index], 3.5));
const looking = { yaw: wander(1, 10, 0.5), pitch: wander(2, 4, 0.6), roll: wander(3, 2, 0.5) };
const blank = () => ({ ...SIZE, grey: new Uint8Array(SIZE.width * SIZE.height).fill(90) });

function label(
  frameAt,
  count,
  { fovDeg = 70, ignored = [], labeller = new HeadLabeller(lensFromFov(fovDeg, SIZE)) } = {},
) {
  return Array.from({ length: count }, (_, frame) =>
    labeller.push(frame / 30, frameAt(frame / 30, frame), ignored),
  );
}

function expectWithin(labels, truth, limitDeg) {
  const { yawDeg, pitchDeg } = labelErrors(labels, truth);
  expect(yawDeg).toBeLessThan(limitDeg);
  expect(pitchDeg).toBeLessThan(limitDeg);
}

const reasons = (labels) => labels.map(({ missing }) => missing?.[0] ?? '.').join('');

describe('turning on the spot', () => {
  test('yaw grows as the picture slides left, and pitch as it slides down, from zero', () => {
    const paint = texture(planes[0]);
    const sliding = (_timeS, frame) => ({
      ...SIZE,
      grey: Uint8Array.from(blank().grey, (_, at) => paint((at % 256) + 2 * frame, 100 + (at >> 8) - frame)),
    });
    const labels = label(sliding, 6, { fovDeg: 20 });
    expect(labels[0]).toMatchObject({ yawDeg: 0, pitchDeg: 0, missing: null });
    expect(labels[5].yawDeg).toBeCloseTo((10 * 20) / 256, 1);
    expect(labels[5].pitchDeg).toBeCloseTo((5 * 20) / 256, 1);
  });

  test('any smooth turn through any ordinary lens is measured to a tenth of a degree', () => {
    fc.assert(
      fc.property(fc.nat(1000), fc.integer({ min: 45, max: 100 }), (seed, fovDeg) => {
        const truth = {
          yaw: wander(seed, 20, 0.5),
          pitch: wander(seed + 1, 8, 0.5),
          roll: wander(seed + 2, 4),
        };
        const labels = label(camera({ world: scenery, fovDeg, noise: 2, ...truth }), 20, { fovDeg });
        expectWithin(labels, truth, 0.1);
        expect(labels[19].rollDeg).toBeCloseTo(truth.roll(19 / 30), 0);
        expect(staysInPlace(labels)).toBe(true);
      }),
      { numRuns: 4 },
    );
  });

  test('a creep of a twentieth of a pixel a frame is neither lost nor overstated', () => {
    const labels = label(camera({ world: scenery, yaw: (timeS) => 0.45 * timeS }), 41);
    expect(Math.abs(labels[40].yawDeg - 0.6)).toBeLessThan(0.033);
  });

  test('a turn that starts at 300 degrees a second is followed past half a circle', () => {
    const labels = label(camera({ world: panorama(planes[0], 2.8), yaw: (timeS) => 300 * timeS }), 22);
    expect(Math.abs(labels[21].yawDeg - 210)).toBeLessThan(1);
  });

  test('flicker and noise are not turns', () => {
    const film = camera({ world: scenery, noise: 4, gain: (timeS) => 0.8 + 0.15 * Math.sin(12 * timeS) });
    expectWithin(label(film, 30), {}, 0.03);
  });

  test('a fisheye that was given as a pinhole, and a rolling shutter, are learnt', () => {
    const truth = { yaw: wander(4, 40, 0.6), pitch: wander(5, 10, 0.6) };
    const labeller = new HeadLabeller(lensFromFov(95, SIZE));
    const labels = label(
      camera({ world: scenery, rayAt: fisheyeRays(117.3), readoutS: 0.025, ...truth }),
      45,
      { labeller },
    );
    expect(labeller.optics.mean.bend).toBeCloseTo(0.35, 1);
    expect(labeller.optics.mean.readoutS).toBeCloseTo(0.025, 2);
    expectWithin(labels, truth, 0.4);
  });
});

describe('what is not the scene', () => {
  const panel = texture(planes[2]);
  const dashboard = (x, y) => (y > 0.5 ? panel(256 * x, 144 * y) : null);
  const passer = (widthM, leftM) =>
    surfaces(scenery, [
      {
        axis: 2,
        at: 3,
        plane: planes[3],
        pxPerM: 60,
        from: [leftM, -0.6],
        to: [leftM + widthM, 2],
        speed: [1, 0],
      },
    ]);

  test.each([
    ['a dashboard on half the picture', { world: scenery, overlay: dashboard, ...looking }],
    ['a dashboard, in a slow turn', { world: scenery, overlay: dashboard, yaw: (timeS) => 1.5 * timeS }],
    ['someone who walks past', { world: passer(1.6, -1.5), ...looking }],
    ['someone who walks past a camera at rest', { world: passer(1.6, -1.5) }],
  ])('%s has no say', (_, scene) => {
    const labels = label(camera(scene), 40);
    expectWithin(labels, scene, 0.06);
    expect(staysInPlace(labels)).toBe(true);
  });

  test('someone who fills most of the picture misleads, unless their box is given', () => {
    const film = camera({
      world: surfaces(scenery, [
        { axis: 2, at: 3, plane: planes[3], pxPerM: 60, from: [-9, -9], to: [0.8, 9], speed: [0.3, 0] },
      ]),
    });
    expect(labelErrors(label(film, 15), {}).yawDeg).toBeGreaterThan(0.5);
    expectWithin(label(film, 15, { ignored: [{ x: 0.37, y: 0.5, width: 0.76, height: 1 }] }), {}, 0.05);
  });

  test('a dashboard alone gives no angles once the scene has faded', () => {
    const world = (...ray) => 128 + (scenery(...ray) - 128) * Math.max(0, Math.min(1, (1.6 - ray[5]) / 0.8));
    const labels = label(camera({ world, overlay: dashboard, yaw: (timeS) => 25 * timeS }), 52);
    expect(reasons(labels)).toMatch(/^\.{30,}[a-z]{4,}$/);
  });
});

describe('travelling', () => {
  const wall = (at) => ({ axis: 0, at, plane: planes[2], pxPerM: 40, from: [-3, -9], to: [2, 40] });
  const floor = { axis: 1, at: 1.6, plane: planes[1], pxPerM: 40 };

  test('walking along a street is told from turning, and from staying in place', () => {
    const world = surfaces(scenery, [floor, wall(-1.5), wall(6)]);
    const labels = label(
      camera({ world, ...looking, place: (timeS) => [0, 0.02 * Math.sin(11 * timeS), 1.4 * timeS] }),
      45,
    );
    expectWithin(labels, looking, 0.1);
    expect(staysInPlace(labels)).toBe(false);
  });

  test.each([60, 100])('passing a flat wall, seen across %d degrees, is not staying in place', (fovDeg) => {
    const world = surfaces(scenery, [{ axis: 2, at: 3, plane: planes[0], pxPerM: 4000 / fovDeg }]);
    const labels = label(camera({ world, fovDeg, place: (timeS) => [0.4 * timeS, 0, 0] }), 31, { fovDeg });
    expect(labels[30].isDoubtful).toBe(true);
    expect(staysInPlace(labels)).toBe(false);
  });

  test('crossing a room with nothing far in view is not taken for a turn', () => {
    const facing = (at, left, right) => ({
      axis: 2,
      at,
      plane: planes[Math.round(at) % 4],
      pxPerM: 140 / at,
      from: [left, -9],
      to: [right, 9],
    });
    const world = surfaces(scenery, [facing(5, -20, 20), facing(2.5, -1, 0), facing(3, 1.3, 2.4)]);
    const labels = label(camera({ world, fovDeg: 85, place: (timeS) => [0.5 * timeS, 0, 0.5 * timeS] }), 40, {
      fovDeg: 85,
    });
    // The far wall alone slides by more than 7 degrees.
    expect(Math.abs(labels[39].yawDeg)).toBeLessThan(0.7);
  });
});

describe('what cannot be followed', () => {
  const film = camera({ world: scenery, ...looking });

  test('a blank picture, noise, and a bird in a clear sky give no angles', () => {
    const bird = surfaces(
      () => 200,
      [{ axis: 2, at: 3, plane: planes[0], pxPerM: 60, from: [-0.6, -0.3], to: [0.6, 0.3], speed: [0.5, 0] }],
    );
    const grain = camera({ world: () => 100, noise: 25 });
    expect(reasons(label(blank, 4))).toBe('tttt');
    expect(reasons(label(camera({ world: bird }), 4))).toBe('tttt');
    expect(reasons(label(grain, 6))).toMatch(/^.t{5}$/);
    expect(label(blank, 1)[0]).toMatchObject({ yawDeg: NaN, pitchDeg: NaN, quality: 0 });
  });

  test('a cut, even under a logo that stays, gives an empty frame and then a new zero', () => {
    const logo = texture(planes[2]);
    const overlay = (x, y) => (x > 0.75 && y < 0.25 ? logo(256 * x, 144 * y) : null);
    const [first, second] = [scenery, otherScenery].map((world) => camera({ world, overlay, ...looking }));
    const labels = label((timeS, frame) => (frame < 10 ? first : second)(timeS), 20);
    expect(reasons(labels)).toBe('..........c.........');
    expect(labels[11]).toMatchObject({
      stretch: 1,
      yawDeg: expect.closeTo(0, 9),
      pitchDeg: expect.closeTo(0, 9),
    });
    expect(labels[19].yawDeg).toBeCloseTo(looking.yaw(19 / 30) - looking.yaw(11 / 30), 0);
    expect(staysInPlace(labels)).toBe(false);
  });

  test('after a short blackout the angles carry on from the same zero', () => {
    const labels = label((timeS, frame) => (frame >= 8 && frame < 14 ? blank() : film(timeS)), 20);
    expect(reasons(labels)).toBe('........tttttt......');
    expect(labels[19].stretch).toBe(0);
    expectWithin(
      labels.filter(({ missing }) => !missing),
      looking,
      0.1,
    );
  });

  test('a smeared frame is called blurred, and bridged', () => {
    const smeared = camera({ world: scenery, yaw: (timeS) => 180 * timeS, exposureS: 0.02 });
    const smear = () => {
      const shots = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((step) => smeared(step * 0.02).grey);
      return {
        ...SIZE,
        grey: shots[0].map((_, at) => shots.reduce((total, shot) => total + shot[at], 0) / shots.length),
      };
    };
    const labels = label((timeS, frame) => (frame === 5 ? smear() : film(timeS)), 9);
    expect(reasons(labels)).toBe('.....b...');
    expect(labels[8].yawDeg).toBeCloseTo(looking.yaw(8 / 30), 1);
  });

  test('pictures of any size, content and timing give numbers or a reason, never both', () => {
    const side = fc.integer({ min: 1, max: 70 });
    fc.assert(
      fc.property(
        side,
        side,
        fc.array(fc.tuple(fc.nat(3), fc.nat(2)), { minLength: 2, maxLength: 6 }),
        (width, height, frames) => {
          const labeller = new HeadLabeller(lensFromFov(60, { width, height }));
          for (const [shift, timeS] of frames) {
            const grey = Uint8Array.from(
              { length: width * height },
              (_, at) => planes[0].values[Math.floor(at / width) * 512 + (at % width) + shift ** 3],
            );
            const { yawDeg, pitchDeg, missing } = labeller.push(timeS, { width, height, grey });
            expect(Number.isFinite(yawDeg + pitchDeg)).toBe(missing === null);
          }
        },
      ),
      { numRuns: 40 },
    );
  });
});

test('colour pictures, and large ones, give the same angles', () => {
  const film = camera({ world: scenery, ...looking });
  const enlarged = (timeS) => {
    const { grey } = film(timeS);
    const rgb = new Uint8Array(3 * 1024 * 576);
    for (let at = 0; at < rgb.length; at++) rgb[at] = grey[((at / 3) >> 12) * 256 + (((at / 3) & 1023) >> 2)];
    return { width: 1024, height: 576, rgb };
  };
  expectWithin(label(enlarged, 5), looking, 0.1);
});

test('a change of size is refused', () => {
  const labeller = new HeadLabeller(lensFromFov(70, SIZE));
  labeller.push(0, blank());
  expect(() => labeller.push(1, { width: 2, height: 2, grey: new Uint8Array(4) })).toThrow(/must be 256×144/);
});
