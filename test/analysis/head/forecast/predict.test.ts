import { createCanvas } from '@napi-rs/canvas';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawForecast } from '../../../../src/analysis/head/forecast/draw.js';
import { basisOf, forecastHead, forecastRows } from '../../../../src/analysis/head/forecast/predict.js';
import { withProjection } from '../../../../src/analysis/head/model/encoders.js';
import { encodeVideo } from '../../../../src/analysis/head/model/examples.js';
import { Viewfinder } from '../../../../src/analysis/head/model/viewfinder.js';
import { motionForecaster } from '../../../../src/analysis/head/motion/forecaster.js';
import { mapValues } from '../../../../src/math/collections.js';
import { FOV_DEG, hashingEncoders, makeTalk, randomModel } from '../../../support/prepared-talks.js';

const model = await randomModel();

async function forecasts(talk, fusion = { model, encoders: hashingEncoders }) {
  const moments = [];
  for await (const moment of forecastHead(talk, fusion)) moments.push(moment);
  return moments;
}

const spliced = (early, late, count) => [...early.slice(0, count), ...late.slice(count)];
/** Each takes one part of what comes after a tick from another talk. */
const FUTURES = {
  frames: (talk, other, tick) => ({ moments: spliced(talk.moments, other.moments, tick + 1) }),
  head: (talk, other, tick) => ({
    head: mapValues(talk.head, (values, key) => spliced(values, other.head[key], tick + 1)),
  }),
  sound: (talk, other, tick) => ({ sound: Float32Array.from(spliced(talk.sound, other.sound, 1600 * tick)) }),
  words: (talk, _, tick) => ({
    utterances: talk.utterances.map((said) =>
      said.knownAtS > tick / 10 ? { ...said, text: 'other words' } : said,
    ),
  }),
};

test.each(Object.keys(FUTURES))(
  'later %s: no earlier forecast changes, and some later one does',
  async (part) => {
    await fc.assert(
      fc.asyncProperty(fc.nat(), fc.integer({ min: 0, max: 25 }), async (seed, tick) => {
        const talk = makeTalk(seed, 5);
        const before = await forecasts(talk);
        const after = await forecasts({ ...talk, ...FUTURES[part](talk, makeTalk(seed + 1, 5), tick) });
        const firstChange = before.findIndex(
          ({ forecast }, at) => JSON.stringify(forecast) !== JSON.stringify(after[at].forecast),
        );
        expect(firstChange).toBeGreaterThan(tick);
      }),
      { numRuns: 3 },
    );
  },
);

test('moment by moment, it forecasts what an evaluation scores', async () => {
  const talk = makeTalk(1, 10);
  const { look, motion } = model.contents;
  const { scenes } = await encodeVideo(talk, withProjection(hashingEncoders, look), motionForecaster(motion));
  const scored = await model.forecast(scenes, [...scenes.keys()]);
  (await forecasts(talk)).forEach(({ forecast }, at) =>
    expect(forecast.turn.yawDeg[9]).toBeCloseTo(scored[at].turn.yawDeg[9], 3),
  );
});

test('with nobody around, the motion path forecasts alone', async () => {
  const talk = makeTalk(1, 5);
  talk.moments.forEach((moment) => (moment.people = []));
  const moments = await forecasts(talk);
  expect(new Set(moments.map(basisOf))).toEqual(new Set(['motion']));
  expect(moments.map(forecastRows)).toEqual((await forecasts(talk, null)).map(forecastRows));
});

test('where the head is unknown there are no angles, and without sound there still are', async () => {
  const talk = { ...makeTalk(1, 5), sound: null, utterances: [] };
  talk.head.yawDeg.fill(NaN, 20, 30);
  const rows = (await forecasts(talk)).map((moment) => forecastRows(moment).at(-1));
  expect(rows[25]).toEqual([2.5, 1, NaN, NaN, NaN, NaN, talk.moments[25].speaker, 'none']);
  expect(rows.filter((row) => row.slice(2, 6).every(Number.isFinite))).toHaveLength(41);
  expect(rows[40][2] - rows[40][4]).toBeCloseTo(talk.head.yawDeg[40], 2);
});

test('the ring is drawn where the head will point, less what it has turned since', () => {
  const view = new Viewfinder(FOV_DEG);
  const context = createCanvas(640, 360).getContext('2d');
  const turn = { yawDeg: Array(10).fill(30), pitchDeg: Array(10).fill(10) };
  const moment = { timeS: 0, head: null, forecast: { turn, attention: null }, speaker: null, places: [] };
  drawForecast(context, {
    width: 640,
    height: 360,
    view,
    moment,
    turned: { yawDeg: 5, pitchDeg: 0 },
    words: '',
  });
  const { x, y } = view.pointOf({ yawDeg: 25, pitchDeg: 10 });
  expect([...context.getImageData(Math.round(640 * x + 12.5), Math.round(360 * y), 1, 1).data]).toEqual(
    [255, 225, 77, 255].map((level) => expect.closeTo(level, -2)),
  );
});
