import type { Random } from '../math/random.js';
import { ALIGNED, COMMON, HORIZONS, SEQUENCE } from './feature-layout.js';

/** Of one member of the ensemble, in each direction. */
export const STATE_SIZE = 8;
export const HEAD_SIZE = 40;
const GATES = 4;
const FORGET_GATE = 2;

const NAMES = [
  ...['onwards', 'onwardsBias', 'backwards', 'backwardsBias'],
  ...['fromStates', 'fromCommon', 'fromAligned', 'hiddenBias', 'output'],
] as const;
export type WeightName = (typeof NAMES)[number];

/** Matrices are row by row, with a row for each input. */
export type Weights = Record<WeightName, Float32Array<ArrayBuffer>>;

export function weightShapes(stateSize: number, headSize: number): Record<WeightName, [number, number]> {
  return {
    onwards: [SEQUENCE.width + stateSize, GATES * stateSize],
    onwardsBias: [1, GATES * stateSize],
    backwards: [SEQUENCE.width + stateSize, GATES * stateSize],
    backwardsBias: [1, GATES * stateSize],
    fromStates: [2 * stateSize, headSize],
    fromCommon: [COMMON.width, headSize],
    fromAligned: [ALIGNED.width, headSize],
    hiddenBias: [HORIZONS, headSize],
    output: [HORIZONS, headSize],
  };
}

export function mapWeights<Value>(make: (name: WeightName) => Value): Record<WeightName, Value> {
  return Object.fromEntries(NAMES.map((name) => [name, make(name)])) as Record<WeightName, Value>;
}

/**
 * The output starts at zero, so an untrained network adds nothing to the linear path. A feature that
 * training never shows starts at zero too and stays there, so it does no harm if it turns up later.
 */
export function initialWeights(isShown: (feature: number) => boolean, random: Random): Weights {
  const shapes = weightShapes(STATE_SIZE, HEAD_SIZE);
  const readsFrom: Partial<Record<WeightName, { start: number; width: number; repeats: number }>> = {
    onwards: { ...SEQUENCE, repeats: COMMON.start / SEQUENCE.width },
    backwards: { ...SEQUENCE, repeats: COMMON.start / SEQUENCE.width },
    fromCommon: { ...COMMON, repeats: 1 },
    fromAligned: { ...ALIGNED, repeats: HORIZONS },
  };
  return mapWeights((name) => {
    const [rows, columns] = shapes[name];
    const part = readsFrom[name];
    return Float32Array.from({ length: rows * columns }, (_, index) => {
      if (name === 'output' || name === 'hiddenBias') return 0;
      if (rows === 1) return Math.floor(index / STATE_SIZE) === FORGET_GATE ? 1 : 0;
      const row = Math.floor(index / columns);
      const shown = !part || row >= part.width || isShown(part.start + (part.repeats - 1) * part.width + row);
      return shown ? random.normal() / Math.sqrt(2 * rows) : 0;
    });
  });
}

/** One wider network whose output is the members' mean. ONNX Runtime runs it faster than several small ones. */
export function mergeWeights(members: readonly Weights[]): Weights {
  const count = members.length;
  const small = weightShapes(STATE_SIZE, HEAD_SIZE);
  const large = weightShapes(count * STATE_SIZE, count * HEAD_SIZE);
  // Member m's share of a dimension that is made of groups, such as the four gates.
  const spread = (index: number, groupSize: number, member: number): number =>
    (Math.floor(index / groupSize) * count + member) * groupSize + (index % groupSize);
  return mapWeights((name) => {
    const isGate = name.startsWith('onwards') || name.startsWith('backwards');
    const firstStateRow = name === 'fromStates' ? 0 : isGate ? SEQUENCE.width : Infinity;
    const merged = new Float32Array(large[name][0] * large[name][1]);
    members.forEach((weights, member) =>
      weights[name].forEach((value, index) => {
        const [row, column] = [Math.floor(index / small[name][1]), index % small[name][1]];
        const toRow =
          row < firstStateRow ? row : firstStateRow + spread(row - firstStateRow, STATE_SIZE, member);
        const toColumn = spread(column, isGate ? STATE_SIZE : HEAD_SIZE, member);
        merged[toRow * large[name][1] + toColumn] = name === 'output' ? value / count : value;
      }),
    );
    return merged;
  });
}
