import { expect, test } from 'vitest';
import { makeBatch } from '../../src/lstm/batches.js';
import { ensembleGraph } from '../../src/lstm/export.js';
import { HORIZONS, LINEAR_PATTERNS, ROW_WIDTH } from '../../src/lstm/feature-layout.js';
import { LINEAR_TERMS, linearForecast } from '../../src/lstm/linear-path.js';
import { openNetwork } from '../../src/lstm/network.js';
import { initialWeights, mapWeights } from '../../src/lstm/weights.js';
import { seededRandom } from '../../src/math/random.js';
import { openSession } from '../../src/models/runtime.js';

const random = seededRandom(3);
const noise = (length, size) => Float32Array.from({ length }, () => size * random.normal());
const randomFit = () => Array.from({ length: HORIZONS }, () => Float64Array.from(noise(LINEAR_TERMS, 0.1)));
const shapes = initialWeights(() => true, random);
const randomMember = () => ({
  weights: mapWeights((name) => noise(shapes[name].length, 0.3)),
  linear: Array.from({ length: LINEAR_PATTERNS }, randomFit),
  epochs: 1,
});
const example = {
  viewer: '',
  row: noise(ROW_WIDTH, 1),
  pattern: 15,
  mean: 1,
  weight: 1,
  targets: noise(HORIZONS, 1),
};

test("ONNX Runtime gives the mean of the trainer's members, for each linear pattern", async () => {
  const network = await openNetwork();
  const members = [randomMember(), randomMember(), randomMember()];
  const interval = { spread: randomFit(), low: Array(HORIZONS).fill(-1), high: Array(HORIZONS).fill(2) };
  const session = await openSession(ensembleGraph(members, interval).encode());
  const outputs = members.map(({ weights, linear }) =>
    network.outputs(weights, makeBatch([{ example, pattern: 15 }], linear)),
  );
  for (let pattern = 0; pattern < LINEAR_PATTERNS; pattern++) {
    const features = Float32Array.of(...example.row, ...[0, 1, 2, 3].map((at) => Number(at === pattern)));
    const { data } = (await session.run({ features: { data: features, dims: [1, features.length] } }))
      .forecast;
    for (let horizon = 0; horizon < HORIZONS; horizon++) {
      const each = members.map(
        ({ linear }, at) => outputs[at][horizon] + linearForecast(linear[pattern], example.row, horizon),
      );
      const spread = Math.max(0.03, linearForecast(interval.spread, example.row, horizon));
      expect(data[horizon]).toBeCloseTo((each[0] + each[1] + each[2]) / 3, 4);
      expect(data[HORIZONS + horizon]).toBeCloseTo(data[horizon] - spread, 4);
      expect(data[2 * HORIZONS + horizon]).toBeCloseTo(data[horizon] + 2 * spread, 4);
    }
  }
  await session.close();
});

test.each(['onwards', 'backwards', 'fromCommon'])(
  'the gradient of %s is that of the mean squared error',
  async (name) => {
    const network = await openNetwork();
    const { weights, linear } = randomMember();
    const batch = makeBatch([{ example, pattern: 15 }], linear, random);
    const gradient = network.gradients(weights, batch)[name];
    const length = Math.hypot(...gradient);
    const errorAt = (step) => {
      const moved = {
        ...weights,
        [name]: weights[name].map((weight, at) => weight + (step * gradient[at]) / length),
      };
      const squares = network
        .outputs(moved, batch)
        .map((output, at) => batch.importance[at] * (output - batch.targets[at]) ** 2);
      return squares.reduce((sum, square) => sum + square) / squares.length;
    };
    expect((errorAt(0.001) - errorAt(-0.001)) / 0.002 / length).toBeCloseTo(1, 1);
  },
);
