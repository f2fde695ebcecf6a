import fc from 'fast-check';
import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { openForecaster } from '../../src/lstm/forecaster.js';
import { DEFAULT_SETTINGS } from '../../src/queue/settings.js';
import { ModelViewer } from '../../src/simulation/model-viewer.js';
import { favourite } from '../../src/simulation/tastes.js';
import { suddenTiring } from '../../src/simulation/tiring.js';
import { Scorecard, topicShare } from '../../src/simulation/scorecard.js';
import { loadViewer } from '../../src/simulation/viewers.js';
import { Watcher } from '../../src/simulation/watcher.js';
import { CutMeter } from '../../src/headless/cut-meter.js';
import { runHeadless } from '../../src/headless/screen.js';
import { animalLibrary, makeLibrary } from '../support/footage.js';

const stare = { watch: () => ({ x: 0.2, y: 0.5, pupilMm: 4, confidence: 1 }) };

async function run(library, eyes, more) {
  const steps = [];
  const onStep = (input, outputs) => steps.push({ input, outputs });
  await runHeadless({
    seed: 1,
    settings: DEFAULT_SETTINGS,
    ...library,
    eyes,
    durationS: 40,
    onStep,
    ...more,
  });
  return steps;
}

/** Eight sessions' share of dolphins between two times, each a multiple of 30 s. */
async function dolphinShares(create) {
  const [library, forecaster] = [animalLibrary(), await openForecaster()];
  const sessions = [];
  for (let seed = 500; seed < 508; seed++) {
    const eyes = new Watcher(create({ seed, topics: ['bear', 'dolphin', 'eagle', 'tiger'] }));
    const scorecard = new Scorecard(60);
    eyes.onLook = (view, enjoyment) => scorecard.add(view, enjoyment);
    await run(library, eyes, {
      seed,
      forecaster,
      durationS: 620,
      brightnessSequence: true,
      onStep: undefined,
    });
    sessions.push(scorecard.score().parts);
  }
  await forecaster.close();
  return (fromS, toS) =>
    mean(sessions.map((parts) => topicShare(parts.slice(fromS / 30, toS / 30), 'dolphin')));
}

test('the dolphin lover gets mostly dolphins, and fewer once they need rests', async () => {
  const share = await dolphinShares(await loadViewer('dolphin-lover'));
  expect(share(0, 600)).toBeGreaterThan(0.5);
  expect(share(60, 240)).toBeGreaterThan(0.65);
  expect(share(360, 600)).toBeLessThan(share(60, 240) - 0.1);
});

test('a viewer who tires of dolphins for good gets something else', async () => {
  const share = await dolphinShares(
    ({ seed }) => new ModelViewer(seed, { taste: favourite('dolphin'), tiring: suddenTiring(180, Infinity) }),
  );
  expect(share(60, 210)).toBeGreaterThan(0.65);
  expect(share(360, 600)).toBeLessThan(0.35);
});

test('the eyes see every instant once, and each cut is confirmed at its first frame', async () => {
  const clip = fc.record({
    durationS: fc.double({ min: 1, max: 15, noNaN: true }),
    fps: fc.constantFrom(5, 24, 25, 30, 60),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(clip, { minLength: 1, maxLength: 5 }), async (shapes) => {
      const library = makeLibrary(
        shapes.map((shape, index) => ({ id: `topic${index % 2}-${index}`, ...shape })),
      );
      const steps = await run(library, new Watcher(stare));
      const timesS = steps
        .flatMap(({ input }) => input.samples ?? [])
        .filter(({ kind }) => kind === 'pupil')
        .map(({ timeS }) => timeS);
      expect(timesS).toEqual(Array.from({ length: 40 * 60 }, (_, look) => look / 60));
      const cuts = steps
        .flatMap(({ outputs }) => outputs)
        .filter(({ type, segment }) => type === 'cut' && segment.streamStartS < 39);
      expect(cuts.length).toBeGreaterThan(1);
      for (const { segment } of cuts) {
        const { input } = steps.find(
          ({ input }) => input.type === 'shown' && input.segmentIndex === segment.index,
        );
        expect(input.frame).toBe(segment.fromFrame);
        expect(input.timeS).toBeCloseTo(segment.streamStartS, 4);
      }
    }),
    { numRuns: 25 },
  );
});

test('the brightness sequence comes first, with no clip or topic', async () => {
  const views = [];
  await run(animalLibrary(1), new Watcher({ watch: (view) => (views.push(view), stare.watch()) }), {
    brightnessSequence: true,
  });
  const greys = BRIGHTNESS_SEQUENCE.flatMap(({ luminance, durationS }) =>
    Array(60 * durationS).fill({ luminance, clipId: null, topic: null }),
  );
  expect(views.slice(0, greys.length)).toMatchObject(greys);
  expect(views.slice(greys.length).every(({ topic }) => topic)).toBe(true);
});

test('eyes may come late, and may end the session', async () => {
  const watcher = new Watcher(stare);
  const eyes = {
    info: watcher.info,
    ended: false,
    watch: async (fromS, toS, sight) => ((eyes.ended = toS >= 3), watcher.watch(fromS, toS, sight)),
  };
  const steps = await run(animalLibrary(1), eyes, { durationS: Infinity });
  expect(steps.at(-1).input).toEqual({ type: 'tick', timeS: 3 });
  expect(steps.flatMap(({ input }) => input.samples ?? [])).toHaveLength(360);
});

test('cuts are measured from the frames and the gaze', async () => {
  const subject = { x: 0.7, y: 0.5, width: 0.1, height: 0.1 };
  const library = makeLibrary(
    [0.3, 0.7].map((grey) => ({ id: `grey${grey}-0`, colour: [grey, grey, grey], subject })),
  );
  const meter = new CutMeter(library.footage);
  await run(library, new Watcher(stare), {
    settings: { ...DEFAULT_SETTINGS, policy: 'fixed' },
    onStep: meter.observe.bind(meter),
  });
  expect(meter.showings[0].colourDistance).toBeNull();
  expect(meter.showings[1]).toMatchObject({
    colourDistance: expect.closeTo(0.4, 2),
    gazeDistance: expect.closeTo(0.5, 6),
  });
});
