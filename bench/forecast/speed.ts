import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'simple-statistics';
import { locateHome } from '../../src/files/home.js';
import { ALIGNED, COMMON, HORIZONS, LINEAR_PATTERNS, SEQUENCE } from '../../src/lstm/feature-layout.js';
import { type Forecaster, forecasterFrom, openForecaster } from '../../src/lstm/forecaster.js';
import { BLOCKS } from '../../src/lstm/series.js';
import { trainModel } from '../../src/lstm/train.js';
import { visitSteps } from '../../src/lstm/viewing.js';
import { HEAD_SIZE, STATE_SIZE } from '../../src/lstm/weights.js';
import { readRecording, readTrainingData } from '../../src/training/data.js';
import { writeCeapTable } from './product.js';
import type { Folders } from './report.js';

const ROUNDS = 2;

export async function measureSpeed(folders: Folders) {
  const shipped = await openForecaster();
  await timeForecasts(shipped, folders);

  const [cpu, startMs] = [process.cpuUsage(), performance.now()];
  const { viewings, credits } = await readTrainingData(
    [join(folders.root, 'edvam')],
    locateHome(folders.scratch),
  );
  const { hash } = await forecasterFrom(
    (await trainModel(viewings, { seed: shipped.card.seed, simulateLight: true, data: credits })).bytes,
  );
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    `Training the shipped model: ${Math.round((user + system) / 1e6)} s CPU, ${Math.round((performance.now() - startMs) / 1000)} s wall.`,
    hash === shipped.hash
      ? 'It gave the shipped file exactly.'
      : 'It gave another file than the shipped one.',
  );
}

/** Fovea's time runs from the request to the forecast, features included. PyTorch's is the network alone. */
export async function timeForecasts(forecaster: Forecaster, { root, scratch }: Folders) {
  const table = writeCeapTable('P01', join(root, 'ceap-360vr', 'samples', 'P01.csv.gz'), root, scratch);
  const { viewings } = await readRecording(table, locateHome(scratch));
  const requests = [...visitSteps(viewings)].flatMap(({ request }) => request ?? []);
  const members = forecaster.card.members.length;
  const sizes = [
    BLOCKS,
    SEQUENCE.width,
    COMMON.width,
    ALIGNED.width,
    HORIZONS,
    LINEAR_PATTERNS,
    members * STATE_SIZE,
    members * HEAD_SIZE,
  ];
  const peer = fileURLToPath(new URL('torch_peer.py', import.meta.url));
  console.log('\nMedian microseconds for one forecast, on one thread:');
  for (let round = 0; round < ROUNDS; round++) {
    const timesUs = [];
    for (const request of Array(4).fill(requests).flat()) {
      const startMs = performance.now();
      await forecaster.forecast(request);
      timesUs.push(1000 * (performance.now() - startMs));
    }
    const torch = execFileSync(process.env.PYTHON ?? 'python3', [peer, ...sizes.map(String)], {
      encoding: 'utf8',
    });
    const frozenUs = Number(torch.split(' ').at(-1));
    const ratio = (frozenUs / median(timesUs)).toFixed(1);
    console.log(`Fovea ${Math.round(median(timesUs))}, ${torch.trim()} (${ratio}x)`);
  }
}
