import type { Run } from './run-log.js';

/** Room for the last digits of ONNX Runtime and `Math`, which differ between processors. */
export const TOLERANCE = { timeS: 0.001, pupilShare: 0.001, probability: 0.001 };

export interface Difference {
  kind: 'event' | 'forecast' | 'decision';
  /** From 0, among those of its kind. */
  index: number;
  timeS: number;
  expected: string;
  actual: string;
}

interface Comparison<Item> {
  kind: Difference['kind'];
  agree(expected: Item, actual: Item): boolean;
  describe(item: Item): string;
}

const EVENTS: Comparison<Run['events'][number]> = {
  kind: 'event',
  agree: (expected, actual) => expected.movement === actual.movement,
  describe: ({ movement }) => movement,
};

const FORECASTS: Comparison<Run['forecasts'][number]> = {
  kind: 'forecast',
  agree: (expected, { pupil }) =>
    expected.pupil.length === pupil.length &&
    expected.pupil.every((value, horizon) =>
      isNear(value, pupil[horizon]!, TOLERANCE.pupilShare * Math.abs(value)),
    ),
  describe: ({ pupil }) => pupil.map((value) => value.toFixed(3)).join(' '),
};

const DECISIONS: Comparison<Run['decisions'][number]> = {
  kind: 'decision',
  agree: (expected, actual) =>
    (['topic', 'title', 'fromFrame'] as const).every((field) => expected[field] === actual[field]) &&
    isNear(expected.streamStartS, actual.streamStartS, TOLERANCE.timeS) &&
    isNear(expected.probability, actual.probability, TOLERANCE.probability),
  describe: ({ topic, title, fromFrame, streamStartS, probability }) =>
    `${topic}/${title} from frame ${fromFrame}, starting at ${streamStartS.toFixed(3)} s with probability ${probability.toFixed(3)}`,
};

/** The earliest event, forecast or decision that differs beyond the tolerance. */
export function firstDifference(expected: Run, actual: Run): Difference | null {
  const differences = [
    firstIn(expected.events, actual.events, EVENTS),
    firstIn(expected.forecasts, actual.forecasts, FORECASTS),
    firstDecisionDifference(expected.decisions, actual.decisions),
  ];
  return differences.filter((found) => found !== null).sort((a, b) => a.timeS - b.timeS)[0] ?? null;
}

export function firstDecisionDifference(
  expected: Run['decisions'],
  actual: Run['decisions'],
): Difference | null {
  return firstIn(expected, actual, DECISIONS);
}

export function describeDifference({ kind, index, timeS, expected, actual }: Difference): string {
  return `The first difference is ${kind} ${index}, at ${timeS.toFixed(1)} s: expected ${expected}, but got ${actual}.`;
}

function firstIn<Item extends { timeS: number }>(
  expectedItems: readonly Item[],
  actualItems: readonly Item[],
  { kind, agree, describe }: Comparison<Item>,
): Difference | null {
  const words = (item?: Item): string =>
    item ? `${describe(item)} (at ${item.timeS.toFixed(3)} s)` : 'nothing more';
  for (let index = 0; index < Math.max(expectedItems.length, actualItems.length); index++) {
    const [expected, actual] = [expectedItems[index], actualItems[index]];
    if (
      expected &&
      actual &&
      isNear(expected.timeS, actual.timeS, TOLERANCE.timeS) &&
      agree(expected, actual)
    )
      continue;
    const timeS = Math.min(expected?.timeS ?? Infinity, actual?.timeS ?? Infinity);
    return { kind, index, timeS, expected: words(expected), actual: words(actual) };
  }
  return null;
}

function isNear(a: number, b: number, tolerance: number): boolean {
  return Math.abs(a - b) <= tolerance;
}
