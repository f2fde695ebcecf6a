import { OnnxGraph } from '../models/onnx-graph.js';
import { ALIGNED, COMMON, HORIZONS, LINEAR_PATTERNS, ROW_WIDTH, SEQUENCE } from './feature-layout.js';
import { type IntervalFit, MIN_SPREAD } from './interval.js';
import type { LinearFit } from './linear-path.js';
import type { Member } from './member.js';
import { BLOCKS } from './series.js';
import {
  HEAD_SIZE,
  mergeWeights,
  STATE_SIZE,
  type WeightName,
  type Weights,
  weightShapes,
} from './weights.js';

/**
 * In: `features`, a row followed by a one-hot choice of linear pattern.
 * Out: `forecast`, in the features' scale. Its rows are the value, the interval's two ends, and then
 * each linear path's own forecast.
 */
export function ensembleGraph(members: readonly Member[], interval: IntervalFit): OnnxGraph {
  const graph = new OnnxGraph('fovea-forecast');
  const features = graph.input('features', [1, ROW_WIDTH + LINEAR_PATTERNS]);
  const columns = (from: number, to: number): string =>
    graph.op('Slice', [features, graph.integers([from]), graph.integers([to]), graph.integers([1])]);
  const reshape = (value: string, shape: number[]): string =>
    graph.op('Reshape', [value, graph.integers(shape)]);
  const common = columns(COMMON.start, ALIGNED.start);
  const aligned = reshape(columns(ALIGNED.start, ROW_WIDTH), [HORIZONS, ALIGNED.width]);

  const weights = mergeWeights(members.map((member) => member.weights));
  const stateSize = members.length * STATE_SIZE;
  const shapes = weightShapes(stateSize, members.length * HEAD_SIZE);
  const matrix = (name: WeightName): string => graph.floats(weights[name], shapes[name]);
  const blocks = reshape(columns(0, COMMON.start), [BLOCKS, 1, SEQUENCE.width]);
  const states = reshape(finalStates(graph, blocks, weights, stateSize), [1, 2 * stateSize]);
  const shared = graph.op('Gemm', [
    states,
    matrix('fromStates'),
    graph.op('MatMul', [common, matrix('fromCommon')]),
  ]);
  const own = graph.op('Gemm', [aligned, matrix('fromAligned'), matrix('hiddenBias')]);
  const hidden = graph.op('Relu', [graph.op('Add', [own, shared])]);
  const weighted = graph.op('Mul', [hidden, matrix('output')]);
  const network = graph.op('ReduceSum', [weighted, graph.integers([1])], { keepdims: 0 });

  const terms = columns(COMMON.start, ROW_WIDTH);
  const paths = members[0]!.linear.map((_, pattern) => members.map(({ linear }) => linear[pattern]!));
  const everyPath = reshape(linearLayer(graph, terms, paths), [LINEAR_PATTERNS, HORIZONS]);
  const value = graph.op('Gemm', [columns(ROW_WIDTH, ROW_WIDTH + LINEAR_PATTERNS), everyPath, network]);
  const spread = graph.op('Max', [
    linearLayer(graph, terms, [[interval.spread]]),
    graph.floats([MIN_SPREAD], [1]),
  ]);
  const ends = graph.floats([...interval.low.map(() => 0), ...interval.low, ...interval.high], [3, HORIZONS]);
  const bounded = graph.op('Add', [value, graph.op('Mul', [spread, ends])]);
  graph.output('forecast', graph.op('Concat', [bounded, everyPath], { axis: 0 }), [
    3 + LINEAR_PATTERNS,
    HORIZONS,
  ]);
  return graph;
}

function finalStates(graph: OnnxGraph, blocks: string, weights: Weights, stateSize: number): string {
  const gateRows = 4 * stateSize;
  const transposed = (fromRow: number, rows: number): string => {
    const values = [weights.onwards, weights.backwards].flatMap((matrix) =>
      Array.from(
        { length: gateRows * rows },
        (_, at) => matrix[(fromRow + (at % rows)) * gateRows + Math.floor(at / rows)]!,
      ),
    );
    return graph.floats(values, [2, gateRows, rows]);
  };
  // ONNX has a second bias for the recurrent weights, which is left at zero.
  const biases = [weights.onwardsBias, weights.backwardsBias].flatMap((bias) => [
    ...bias,
    ...bias.map(() => 0),
  ]);
  const inputs = [
    transposed(0, SEQUENCE.width),
    transposed(SEQUENCE.width, stateSize),
    graph.floats(biases, [2, 2 * gateRows]),
  ];
  return graph.op('LSTM', [blocks, ...inputs], { direction: 'bidirectional', hidden_size: stateSize }, 1);
}

/** Gives a run of horizons for each group of fits, each from that group's mean weights. */
function linearLayer(graph: OnnxGraph, terms: string, groups: LinearFit[][]): string {
  const [rows, columns] = [ROW_WIDTH - COMMON.start, groups.length * HORIZONS];
  const matrix = new Float64Array(rows * columns);
  const bias = new Float64Array(columns);
  groups.forEach((fits, group) => {
    for (const [horizon, weights] of fits.flatMap((fit) => [...fit.entries()])) {
      const column = group * HORIZONS + horizon;
      bias[column]! += weights[0]! / fits.length;
      weights.subarray(1).forEach((weight, term) => {
        const row = term < COMMON.width ? term : term + horizon * ALIGNED.width;
        matrix[row * columns + column]! += weight / fits.length;
      });
    }
  });
  return graph.op('Gemm', [terms, graph.floats(matrix, [rows, columns]), graph.floats(bias, [columns])]);
}
