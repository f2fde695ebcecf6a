import { mean } from 'simple-statistics';
import { type Interval, meanInterval } from '../math/interval.js';
import { advantage, enjoyments, gain } from '../simulation/comparison.js';
import { PART_S, type ScoredPart, topicShare } from '../simulation/scorecard.js';
import type { Showing } from './cut-meter.js';
import type { TrialResult } from './simulator.js';

/** Intervals are over seeds. What needs the viewer's true enjoyment is null if they do not tell it. */
export interface PolicySummary extends Stretch {
  policy: string;
  /** Enjoyment less that under `random`, seed by seed. */
  overRandom: Interval | null;
  /** The same, as a share of the oracle's. */
  gain: Interval | null;
  colourDistance: Interval | null;
  gazeDistance: Interval | null;
  timeline: (Stretch & { fromS: number })[];
  sessions: SessionSummary[];
}

interface Stretch {
  enjoyment: Interval | null;
  /** Of the time, 0..1. */
  topicShare: Record<string, Interval>;
}

interface SessionSummary {
  seed: number;
  enjoyment: number | null;
  topicS: Record<string, number>;
  /** Listed when there is one seed. */
  cuts?: Showing[];
}

export function summarisePolicy(
  policy: string,
  results: TrialResult[],
  { random, oracle }: { random?: TrialResult[]; oracle?: TrialResult[] },
  topics: string[],
): PolicySummary {
  const stretch = (parts: ScoredPart[]): Stretch => {
    const told = enjoyments(parts);
    const shares = topics.map((topic) => [
      topic,
      meanInterval(parts.map((part) => topicShare([part], topic))),
    ]);
    return { enjoyment: told && meanInterval(told), topicShare: Object.fromEntries(shares) };
  };
  const atCuts = (field: 'colourDistance' | 'gazeDistance'): Interval | null => {
    const measured = results
      .map(({ showings }) => showings.flatMap((showing) => showing[field] ?? []))
      .filter((values) => values.length > 0);
    return measured.length > 0 ? meanInterval(measured.map(mean)) : null;
  };
  return {
    policy,
    ...stretch(results),
    overRandom: random ? advantage(results, random) : null,
    gain: random && oracle ? gain(results, random, oracle) : null,
    colourDistance: atCuts('colourDistance'),
    gazeDistance: atCuts('gazeDistance'),
    timeline: results[0]!.parts.map((_, part) => ({
      fromS: part * PART_S,
      ...stretch(results.map(({ parts }) => parts[part]!)),
    })),
    sessions: results.map(({ seed, enjoyment, topicS, showings }) => ({
      seed,
      enjoyment,
      topicS,
      ...(results.length === 1 ? { cuts: showings } : {}),
    })),
  };
}
