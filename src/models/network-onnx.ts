import { mapValues } from '../math/collections.js';
import type { Random } from '../math/random.js';
import {
  type NetworkDefinition,
  type NetworkWeights,
  type Ops,
  sizeOf,
  STANDARDISE_EPSILON,
} from './network-ops.js';
import { OnnxGraph } from './onnx-graph.js';

type AnyDefinition = NetworkDefinition<string, string>;
type WeightSource = (name: string, shape: number[], spread: number) => Float32Array;

/** The bytes of an .onnx file that takes a batch of any size. */
export function exportNetwork(
  definition: AnyDefinition,
  weights: NetworkWeights,
  metadata: Record<string, string> = {},
): Uint8Array {
  return build(definition, (name) => weights[name]!).encode(metadata);
}

/** Walks the definition once, and draws each weight that it asks for. */
export function drawWeights(definition: AnyDefinition, random: Random): NetworkWeights {
  const weights: NetworkWeights = {};
  build(
    definition,
    (name, shape, spread) =>
      (weights[name] ??= Float32Array.from({ length: sizeOf(shape) }, () => spread * random.normal())),
  );
  return weights;
}

function build(definition: AnyDefinition, source: WeightSource): OnnxGraph {
  const graph = new OnnxGraph('network');
  const inputs = mapValues(definition.inputs, (shape, name) => graph.input(name, ['batch', ...shape]));
  const outputs = definition.forward(onnxOps(graph, source), inputs);
  for (const [name, shape] of Object.entries(definition.outputs)) {
    graph.output(name, outputs[name]!, ['batch', ...shape]);
  }
  return graph;
}

function onnxOps(graph: OnnxGraph, source: WeightSource): Ops<string> {
  const operand = (value: string | number): string =>
    typeof value === 'number' ? graph.floats([value], []) : value;
  const permute = (value: string, perm: number[]): string => graph.op('Transpose', [value], { perm });
  const mean = (value: string): string => graph.op('ReduceMean', [value], { axes: [-1] });
  return {
    weight: (name, shape, spread) => graph.floats(source(name, shape, spread), shape),
    add: (a, b) => graph.op('Add', [a, operand(b)]),
    multiply: (a, b) => graph.op('Mul', [a, operand(b)]),
    matmul: (a, b) => graph.op('MatMul', [a, b]),
    relu: (value) => graph.op('Relu', [value]),
    softmax: (value) => graph.op('Softmax', [value]),
    standardise: (value) => {
      const centred = graph.op('Sub', [value, mean(value)]);
      const variance = graph.op('Add', [
        mean(graph.op('Mul', [centred, centred])),
        operand(STANDARDISE_EPSILON),
      ]);
      return graph.op('Div', [centred, graph.op('Sqrt', [variance])]);
    },
    transpose: (value) => permute(value, [0, 2, 1]),
    reshape: (value, shape) => graph.op('Reshape', [value, graph.integers([-1, ...shape])]),
    concat: (values, axis) => graph.op('Concat', values, { axis }),
    slice: (value, axis, from, to) =>
      graph.op('Slice', [value, ...[from, to, axis].map((at) => graph.integers([at]))]),
    convolve: (grid, weight, kernel) => {
      const channelsFirst = [permute(grid, [0, 4, 1, 2, 3]), permute(weight, [4, 3, 0, 1, 2])];
      return permute(graph.op('Conv', channelsFirst, { strides: [...kernel] }), [0, 2, 3, 4, 1]);
    },
  };
}
