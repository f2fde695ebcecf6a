import { type Array as Tensor, defaultDevice, grad, init, jit, nn, numpy as np } from '@jax-js/jax';
import { mapValues } from '../math/collections.js';
import {
  type NetworkDefinition,
  type NetworkWeights,
  type Ops,
  sizeOf,
  STANDARDISE_EPSILON,
} from './network-ops.js';

type Tensors = Record<string, Tensor>;
type Arrays<Name extends string> = Record<Name, Float32Array<ArrayBuffer>>;

export interface TrainableNetwork<Input extends string, Output extends string> {
  outputs(weights: NetworkWeights, inputs: Arrays<Input>): Arrays<Output>;
  /** Of the mean absolute error of one output. Each new size of batch is compiled anew. */
  gradients(
    weights: NetworkWeights,
    inputs: Arrays<Input>,
    targets: Float32Array<ArrayBuffer>,
  ): NetworkWeights;
}

/** An error well below `softness` counts by its square, so that the gradient has no step at zero. */
export async function compileNetwork<Input extends string, Output extends string>(
  definition: NetworkDefinition<Input, Output>,
  loss: { output: NoInfer<Output>; softness: number },
): Promise<TrainableNetwork<Input, Output>> {
  await init('wasm');
  defaultDevice('wasm');
  const forward = (weights: Tensors, inputs: Tensors): Tensors =>
    definition.forward(jaxOps(weights), inputs as Record<Input, Tensor>);
  const outputs = jit(forward);
  const gradients = jit(
    grad((weights: Tensors, inputs: Tensors, targets: Tensor) => {
      const errors = forward(weights, inputs)[loss.output]!.sub(targets);
      return np.sqrt(np.square(errors).add(loss.softness ** 2)).mean();
    }),
  );
  const batchOf = (values: Float32Array<ArrayBuffer>, shape: number[]): Tensor =>
    np.array(values, { shape: [values.length / sizeOf(shape), ...shape] });
  const upload = (weights: NetworkWeights, inputs: Arrays<Input>): [Tensors, Tensors] => [
    mapValues(weights, (values) => np.array(values)),
    mapValues(definition.inputs, (shape, name) => batchOf(inputs[name], shape)),
  ];
  const download = (tensors: Tensors): NetworkWeights =>
    mapValues(tensors, (tensor) => tensor.dataSync() as Float32Array<ArrayBuffer>);
  return {
    outputs: (weights, inputs) => download(outputs(...upload(weights, inputs))) as Arrays<Output>,
    gradients: (weights, inputs, targets) =>
      download(gradients(...upload(weights, inputs), batchOf(targets, definition.outputs[loss.output]))),
  };
}

// jax-js consumes each argument unless it is marked `.ref`. These run only while compiling, on
// placeholders that hold no memory, so every argument can be kept.
function jaxOps(weights: Tensors): Ops<Tensor> {
  const kept = (value: Tensor | number): Tensor | number => (typeof value === 'number' ? value : value.ref);
  const byMatrix = (a: Tensor, b: Tensor): Tensor =>
    np.matmul(a.reshape([-1, b.shape[0]!]), b).reshape([...a.shape.slice(0, -1), b.shape[1]!]);
  return {
    weight: (name, shape) => weights[name]!.ref.reshape(shape),
    add: (a, b) => a.ref.add(kept(b)),
    multiply: (a, b) => a.ref.mul(kept(b)),
    matmul: (a, b) => (b.ndim === 2 ? byMatrix(a.ref, b.ref) : np.matmul(a.ref, b.ref)),
    relu: (value) => nn.relu(value.ref),
    softmax: (value) => nn.softmax(value.ref),
    standardise: (value) => nn.standardize(value.ref, -1, { epsilon: STANDARDISE_EPSILON }),
    transpose: (value) => value.ref.transpose([0, 2, 1]),
    reshape: (value, shape) => value.ref.reshape([-1, ...shape]),
    concat: (values, axis) =>
      np.concatenate(
        values.map((value) => value.ref),
        axis,
      ),
    slice: (value, axis, from, to) => value.ref.slice(...new Array<[]>(axis).fill([]), [from, to]),
    // Kernels that do not overlap make it one matrix product, which jax-js runs far faster than its convolution.
    convolve: (grid, weight, kernel) => {
      const counts = kernel.map((length, axis) => grid.shape[axis + 1]! / length);
      const [inputs, outputs] = weight.shape.slice(-2) as [number, number];
      const blocks = grid.ref
        .reshape([-1, ...counts.flatMap((count, axis) => [count, kernel[axis]!]), inputs])
        .transpose([0, 1, 3, 5, 2, 4, 6, 7])
        .reshape([-1, ...counts, sizeOf(kernel) * inputs]);
      return byMatrix(blocks, weight.ref.reshape([-1, outputs]));
    },
  };
}
