import { readFile } from 'node:fs/promises';

export const WEIGHTS_FILE = 'model.safetensors';
export const CONFIG_FILE = 'config.json';
export const TOKENIZER_FILE = 'tokenizer.json';
export const GENERATION_FILE = 'generation_config.json';

/** The number changes with the graphs' inputs and outputs, so that versions of Fovea can share a folder. */
const CONVERTED_STEM = 'fovea-1';
/** Written last, so the others are whole if it is there. */
export const ONNX_FILE = `${CONVERTED_STEM}.onnx`;
export const ENCODER_FILE = `${CONVERTED_STEM}.encoder.onnx`;

export async function readSettings(path: string): Promise<Record<string, unknown>> {
  try {
    return { ...JSON.parse(await readFile(path, 'utf8')) };
  } catch (cause) {
    throw new Error(`Cannot read ${path} (${(cause as Error).message}).`, { cause });
  }
}
