import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dot } from '../../src/math/vector.js';
import { Layers } from '../../src/models/layers.js';
import { openSession } from '../../src/models/runtime.js';
import { withCheckpoint } from '../../src/models/safetensors.js';
import { scratchFolder } from '../support/folders.js';
import { randomCheckpoint } from '../support/safetensors.js';

test('a linear layer in bytes stays within 3% of the exact one, for faint and strong tokens alike', async () => {
  const { bytes, weights } = randomCheckpoint({
    'dense.weight': [32, 64],
    'dense.bias': [32],
    tokens: [2, 64],
  });
  const path = join(scratchFolder(), 'model.safetensors');
  writeFileSync(path, bytes);
  const session = await openSession(
    withCheckpoint(path, (checkpoint) => {
      const graph = new Layers('test', checkpoint);
      graph.output('out', graph.byteLinears(graph.input('tokens', [2, 64]))('dense'), [2, 32]);
      return graph.encode();
    }),
  );
  const tokens = weights['tokens'].map((value, at) => value * (at < 64 ? 10 : 1000));
  const { out } = await session.run({ tokens: { data: tokens, dims: [2, 64] } });
  for (const token of [0, 1]) {
    const row = tokens.subarray(token * 64, token * 64 + 64);
    const exact = weights['dense.bias'].map(
      (bias, unit) => bias + dot(row, weights['dense.weight'].subarray(unit * 64)),
    );
    const errors = exact.map((value, unit) => value - out.data[token * 32 + unit]);
    expect(Math.hypot(...errors)).toBeLessThan(0.03 * Math.hypot(...exact));
  }
});
