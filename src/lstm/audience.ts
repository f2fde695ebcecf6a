// What other viewers' pupils did on the same clip. For `fovea forecast` and reports only: a live request
// has no place for it, so that the thirtieth participant meets the same instrument as the first.
import { group } from 'd3-array';
import { COMING_STEPS, WINDOW_STEPS } from '../interest/forecast.js';
import type { Viewing } from './viewing.js';

/** A mean of few people is mostly their own noise, so it is shrunk as if this many more had not responded. */
const UNMOVED_VIEWERS = 2;
const MAX_RESPONSE = 0.6;

/** The others' mean pupil along a viewing, each as a share above their own mean. NaN where nobody watched. */
export type AudienceTrace = Float32Array;

interface Tally {
  sums: number[];
  counts: number[];
}

export class Audience {
  private readonly byClip = new Map<string, Tally>();
  private readonly viewingsOf: Map<string, Viewing[]>;

  constructor(viewings: readonly Viewing[]) {
    this.viewingsOf = group(viewings, ({ viewer }) => viewer);
    for (const viewing of viewings) tally(viewing, this.byClip);
  }

  /** Leaves out all that this viewer contributed. Null if no one else saw any of it. */
  traceFor(viewing: Viewing): AudienceTrace | null {
    const own = new Map<string, Tally>();
    const clips = new Set(viewing.clips.map(({ clip }) => clip));
    for (const earlier of this.viewingsOf.get(viewing.viewer) ?? []) {
      if (earlier.clips.some(({ clip }) => clips.has(clip))) tally(earlier, own);
    }
    const trace = new Float32Array(viewing.pupil.length).fill(NaN);
    for (const { clip, from, to, clipStep } of viewing.clips) {
      const [all, mine] = [this.byClip.get(clip), own.get(clip)];
      for (let index = from, step = clipStep; all && index < to; index++, step++) {
        const count = (all.counts[step] ?? 0) - (mine?.counts[step] ?? 0);
        if (count > 0) trace[index] = (all.sums[step]! - (mine?.sums[step] ?? 0)) / (count + UNMOVED_VIEWERS);
      }
    }
    return trace.every(Number.isNaN) ? null : trace;
  }
}

/** The 10 s up to this step and the 5 s after it. */
export function audienceAround(trace: AudienceTrace | null, index: number): Float32Array | null {
  if (!trace || Number.isNaN(trace[index])) return null;
  const from = index + 1 - WINDOW_STEPS;
  const around = new Float32Array(WINDOW_STEPS + COMING_STEPS).fill(NaN);
  around.set(trace.subarray(Math.max(0, from), index + 1 + COMING_STEPS), Math.max(0, -from));
  return around;
}

function tally({ pupil, clips }: Viewing, byClip: Map<string, Tally>): void {
  const present = pupil.filter((value) => !Number.isNaN(value));
  const mean = present.reduce((sum, value) => sum + value, 0) / present.length;
  for (const { clip, from, to, clipStep } of clips) {
    if (!byClip.has(clip)) byClip.set(clip, { sums: [], counts: [] });
    const { sums, counts } = byClip.get(clip)!;
    for (let index = from, step = clipStep; index < to; index++, step++) {
      const response = pupil[index]! / mean - 1;
      if (!(Math.abs(response) < MAX_RESPONSE)) continue;
      sums[step] = (sums[step] ?? 0) + response;
      counts[step] = (counts[step] ?? 0) + 1;
    }
  }
}
