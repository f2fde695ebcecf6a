// The parts of a video whose angles are missing or in doubt.
import { modeFast as mode } from 'simple-statistics';
import type { HeadLabel, Missing } from './head-label.js';

/** A run of frames without angles. */
export interface Gap {
  /** Of its first and last frame. */
  fromS: number;
  toS: number;
  frames: number;
  /** What most of them lacked. */
  missing: Missing;
  /** Whether the angles after it start again from zero. */
  restarts: boolean;
}

/** A time in which a turn may really be a flat wall sliding past. */
export type Doubt = Pick<Gap, 'fromS' | 'toS'>;

/** Chance lifts a doubt for a moment, or raises a brief one. */
const DOUBT_S = { longestBreak: 1.5, shortest: 0.5 };

export function gapsIn(labels: readonly HeadLabel[]): Gap[] {
  const gaps: Gap[] = [];
  for (let from = 0, end = 1; from < labels.length; from = end++) {
    if (labels[from]!.missing === null) continue;
    while (labels[end]?.missing) end++;
    const reasons = labels.slice(from, end).map((label) => label.missing!);
    gaps.push({
      fromS: labels[from]!.timeS,
      toS: labels[end - 1]!.timeS,
      frames: end - from,
      missing: mode(reasons),
      restarts: from > 0 && end < labels.length && labels[end]!.stretch !== labels[from]!.stretch,
    });
  }
  return gaps;
}

export function doubtsIn(labels: readonly HeadLabel[]): Doubt[] {
  const doubts: Doubt[] = [];
  for (const { timeS } of labels.filter(({ isDoubtful }) => isDoubtful)) {
    const last = doubts.at(-1);
    if (last && timeS - last.toS <= DOUBT_S.longestBreak) last.toS = timeS;
    else doubts.push({ fromS: timeS, toS: timeS });
  }
  return doubts.filter(({ fromS, toS }) => toS - fromS >= DOUBT_S.shortest);
}
