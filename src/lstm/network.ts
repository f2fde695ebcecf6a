// A bidirectional LSTM reads the 12 blocks. Its two final states, the common features and a horizon's
// aligned features feed one hidden layer, shared by all horizons, which gives that horizon's output.
import { type Array as Tensor, defaultDevice, grad, init, jit, nn, numpy as np } from '@jax-js/jax';
import { ALIGNED, COMMON, HORIZONS, ROW_WIDTH, SEQUENCE } from './feature-layout.js';
import { BLOCKS } from './series.js';
import { HEAD_SIZE, mapWeights, STATE_SIZE, type Weights, weightShapes } from './weights.js';

/** Compiled code is for one shape, so every batch is this size. */
export const BATCH_SIZE = 128;

/** What dropout does to each example: 0 or the inverse of the kept share, for states and then hidden units. */
export const KEEP_WIDTH = 2 * STATE_SIZE + HEAD_SIZE;

export interface Batch {
  rows: Float32Array<ArrayBuffer>;
  keep: Float32Array<ArrayBuffer>;
  targets: Float32Array<ArrayBuffer>;
  /** 0 where the target is missing. */
  importance: Float32Array<ArrayBuffer>;
}

export interface Network {
  /** For each example, a value for each horizon. */
  outputs(weights: Weights, batch: Batch): Float32Array;
  /** Of the mean squared error. */
  gradients(weights: Weights, batch: Batch): Weights;
}

type Tensors = Record<keyof Weights, Tensor>;

let opened: Promise<Network> | undefined;

/** Compiles on first use, once for the process. */
export function openNetwork(): Promise<Network> {
  return (opened ??= compile());
}

async function compile(): Promise<Network> {
  await init('wasm');
  defaultDevice('wasm');
  const outputs = jit(forward);
  const gradients = jit(grad(meanSquaredError));
  const shapes = weightShapes(STATE_SIZE, HEAD_SIZE);
  const upload = (weights: Weights): Tensors =>
    mapWeights((name) => np.array(weights[name], { shape: shapes[name] }));
  const table = (values: Float32Array<ArrayBuffer>): Tensor =>
    np.array(values, { shape: [BATCH_SIZE, values.length / BATCH_SIZE] });
  const download = (tensor: Tensor): Float32Array<ArrayBuffer> =>
    tensor.dataSync() as Float32Array<ArrayBuffer>;
  return {
    outputs: (weights, { rows, keep }) => download(outputs(upload(weights), table(rows), table(keep))),
    gradients: (weights, { rows, keep, targets, importance }) => {
      const found = gradients(upload(weights), table(rows), table(keep), table(targets), table(importance));
      return mapWeights((name) => download(found[name]));
    },
  };
}

// Each operation consumes its arguments, so `.ref` marks a value that is used again.
function meanSquaredError(
  weights: Tensors,
  rows: Tensor,
  keep: Tensor,
  targets: Tensor,
  importance: Tensor,
): Tensor {
  return np
    .square(forward(weights, rows, keep).sub(targets))
    .mul(importance)
    .mean();
}

function forward(weights: Tensors, rows: Tensor, keep: Tensor): Tensor {
  const columns = (from: number, to: number): Tensor => rows.ref.slice([], [from, to]);
  const blocks = Array.from({ length: BLOCKS }, (_, block) =>
    columns(block * SEQUENCE.width, (block + 1) * SEQUENCE.width),
  );
  const common = columns(COMMON.start, ALIGNED.start);
  const aligned = rows.slice([], [ALIGNED.start, ROW_WIDTH]).reshape([-1, ALIGNED.width]);
  const [keepStates, keepHidden] = np.split(keep, [2 * STATE_SIZE], 1) as [Tensor, Tensor];

  const onwards = finalState(
    blocks.map((block) => block.ref),
    weights.onwards,
    weights.onwardsBias,
  );
  const backwards = finalState(blocks.toReversed(), weights.backwards, weights.backwardsBias);
  const states = np.concatenate([onwards, backwards], 1).mul(keepStates);
  const shared = np.matmul(states, weights.fromStates).add(np.matmul(common, weights.fromCommon));
  const own = np.matmul(aligned, weights.fromAligned).reshape([BATCH_SIZE, HORIZONS, HEAD_SIZE]);
  const hidden = nn.relu(own.add(shared.reshape([BATCH_SIZE, 1, HEAD_SIZE])).add(weights.hiddenBias));
  return hidden
    .mul(keepHidden.reshape([BATCH_SIZE, 1, HEAD_SIZE]))
    .mul(weights.output)
    .sum(2);
}

/** The gates are in ONNX's order: input, output, forget, cell. */
function finalState(blocks: Tensor[], gateWeights: Tensor, bias: Tensor): Tensor {
  let state = np.zeros([BATCH_SIZE, STATE_SIZE]);
  let cell = np.zeros([BATCH_SIZE, STATE_SIZE]);
  for (const block of blocks) {
    const gates = np.matmul(np.concatenate([block, state], 1), gateWeights.ref).add(bias.ref);
    const [input, output, forget, candidate] = np.split(gates, 4, 1) as [Tensor, Tensor, Tensor, Tensor];
    cell = nn
      .sigmoid(forget)
      .mul(cell)
      .add(nn.sigmoid(input).mul(np.tanh(candidate)));
    state = nn.sigmoid(output).mul(np.tanh(cell.ref));
  }
  for (const spent of [cell, gateWeights, bias]) spent.dispose();
  return state;
}
