import { mean, standardDeviation } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { parseProfile } from '../../src/interest/profile.js';
import { animalLibrary, makeLibrary } from '../support/footage.js';
import { likes, plainViewer } from '../support/plain-viewer.js';
import { Screening } from '../support/screening.js';

const library = animalLibrary();
const evenly = (options = {}) => new Screening(library, { settings: { policy: 'random' }, ...options });
const interests = (screening) =>
  Object.fromEntries(
    screening
      .all('outlook')
      .at(-1)
      .topics.map(({ topic, interest }) => [topic, interest]),
  );
const leader = (screening) =>
  Object.entries(interests(screening)).sort((a, b) => b[1].mean - a[1].mean)[0][0];
const slope = (screening) => screening.all('outlook').at(-1).lightSlope;

describe('light', () => {
  test.each([-0.6, -1.4])('the brightness sequence narrows a slope of %f mm', (slopeMm) => {
    const screening = evenly().listen().calibrate(plainViewer({ slopeMm }));
    expect(slope(screening).sd).toBeLessThan(0.6 * screening.all('outlook')[0].lightSlope.sd);
    expect(Math.abs(slope(screening).mean - slopeMm)).toBeLessThan(0.2);
  });

  test('the corrected pupil is rid of most of the light response', () => {
    const viewer = plainViewer({ slopeMm: -1.3 });
    const moments = evenly().listen().calibrate(viewer).play(100, viewer).all('moment').slice(300);
    const spread = (read) => standardDeviation(moments.map(read).filter((value) => value !== null));
    expect(spread(({ correctedPupil }) => correctedPupil)).toBeLessThan(
      0.35 * spread(({ eyes }) => eyes.pupil),
    );
  });

  test.each([
    { useLightCorrection: true, expected: 'bear' },
    { useLightCorrection: false, expected: 'dolphin' },
  ])('liking the brightest topic reads as $expected with correction $useLightCorrection', (given) => {
    const viewer = plainViewer({ liking: likes('bear'), gaze: false });
    const screening = evenly({
      settings: { policy: 'random', useLightCorrection: given.useLightCorrection },
    });
    expect(leader(screening.listen({ gazeSpace: 'none' }).calibrate(viewer).play(200, viewer))).toBe(
      given.expected,
    );
  });

  test('pixels work like millimetres, and the slope is given in pixels', () => {
    const viewer = plainViewer({ liking: likes('eagle'), gaze: false, scale: 25 });
    const screening = evenly()
      .listen({ pupilUnit: 'px', gazeSpace: 'none' })
      .calibrate(viewer)
      .play(200, viewer);
    expect(leader(screening)).toBe('eagle');
    expect(Math.abs(slope(screening).mean + 25)).toBeLessThan(5);
  });
});

describe('the profile', () => {
  const viewer = plainViewer({ slopeMm: -1.5, liking: likes('tiger') });
  const first = evenly().listen().calibrate(viewer).play(60, viewer);
  const saved = JSON.stringify(first.engine.profile());

  test('brings back the light response, and no taste', () => {
    const again = evenly({ profile: parseProfile(JSON.parse(saved)) })
      .listen()
      .play(1);
    expect(slope(again).mean).toBeCloseTo(slope(first).mean, 1);
    expect(slope(again).mean).toBeLessThan(-1.3);
    expect(Math.abs(interests(again).tiger.mean)).toBeLessThan(0.05);
    expect(saved).not.toContain('tiger');
  });

  test('learns nothing from simulated eyes', () => {
    const screening = evenly().listen({ source: 'simulated' }).calibrate(plainViewer());
    expect(screening.engine.profile().light).toEqual({ mm: null, px: null });
  });

  test.each([
    [{ version: 2 }, /newer Fovea/],
    [{ light: { mm: { slope: { mean: 'steep', sd: 1 } }, px: null } }, /light\.mm\.slope\.mean/],
  ])('is refused with %j', (change, message) => {
    expect(() => parseProfile({ ...JSON.parse(saved), ...change })).toThrow(message);
  });
});

describe('evidence', () => {
  test.each([
    { cue: 'the pupil', info: { gazeSpace: 'none' }, eyes: { gaze: false } },
    { cue: 'a pointer', info: { source: 'pointer', pupilUnit: 'none' }, eyes: { pupil: false } },
  ])('from $cue alone tells a liked clip, and is surer over a segment than a second', ({ info, eyes }) => {
    const viewer = plainViewer({ liking: likes('tiger'), ...eyes });
    const screening = evenly().listen(info).calibrate(viewer).play(240, viewer);
    const measured = (span) => screening.all('evidence').filter((one) => one.span === span && one.interest);
    const level = (liked) =>
      mean(
        measured('segment')
          .filter(({ clipId }) => clipId.startsWith('tiger') === liked)
          .map(({ interest }) => interest.mean),
      );
    const doubt = (span) => mean(measured(span).map(({ interest }) => interest.sd));
    expect(level(true) - level(false)).toBeGreaterThan(0.6);
    expect(doubt('segment')).toBeLessThan(0.8 * doubt('second'));
    expect(leader(screening)).toBe('tiger');
  });

  test('seconds add up to their segment, and dwell is booked to the object', () => {
    const screening = evenly()
      .listen()
      .play(40, plainViewer({ lookAt: (_, frame) => frame.objects[0] }));
    const spans = screening.all('evidence').filter(({ segmentIndex }) => segmentIndex === 1);
    const { fromS, toS, dwellS, span, clipId } = spans.pop();
    expect(span).toBe('segment');
    expect(spans.reduce((sum, one) => sum + one.toS - one.fromS, 0)).toBeCloseTo(toS - fromS);
    expect(toS - fromS).toBeCloseTo(screening.played()[1].lengthS);
    expect(dwellS[clipId.split('-')[0]]).toBeGreaterThan(0.9 * (toS - fromS));
  });

  test('a dilation is credited to what was shown a second earlier', () => {
    const viewer = plainViewer({
      liking: (_, timeS) => 4 * Number(timeS >= 30 && timeS < 31),
      gaze: false,
      noiseMm: 0,
    });
    const flat = makeLibrary([{ id: 'a-0', durationS: 60 }]);
    const settings = { policy: 'fixed', sequence: [{ clipId: 'a-0', lengthS: 60 }] };
    const screening = new Screening(flat, { settings }).listen({ gazeSpace: 'none' }).play(40, viewer);
    const seconds = screening.all('evidence').filter(({ fromS }) => fromS > 5);
    expect(seconds.reduce((a, b) => (b.interest.mean > a.interest.mean ? b : a)).fromS).toBeCloseTo(30, 0);
  });

  test('lost tracking is no evidence, and does not count against a topic', () => {
    const viewer = plainViewer();
    const losesTigers = (timeS, picture) =>
      viewer(timeS, picture).map((sample) =>
        picture.clip.topic === 'tiger' ? { ...sample, confidence: 0 } : sample,
      );
    const screening = evenly({ settings: { policy: 'random', useSatiation: false } })
      .listen()
      .play(200, losesTigers);
    const tigers = screening
      .all('evidence')
      .filter((one) => one.span === 'second' && one.clipId.startsWith('tiger'));
    expect(tigers.filter(({ interest }) => interest === null).length).toBeGreaterThan(0.7 * tigers.length);
    const { tiger, ...others } = interests(screening);
    expect(Math.abs(tiger.mean - mean(Object.values(others).map((other) => other.mean)))).toBeLessThan(0.4);
  });

  test('nothing is evidence while the player holds', () => {
    const viewer = plainViewer();
    const screening = evenly().listen().play(10, viewer);
    screening.send({ type: 'hold', timeS: screening.timeS });
    for (let tick = 0; tick < 100; tick++) screening.tick(viewer(screening.timeS, { luminance: 0.2 }));
    expect(Math.max(...screening.all('evidence').map(({ toS }) => toS))).toBeLessThanOrEqual(10.1);
    expect(screening.all('moment').at(-1)).toMatchObject({ shown: null, correctedPupil: null });
    expect(screening.all('outlook').at(-1).attention).toBe('unknown');
  });

  test('blinking more at a topic counts against it', () => {
    const viewer = plainViewer({ gaze: false, noiseMm: 0, slopeMm: 0 });
    const blinker = (timeS, picture) => {
      const shut = Math.round(timeS * 10) % (picture.clip.topic === 'eagle' ? 12 : 60) < 2;
      return viewer(timeS, picture).map((sample) => (shut ? { ...sample, confidence: 0 } : sample));
    };
    const settings = { policy: 'random', useSatiation: false, useLightCorrection: false };
    const { eagle, ...others } = interests(
      evenly({ settings }).listen({ gazeSpace: 'none' }).play(240, blinker),
    );
    expect(eagle.mean).toBeLessThan(Math.min(...Object.values(others).map(({ mean }) => mean)) - 0.1);
  });
});
