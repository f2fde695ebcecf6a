import type { View } from './viewer.js';

/** Enjoyment and topics are tallied in parts of this length. */
export const PART_S = 30;

export interface ScoredPart {
  /** Seconds of each topic. */
  topicS: Record<string, number>;
  /** The mean of the true enjoyment, or null if the viewer does not tell it. */
  enjoyment: number | null;
}

export interface Score extends ScoredPart {
  parts: ScoredPart[];
}

interface Tally {
  topicLooks: Map<string, number>;
  enjoymentSum: number;
  enjoymentLooks: number;
}

/** The truth about one viewing. Only time with a clip on screen counts. */
export class Scorecard {
  private readonly tallies: Tally[] = [];
  private looks = 0;

  constructor(private readonly looksPerS: number) {}

  add({ topic }: Pick<View, 'topic'>, enjoyment: number | null): void {
    if (topic === null) return;
    const part = Math.floor(this.looks++ / (PART_S * this.looksPerS));
    const tally = (this.tallies[part] ??= { topicLooks: new Map(), enjoymentSum: 0, enjoymentLooks: 0 });
    tally.topicLooks.set(topic, (tally.topicLooks.get(topic) ?? 0) + 1);
    if (enjoyment === null) return;
    tally.enjoymentSum += enjoyment;
    tally.enjoymentLooks++;
  }

  score(): Score {
    return { ...this.total(this.tallies), parts: this.tallies.map((tally) => this.total([tally])) };
  }

  private total(tallies: Tally[]): ScoredPart {
    const topicLooks = new Map<string, number>();
    let [sum, looks] = [0, 0];
    for (const tally of tallies) {
      tally.topicLooks.forEach((count, topic) => topicLooks.set(topic, (topicLooks.get(topic) ?? 0) + count));
      sum += tally.enjoymentSum;
      looks += tally.enjoymentLooks;
    }
    return {
      topicS: Object.fromEntries([...topicLooks].map(([topic, count]) => [topic, count / this.looksPerS])),
      enjoyment: looks > 0 ? sum / looks : null,
    };
  }
}

/** A topic's share of the time in these parts, 0..1. */
export function topicShare(parts: ScoredPart[], topic: string): number {
  let [ownS, allS] = [0, 0];
  for (const [name, seconds] of parts.flatMap(({ topicS }) => Object.entries(topicS))) {
    allS += seconds;
    if (name === topic) ownS += seconds;
  }
  return ownS / allS;
}
