import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { constantVelocity, noMovement } from '../../../../src/analysis/head/motion/baselines.js';
import { gainOver, meanErrors, summariseErrors } from '../../../../src/analysis/head/motion/errors.js';
import { evaluateMotion, evaluateTraces } from '../../../../src/analysis/head/motion/evaluate.js';
import { FEATURE_COUNT } from '../../../../src/analysis/head/motion/features.js';
import {
  fitMotion,
  motionForecaster,
  motionModelSchema,
} from '../../../../src/analysis/head/motion/forecaster.js';
import { MirroredNetwork, WEIGHT_COUNTS } from '../../../../src/analysis/head/motion/network.js';
import { isTraceFolder, readTrace } from '../../../../src/analysis/head/motion/read-trace.js';
import { shippedMotionModel } from '../../../../src/analysis/head/motion/shipped.js';
import { actualTurn, byAxis, HORIZONS_S } from '../../../../src/analysis/head/motion/trace.js';
import { mapValues } from '../../../../src/math/collections.js';
import { seededRandom } from '../../../../src/math/random.js';
import { scratchFolder } from '../../../support/folders.js';
import { wander } from '../../../support/head-films.js';

function traceOf(yaw, pitch, durationS, fps = 30) {
  const timesS = Array.from({ length: durationS * fps + 1 }, (_, frame) => frame / fps);
  return { timesS, yawDeg: timesS.map(yaw), pitchDeg: timesS.map(pitch) };
}
const wandering = (seed, durationS = 8, fps = 30) =>
  traceOf(wander(seed, 30), wander(seed + 99, 8, 0.4), durationS, fps);
const close = (turn, digits = 6) =>
  byAxis((axis) => turn[axis].map((angle) => expect.closeTo(angle, digits)));
const level = (errorDeg) => byAxis(() => HORIZONS_S.map(() => errorDeg));
const forecast = motionForecaster(await shippedMotionModel());

describe('the truth and the baselines', () => {
  const steady = traceOf(
    (timeS) => 10 * timeS,
    (timeS) => -2 * timeS,
    3,
    25,
  );

  test('constant velocity is exact for a steady turn', () => {
    const turn = {
      yawDeg: HORIZONS_S.map((aheadS) => 10 * aheadS),
      pitchDeg: HORIZONS_S.map((aheadS) => -2 * aheadS),
    };
    expect(actualTurn(steady, 1)).toEqual(close(turn));
    expect(constantVelocity(steady, 1)).toEqual(close(turn));
    expect(noMovement(steady, 1)).toEqual(level(0));
  });

  test('nothing is forecast within a gap, and nothing is scored across one or past the end', () => {
    const broken = { ...steady, yawDeg: steady.yawDeg.with(40, NaN) };
    for (const forecaster of [noMovement, constantVelocity, forecast]) {
      expect([-1, 1.6, 9].map((atS) => forecaster(broken, atS))).toEqual([null, null, null]);
    }
    expect([0.4, 1, 2, 2.04].map((atS) => actualTurn(broken, atS) !== null)).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });
});

describe('the forecaster', () => {
  const moments = [fc.nat(100), fc.integer({ min: 0, max: 200 })] as const;

  test('later motion changes no forecast', () => {
    fc.assert(
      fc.property(...moments, (seed, frame) => {
        const trace = wandering(seed);
        const sofar = mapValues(trace, (values) => values.slice(0, frame + 1));
        expect(forecast(trace, frame / 30 + 0.02)).toEqual(forecast(sofar, frame / 30 + 0.02));
      }),
      { numRuns: 30 },
    );
  });

  test('a mirrored past gives the mirrored forecast, wherever zero lies', () => {
    fc.assert(
      fc.property(...moments, (seed, frame) => {
        const trace = wandering(seed);
        const { yawDeg, pitchDeg } = forecast(trace, frame / 30);
        const mirrored = { ...trace, yawDeg: trace.yawDeg.map((angle) => 500 - angle) };
        expect(forecast(mirrored, frame / 30)).toEqual(
          close({ yawDeg: yawDeg.map((angle) => -angle), pitchDeg }, 3),
        );
      }),
      { numRuns: 30 },
    );
  });

  test('what came before a gap has no bearing, since the zero may have changed', () => {
    const trace = wandering(1);
    const withBefore = (shiftDeg) => ({
      ...trace,
      yawDeg: trace.yawDeg.map((angle, frame) =>
        frame === 100 ? NaN : frame < 100 ? angle + shiftDeg : angle,
      ),
    });
    expect(forecast(withBefore(90), 4)).toEqual(forecast(withBefore(0), 4));
  });

  test('a still head stays, a turning one goes on, and one held far aside comes back', () => {
    const ramp = (speed, fromS, mostDeg) =>
      traceOf(
        (timeS) => Math.min(mostDeg, Math.max(0, speed * (timeS - fromS))),
        () => 0,
        20,
      );
    expect(forecast(ramp(0, 0, 0), 20)).toEqual(close(level(0)));
    expect(forecast(ramp(60, 19.8, 99), 20).yawDeg[0]).toBeGreaterThan(2);
    expect(forecast(ramp(80, 19, 40), 20).yawDeg[9]).toBeLessThan(-3);
  });

  test('the frame rate hardly matters', () => {
    expect(forecast(wandering(3, 8, 25), 8)).toEqual(close(forecast(wandering(3, 8, 60), 8), 0));
  });

  test('its gradients match finite differences', () => {
    const random = seededRandom(1);
    const drawn = (length) => Float32Array.from({ length }, () => 0.3 * random.normal());
    const [weights, features] = [mapValues(WEIGHT_COUNTS, drawn), drawn(FEATURE_COUNT)];
    const network = new MirroredNetwork(weights);
    const total = () => (network.forward(features), network.outputs.reduce((sum, output) => sum + output));
    const gradients = mapValues(WEIGHT_COUNTS, (length) => new Float32Array(length));
    const before = total();
    network.backward(features, new Float64Array(HORIZONS_S.length).fill(1), gradients);
    for (const name of ['inward', 'outward']) {
      for (let index = 0; index < 200; index++) {
        const weight = weights[name][index];
        weights[name][index] += 1e-3;
        expect((total() - before) / 1e-3).toBeCloseTo(gradients[name][index], 2);
        weights[name][index] = weight;
      }
    }
  });

  test('fitting repeats with its seed, and needs a second of motion', () => {
    const model = fitMotion([wandering(1, 2)], 5);
    expect(fitMotion([wandering(1, 2)], 5)).toEqual(model);
    expect(() => motionModelSchema.parse({ ...model, version: 2 })).toThrow(/newer/);
    expect(() => fitMotion([wandering(1, 0.5)])).toThrow(/no unbroken second/);
  });
});

describe('the evaluation', () => {
  test('errors are absolute, and intervals count wearers', () => {
    expect(
      meanErrors([
        { forecast: level(1), actual: level(0) },
        { forecast: level(0), actual: level(3) },
      ]),
    ).toEqual(level(2));
    const { mean } = summariseErrors({ method: [1, 2, 3].map(level) }).method.yawDeg;
    expect(mean).toEqual({ mean: 2, low: expect.closeTo(-0.484, 2), high: expect.closeTo(4.484, 2) });
    expect(gainOver([3, 6].map(level), [4, 8].map(level)).mean).toBeCloseTo(0.25);
  });

  test('a wearer is forecast by a model that never saw them', () => {
    const swaying = (paceHz) => ({
      wearer: `${paceHz}`,
      traces: [traceOf((timeS) => 20 * Math.sin(2 * Math.PI * paceHz * timeS), wander(1, 0.1), 12)],
    });
    const gainFor = (other) => evaluateMotion([swaying(0.3), swaying(other)]).wearers[0].gain.yawDeg;
    expect(gainFor(0.31)).toBeGreaterThan(0.6);
    expect(gainFor(1.7)).toBeLessThan(0.3);
  });

  test('a folder holds a file or a sub-folder for each wearer', async () => {
    const folder = scratchFolder();
    const write = (name, { timesS, yawDeg, pitchDeg }) =>
      writeFileSync(
        join(folder, name),
        [
          't_s,yaw_deg,pitch_deg',
          ...timesS.map((timeS, at) => [timeS, yawDeg[at], pitchDeg[at]].join()),
        ].join('\n'),
      );
    expect(await isTraceFolder(folder)).toBe(false);
    write('a.csv', wandering(1, 3));
    await expect(evaluateTraces(folder)).rejects.toThrow(/at least two/);
    mkdirSync(join(folder, 'b'));
    write('b/1.csv', wandering(2, 3));
    write('b/2.csv', wandering(3, 3));
    write('c.csv', wandering(4, 0.5));
    writeFileSync(join(folder, 'notes.txt'), 'Recorded on Tuesday');
    const { document, lines } = await evaluateTraces(folder);
    expect(document.wearers).toMatchObject([
      { wearer: 'a.csv', forecasts: 21 },
      { wearer: 'b', forecasts: 42 },
    ]);
    expect(document.warnings).toEqual([
      expect.stringMatching(/notes.txt is not a head trace/),
      expect.stringMatching(/c.csv has no unbroken second/),
    ]);
    expect(lines.join('\n')).toMatch(/Pitch error.*\nhead motion.*\nno movement.*\nconstant velocity/);
  });
});

describe('reading a trace', () => {
  const read = (text, name = 'trace.csv', warn = undefined) => {
    const path = join(scratchFolder(), name);
    writeFileSync(path, text);
    return readTrace(path, warn);
  };

  test('as a spreadsheet saves it', async () => {
    expect(await read('Walk 3\r\n\r\nPitch_deg;T_S;Yaw_deg\r\n1,5;0;2\r\n;0,1;\r\n')).toEqual({
      timesS: [0, 0.1],
      yawDeg: [2, NaN],
      pitchDeg: [1.5, NaN],
    });
  });

  test('motion capture that wraps round is unwound', async () => {
    const trace = await read('1,2,89,0,0\n1,3,-269,0,0\n1,4,90,0,0\n', 'head_eye_angle2.txt');
    expect(trace).toEqual({ timesS: [0, 1 / 60, 2 / 60], yawDeg: [89, 91, 90], pitchDeg: [2, 3, 4] });
  });

  test('a leap that no head could make breaks the trace, with a warning', async () => {
    const warnings = [];
    const trace = await read('t_s,yaw_deg,pitch_deg\n0,0,0\n0.02,120,0\n0.04,121,0', undefined, (warning) =>
      warnings.push(warning),
    );
    expect(trace.yawDeg).toEqual([0, NaN, 121]);
    expect(warnings).toEqual([expect.stringMatching(/leaps/)]);
  });

  test.each([
    ['t_s,yaw_deg\n0,1', /no pitch_deg column/],
    ['t_s,yaw_deg,pitch_deg\n1,0,0\n0,0,0', /line 3: time runs backwards/],
    ['t_s,yaw_deg,pitch_deg\n0,left,0', /line 2: yaw_deg is "left"/],
  ])('a fault is named (%#)', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});
