// What a decoder remembers of the tokens that it has read. See `Layers.cached`. A cache is never changed in place.
import type { FloatTensor, ModelSession } from './runtime.js';

/** By the name of the graph's input. */
export type KeyValueCache = Record<string, FloatTensor>;

export function emptyCache({ inputNames }: ModelSession, heads: number[], headWidth: number): KeyValueCache {
  const nothing = { data: new Float32Array(0), dims: [...heads, 0, headWidth] };
  return Object.fromEntries(
    inputNames.filter((name) => name.startsWith('past_')).map((name) => [name, nothing]),
  );
}

export function grownCache(cache: KeyValueCache, outputs: Record<string, FloatTensor>): KeyValueCache {
  return Object.fromEntries(
    Object.keys(cache).map((name) => [name, outputs[name.replace('past_', 'present_')]!]),
  );
}
