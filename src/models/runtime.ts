import type { InferenceSession, Tensor } from 'onnxruntime-node';

export interface FloatTensor {
  data: Float32Array;
  dims: readonly number[];
}

/** An ONNX model with float inputs and outputs, ready to run on the CPU. */
export interface ModelSession {
  inputNames: readonly string[];
  outputNames: readonly string[];
  /** Blocks the event loop while it computes, so run a large model in a child process. */
  run(inputs: Record<string, FloatTensor>): Promise<Record<string, FloatTensor>>;
  close(): Promise<void>;
}

/** The only place that loads ONNX Runtime, and only when a model is wanted. */
export async function loadRuntime(): Promise<typeof import('onnxruntime-node')> {
  // The Linux binary reads this as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return import('onnxruntime-node');
}

/** `model` is the path of an .onnx file, or its bytes. */
export async function openSession(model: string | Uint8Array, { threads = 1 } = {}): Promise<ModelSession> {
  const runtime = await loadRuntime();
  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    // Idle threads would otherwise spin, and take a core from the decoder or the stream.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  };
  const session = await runtime.InferenceSession.create(model as string, options);
  const toTensor = ({ data, dims }: FloatTensor): Tensor => new runtime.Tensor('float32', data, dims);
  return {
    inputNames: session.inputNames,
    outputNames: session.outputNames,
    run: async (inputs) =>
      mapValues(await session.run(mapValues(inputs, toTensor)), ({ data, dims }) => ({
        data: data as Float32Array,
        dims,
      })),
    close: () => session.release(),
  };
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
