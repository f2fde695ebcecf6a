import { type Attribute, OnnxGraph } from './onnx-graph.js';
import type { Checkpoint } from './safetensors.js';

const ONNX_FLOAT = 1;
const BATCH_NORM_EPSILON = 1e-5;
/** Seven bits, because processors without VNNI add pairs of products in 16 bits, and eight would overflow. */
const LARGEST_BYTE_WEIGHT = 63;
const SPREAD = 32;

/** Neural layers as ONNX operators, with a checkpoint's weights. Tokens are rows of a matrix. */
export class Layers extends OnnxGraph {
  constructor(
    name: string,
    readonly checkpoint: Checkpoint,
  ) {
    super(name);
  }

  weight(name: string, shape?: number[]): string {
    const weight = this.checkpoint.get(name);
    return this.floats(weight.values, shape ?? weight.shape);
  }

  add(a: string, b: string): string {
    return this.op('Add', [a, b]);
  }

  times(value: string, factor: number): string {
    return this.op('Mul', [value, this.floats([factor], [])]);
  }

  reshape(value: string, shape: number[]): string {
    return this.op('Reshape', [value, this.integers(shape)]);
  }

  /** Feature maps of shape [1, channels, rows, columns] as tokens. */
  toTokens(maps: string, channels: number): string {
    return this.op('Transpose', [this.reshape(maps, [channels, -1])]);
  }

  linear(tokens: string, name: string): string {
    return this.op('Gemm', [tokens, this.weight(`${name}.weight`), ...this.bias(name)], { transB: 1 });
  }

  /** `prefix.0`, `prefix.1` and so on, for as long as they have this part. */
  *numbered(prefix: string, part: string): Generator<string> {
    for (let index = 0; this.checkpoint.has(`${prefix}.${index}.${part}.weight`); index++)
      yield `${prefix}.${index}`;
  }

  /**
   * Rounds each token to bytes, on its own scale, and returns linear layers on it: about three times as fast.
   * `spread` first turns tokens and weights alike by a Hadamard matrix (Ashkboos et al., 2024). The product is the
   * same, but no lone large value sets the scale, which nearly halves the error. The width must be a multiple of 32.
   */
  byteLinears(plain: string, { spread = false } = {}): (name: string) => string {
    const tokens = spread ? this.spread(plain) : plain;
    const middle = this.bytes(Uint8Array.of(128), []);
    const largest = this.op('ReduceMax', [this.op('Abs', [tokens])], { axes: [1] });
    const step = this.add(this.times(largest, 1 / 127), this.floats([1e-12], []));
    const rounded = this.op('QuantizeLinear', [this.op('Div', [tokens, step]), this.floats([1], []), middle]);
    return (name) => {
      const { values, shape } = this.checkpoint.get(`${name}.weight`);
      const [outputs, inputs] = shape as [number, number];
      if (spread) hadamard(values);
      const { bytes, steps } = roundColumns(values, outputs, inputs);
      const product = this.op('MatMulInteger', [rounded, this.bytes(bytes, [inputs, outputs]), middle]);
      const scaled = this.op('Mul', [
        this.op('Cast', [product], { to: ONNX_FLOAT }),
        this.floats(steps, [outputs]),
      ]);
      return this.bias(name).reduce((sum, bias) => this.add(sum, bias), this.op('Mul', [scaled, step]));
    };
  }

  layerNorm(tokens: string, name: string, epsilon = 1e-5): string {
    const inputs = [tokens, this.weight(`${name}.weight`), this.weight(`${name}.bias`)];
    return this.op('LayerNormalization', inputs, { epsilon: { float: epsilon } });
  }

  gelu(value: string): string {
    const erf = this.op('Erf', [this.op('Div', [value, this.floats([Math.SQRT2], [])])]);
    return this.times(this.op('Mul', [value, this.add(erf, this.floats([1], []))]), 0.5);
  }

  /** Multi-head attention on tokens that are already projected. */
  attend(queries: string, keys: string, values: string, width: number, heads: number): string {
    const split = (tokens: string, perm: number[]): string =>
      this.op('Transpose', [this.reshape(tokens, [-1, heads, width / heads])], { perm });
    const scaled = this.times(queries, Math.sqrt(heads / width));
    const likeness = this.op('MatMul', [split(scaled, [1, 0, 2]), split(keys, [1, 2, 0])]);
    const mixed = this.op('MatMul', [this.op('Softmax', [likeness]), split(values, [1, 0, 2])]);
    return this.reshape(this.op('Transpose', [mixed], { perm: [1, 0, 2] }), [-1, width]);
  }

  /** The same in one operator, which never holds all pairs of tokens in memory. */
  attendFused(queries: string, keys: string, values: string, heads: number): string {
    const batch = this.integers([0]);
    const inputs = [queries, keys, values].map((tokens) => this.op('Unsqueeze', [tokens, batch]));
    return this.op('Squeeze', [
      this.op('com.microsoft.MultiHeadAttention', inputs, { num_heads: heads }),
      batch,
    ]);
  }

  /** How much each query attends to each key. Both are split into heads, as [..., tokens, headWidth]. */
  attention(queries: string, keys: string, headWidth: number, mask?: string): string {
    const alpha = { float: headWidth ** -0.5 };
    const likeness = this.op('com.microsoft.FusedMatMul', [queries, keys], { transB: 1, alpha });
    return this.op('Softmax', [mask ? this.add(likeness, mask) : likeness]);
  }

  /** Appends new tokens' keys or values to the input `past_<name>`, and gives the whole out as `present_<name>`. */
  cached(name: string, added: string, heads: number[], headWidth: number): string {
    const all = this.op('Concat', [this.input(`past_${name}`, [...heads, 'past', headWidth]), added], {
      axis: -2,
    });
    this.output(`present_${name}`, all, [...heads, 'all', headWidth]);
    return all;
  }

  convolution(maps: string, name: string, attributes: Record<string, Attribute> = {}): string {
    return this.op('Conv', [maps, this.weight(`${name}.weight`), ...this.bias(name)], attributes);
  }

  /** A convolution with the batch normalisation after it folded in. */
  normalisedConvolution(maps: string, convolution: string, normalisation: string, stride = 1): string {
    const { values, shape } = this.checkpoint.get(`${convolution}.weight`);
    const [gain, bias, mean, variance] = ['weight', 'bias', 'running_mean', 'running_var'].map(
      (part) => this.checkpoint.get(`${normalisation}.${part}`).values,
    );
    const scales = gain!.map((value, channel) => value / Math.sqrt(variance![channel]! + BATCH_NORM_EPSILON));
    const perChannel = values.length / scales.length;
    for (let at = 0; at < values.length; at++) values[at]! *= scales[Math.floor(at / perChannel)]!;
    const offsets = scales.map((scale, channel) => bias![channel]! - mean![channel]! * scale);
    return this.op('Conv', [maps, this.floats(values, shape), this.floats(offsets, [offsets.length])], {
      strides: [stride, stride],
      pads: new Array<number>(4).fill(shape[2]! >> 1),
    });
  }

  private spread(tokens: string): string {
    const matrix = new Float32Array(SPREAD ** 2).map((_, at) => (at % (SPREAD + 1) === 0 ? 1 / SPREAD : 0));
    hadamard(matrix);
    const turned = this.op('MatMul', [
      this.reshape(tokens, [-1, SPREAD]),
      this.floats(matrix, [SPREAD, SPREAD]),
    ]);
    return this.op('Reshape', [turned, this.op('Shape', [tokens])]);
  }

  private bias(layer: string): string[] {
    return this.checkpoint.has(`${layer}.bias`) ? [this.weight(`${layer}.bias`)] : [];
  }
}

/** Transforms each run of `SPREAD` values in place. */
function hadamard(values: Float32Array): void {
  for (let gap = 1; gap < SPREAD; gap *= 2) {
    for (let from = 0; from < values.length; from += 2 * gap) {
      for (let at = from; at < from + gap; at++) {
        const other = values[at + gap]!;
        values[at + gap] = values[at]! - other;
        values[at]! += other;
      }
    }
  }
}

/** Transposes a weight matrix and rounds it, with a step for each output. */
function roundColumns(
  values: Float32Array,
  outputs: number,
  inputs: number,
): { bytes: Int8Array; steps: Float32Array } {
  const bytes = new Int8Array(values.length);
  const steps = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = values.subarray(output * inputs, (output + 1) * inputs);
    let largest = 1e-12;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input]!));
    const step = (steps[output] = largest / LARGEST_BYTE_WEIGHT);
    for (let input = 0; input < inputs; input++)
      bytes[input * outputs + output] = Math.round(row[input]! / step);
  }
  return { bytes, steps };
}
