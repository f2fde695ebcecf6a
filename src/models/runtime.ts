import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { mapValues } from '../math/collections.js';

export type TensorData = Float32Array | Int32Array | BigInt64Array | Uint8Array;

/** The kind of array decides the element type. */
export interface ModelTensor<Data extends TensorData = TensorData> {
  data: Data;
  dims: readonly number[];
}

export type FloatTensor = ModelTensor<Float32Array>;

/** An ONNX model, ready to run on the CPU. */
export interface ModelSession {
  inputNames: readonly string[];
  outputNames: readonly string[];
  /** Blocks the event loop while it computes, so run a large model in a child process. */
  run<Data extends TensorData = Float32Array>(
    inputs: Record<string, ModelTensor>,
  ): Promise<Record<string, ModelTensor<NoInfer<Data>>>>;
  close(): Promise<void>;
}

/** The only place that loads ONNX Runtime, and only when a model is wanted. */
export async function loadRuntime(): Promise<typeof import('onnxruntime-node')> {
  // The Linux binary reads this as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
}

/** `model` is the path of an .onnx file, or its bytes. A tiny one runs faster without the memory `arena`. */
export async function openSession(
  model: string | Uint8Array,
  { threads = 1, arena = true } = {},
): Promise<ModelSession> {
  const runtime = await loadRuntime();
  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    enableCpuMemArena: arena,
    logSeverityLevel: 3,
    // Idle threads would otherwise spin, and take a core from the decoder or the stream.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  };
  const session = await runtime.InferenceSession.create(model as string, options);
  const toTensor = ({ data, dims }: ModelTensor): Tensor => new runtime.Tensor(data as Float32Array, dims);
  return {
    inputNames: session.inputNames,
    outputNames: session.outputNames,
    run: async (inputs) =>
      mapValues(await session.run(mapValues(inputs, toTensor)), ({ data, dims }) => ({
        data: data as never,
        dims,
      })),
    close: () => session.release(),
  };
}

/** Views of the vectors along a tensor's last axis. */
export function rowsOf({ data, dims }: FloatTensor): Float32Array[] {
  const width = dims.at(-1)!;
  return Array.from({ length: data.length / width }, (_, row) =>
    data.subarray(row * width, (row + 1) * width),
  );
}
